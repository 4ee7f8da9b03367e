#include "os/files.h"
#include "support/texts.h"

#include <stdlib.h>
#include <unistd.h>

static char folder[] = TEST_BINARY_DIR "/a folder XXXXXX";

static int make_folder(void **unused)
{
    (void)unused;
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_folder(void **unused)
{
    (void)unused;
    seam_folder_remove(folder);
    return seam_path_exists(folder) ? -1 : 0;
}

static const char *at(const char *name)
{
    return seam_arena_printf(&test_arena, "%s/%s", folder, name);
}

static void put(const char *name, seam_bytes contents)
{
    seam_error err;
    if (!seam_file_write(at(name), contents, &err))
        fail_msg("%s", err.message);
}

static void a_file_reads_back_as_it_was_last_written(void **state)
{
    (void)state;
    const seam_bytes second = SEAM_LITERAL("a\0\r\n");
    seam_bytes contents;
    seam_error err;
    put("caf\xc3\xa9", seam_bytes_of("the first and longer text"));
    put("caf\xc3\xa9", second);
    assert_true(seam_file_read(&test_arena, at("caf\xc3\xa9"), &contents, &err));
    assert_true(seam_bytes_equal(contents, second));
    assert_int_equal(contents.data[contents.size], '\0');
}

static void errors_name_the_path_and_the_cause(void **state)
{
    (void)state;
    seam_bytes contents;
    seam_error err;
    assert_false(seam_file_read(&test_arena, at("missing"), &contents, &err));
    assert_contains(err.message, at("missing: No such file"));
    assert_false(seam_file_read(&test_arena, folder, &contents, &err));
    assert_contains(err.message, "Is a directory");
    assert_false(seam_file_write(at("missing/file"), seam_bytes_of(""), &err));
    assert_contains(err.message, at("missing/file: No such file"));
    put("plain", seam_bytes_of(""));
    assert_false(seam_folder_make(at("plain/below"), &err));
    assert_contains(err.message, at("plain"));
}

static void a_file_over_the_limit_is_refused(void **state)
{
    (void)state;
    seam_bytes contents;
    seam_error err;
    put("large", seam_bytes_of(""));
    assert_int_equal(truncate(at("large"), (off_t)SEAM_MAX_FILE_SIZE + 1), 0);
    assert_false(seam_file_read(&test_arena, at("large"), &contents, &err));
    assert_contains(err.message, "over the limit of 64 MiB");
}

static void a_listing_is_sorted_deep_and_without_hidden_names(void **state)
{
    (void)state;
    seam_paths files = {0};
    seam_error err;
    assert_true(seam_folder_make(at("tree/b/deep/"), &err));
    assert_true(seam_folder_make(at("tree/b"), &err));
    put("tree/c", seam_bytes_of(""));
    put("tree/b/deep/x", seam_bytes_of(""));
    put("tree/a", seam_bytes_of(""));
    put("tree/.hidden", seam_bytes_of(""));
    assert_true(seam_folder_list(&test_arena, at("tree/"), &files, &err));
    assert_int_equal(files.count, 3);
    assert_string_equal(files.items[0], at("tree/a"));
    assert_string_equal(files.items[1], at("tree/b/deep/x"));
    assert_string_equal(files.items[2], at("tree/c"));
}

static void a_link_back_to_a_parent_lists_no_file_twice(void **state)
{
    (void)state;
    seam_paths files = {0};
    seam_error err;
    assert_true(seam_folder_make(at("circle"), &err));
    put("circle/file", seam_bytes_of(""));
    assert_int_equal(symlink(".", at("circle/latest")), 0);
    assert_true(seam_folder_list(&test_arena, at("circle"), &files, &err));
    assert_int_equal(files.count, 1);
}

static void removing_a_folder_does_not_follow_links(void **state)
{
    (void)state;
    seam_error err;
    assert_true(seam_folder_make(at("kept"), &err) && seam_folder_make(at("doomed/inner"), &err));
    put("kept/file", seam_bytes_of(""));
    assert_int_equal(symlink(at("kept"), at("doomed/inner/link")), 0);
    seam_folder_remove(at("doomed"));
    assert_false(seam_path_exists(at("doomed")));
    assert_true(seam_path_exists(at("kept/file")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_back_as_it_was_last_written),
        cmocka_unit_test(errors_name_the_path_and_the_cause),
        cmocka_unit_test(a_file_over_the_limit_is_refused),
        cmocka_unit_test(a_listing_is_sorted_deep_and_without_hidden_names),
        cmocka_unit_test(a_link_back_to_a_parent_lists_no_file_twice),
        cmocka_unit_test(removing_a_folder_does_not_follow_links),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
