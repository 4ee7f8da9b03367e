#include "support/test.h"
#include "writers.h"

#include <seam/receipt.h>

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>

static void direct_receipts_to(int descriptor)
{
    char number[16];
    snprintf(number, sizeof number, "%d", descriptor);
    assert_int_equal(setenv("SEAM_RECEIPT_FD", number, 1), 0);
}

static int capture(void)
{
    const int file = memfd_create("receipts", 0);
    direct_receipts_to(file);
    return file;
}

static void assert_captured(int file, const char *expected)
{
    char text[1024] = "";
    assert_true(pread(file, text, sizeof text - 1, 0) >= 0);
    assert_string_equal(text, expected);
    close(file);
}

static void each_kind_of_value_is_one_line(void **state)
{
    (void)state;
    const int file = capture();
    assert_true(seam_receipt_enabled());
    seam_receipt_i64("M.m", "a", INT64_MIN);
    seam_receipt_u64("M.m", "b[1].c", UINT64_MAX);
    seam_receipt_bool("M.m", "d", true);
    seam_receipt_text("M.m", "e", "a\"\\\n\0\xff", 6);
    seam_receipt_bytes("M.m", "f", "\0\xab", 2);
    seam_receipt_bytes("M.m", "g", NULL, 0);
    seam_receipt_value("M.m", "h", "[1,\r\n2]");
    seam_receipt_refusal("M.m", "decode", "end\nof data");
    assert_captured(file, "got M.m a -9223372036854775808\n"
                          "got M.m b[1].c 18446744073709551615\n"
                          "got M.m d true\n"
                          "got M.m e \"a\\x22\\x5c\\x0a\\x00\\xff\"\n"
                          "got M.m f hex\"00ab\"\n"
                          "got M.m g hex\"\"\n"
                          "got M.m h [1,  2]\n"
                          "refused M.m decode \"end\\x0aof data\"\n");
}

static void reals_keep_every_bit(void **state)
{
    (void)state;
    const int file = capture();
    const double reals[] = {0.1, -0.0, 5e-324, -INFINITY, -NAN};
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        seam_receipt_real("M.m", "r", reals[i]);
    assert_captured(file, "got M.m r 1.0000000000000001e-01\n"
                          "got M.m r -0.0000000000000000e+00\n"
                          "got M.m r 4.9406564584124654e-324\n"
                          "got M.m r -inf\n"
                          "got M.m r nan\n");
}

static void nothing_is_written_outside_seam(void **state)
{
    (void)state;
    const int file = capture();
    const char *const settings[] = {"", "3x", "-1", "99999999999"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        setenv("SEAM_RECEIPT_FD", settings[i], 1);
        assert_false(seam_receipt_enabled());
    }
    unsetenv("SEAM_RECEIPT_FD");
    assert_false(seam_receipt_enabled());
    seam_receipt_bool("M.m", "f", true);
    assert_captured(file, "");
}

static void a_failed_write_leaves_errno_alone(void **state)
{
    (void)state;
    close(capture());
    errno = EDOM;
    seam_receipt_u64("M.m", "f", 1);
    assert_int_equal(errno, EDOM);
}

static void a_line_past_the_limit_is_left_out(void **state)
{
    (void)state;
    const size_t size = 8 << 20;
    const int file = capture();
    void *zeros = calloc(size, 1);
    seam_receipt_bytes("M.m", "f", zeros, size);
    free(zeros);
    assert_captured(file, "");
}

static void long_lines_from_several_threads_and_files_stay_whole(void **state)
{
    (void)state;
    enum { THREADS = 8, SIZE = 1 << 20, HEAD = sizeof "got M.m f " - 1 };
    static char texts[THREADS][SIZE + 1], line[HEAD + SIZE + 2];
    pthread_t threads[THREADS];
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);
    direct_receipts_to(ends[1]);
    for (int i = 0; i < THREADS; i++) {
        memset(texts[i], 'a' + i, SIZE);
        pthread_create(&threads[i], NULL, i % 2 ? write_from_c99 : write_from_cxx, texts[i]);
    }

    FILE *lines = fdopen(ends[0], "r");
    for (int i = 0; i < THREADS; i++) {
        assert_non_null(fgets(line, sizeof line, lines));
        const char letter[] = {line[HEAD], '\0'};
        assert_int_equal(strspn(line + HEAD, letter), SIZE);
        assert_int_equal(line[HEAD + SIZE], '\n');
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    fclose(lines);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_value_is_one_line),
        cmocka_unit_test(reals_keep_every_bit),
        cmocka_unit_test(nothing_is_written_outside_seam),
        cmocka_unit_test(a_failed_write_leaves_errno_alone),
        cmocka_unit_test(a_line_past_the_limit_is_left_out),
        cmocka_unit_test(long_lines_from_several_threads_and_files_stay_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
