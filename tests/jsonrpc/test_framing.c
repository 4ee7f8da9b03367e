#include "jsonrpc/fixture.h"

/* What the reader makes of `text` when it comes `step` bytes at a time. */
static const char *frames_in(seam_framing framing, seam_bytes text, size_t step)
{
    static const char *const marks[] = {
        [SEAM_FRAME_WHOLE] = "", [SEAM_FRAME_STRAY] = "stray ", [SEAM_FRAME_HUGE] = "huge"};
    seam_frame_reader reader = {.framing = framing};
    seam_buffer in = {0}, seen = {0};
    for (size_t at = 0; at < text.size; at += step) {
        seam_buffer_add(&in, seam_bytes_slice(text, at, SEAM_MIN(at + step, text.size)));
        seam_bytes rest = seam_buffer_bytes(&in);
        for (seam_frame frame; (frame = seam_frame_read(&reader, &rest)).kind != SEAM_FRAME_NONE;)
            seam_buffer_printf(&seen, "<%s%.*s>", marks[frame.kind], (int)frame.body.size,
                               frame.body.size ? frame.body.data : "");
        seam_buffer_consume(&in, in.size - rest.size);
        assert_true(in.size <= SEAM_MAX_WEIGHT);
    }
    seam_buffer_free(&in);
    return seam_buffer_finish(&seen, &test_arena).data;
}

static void assert_frames(seam_framing framing, const char *text, const char *expected)
{
    for (size_t step = 1; step <= strlen(text); step++)
        assert_string_equal(frames_in(framing, seam_bytes_of(text), step), expected);
}

static void frames_are_the_same_however_they_are_split(void **state)
{
    (void)state;
    assert_frames(SEAM_FRAMING_LINES, "{}\n\n[1]\nrest", "<{}><><[1]>");
    assert_frames(SEAM_FRAMING_CONTENT_LENGTH,
                  "Content-Length: 3\r\n\r\n{\n}content-length:0\nContent-Type: a\n\n"
                  "X-More: 1\r\nContent-Length: 1\r\n\r\n1Content-Length: 9\r\n\r\nrest",
                  "<{\n}><><1>");
}

static void a_line_that_is_no_header_is_stray(void **state)
{
    (void)state;
    assert_frames(SEAM_FRAMING_CONTENT_LENGTH,
                  "debug: up\nContent-Length: -1\nContent-Length: 99999999999999999999\n"
                  "Content-Length: 1\r\n\r\n1",
                  "<stray debug: up><stray Content-Length: -1>"
                  "<stray Content-Length: 99999999999999999999><1>");
}

static void a_huge_frame_is_passed_over_without_being_kept(void **state)
{
    (void)state;
    enum { STEP = 1 << 20, SIZE = SEAM_MAX_WEIGHT + 2 * STEP };
    const seam_bytes body = {seam_arena_alloc(&test_arena, SIZE, 1), SIZE};
    for (seam_framing framing = 0; framing < SEAM_FRAMING_HTTP; framing++) {
        seam_buffer text = {0};
        seam_frame_write(&text, framing, body);
        seam_frame_write(&text, framing, seam_bytes_of("1"));
        assert_string_equal(frames_in(framing, seam_buffer_bytes(&text), STEP), "<huge><1>");
        seam_buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_the_same_however_they_are_split),
        cmocka_unit_test(a_line_that_is_no_header_is_stray),
        cmocka_unit_test(a_huge_frame_is_passed_over_without_being_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
