/* A harness as a test: it is given the folder of its seeds. */
#include "fuzz/harness.h"
#include "os/files.h"
#include "support/test.h"

static void every_seed_is_taken_and_every_bad_one_refused(void **state)
{
    seam_arena arena = {0};
    seam_paths seeds = {0};
    seam_error err;
    assert_true(seam_folder_list(&arena, *state, &seeds, &err));
    assert_true(seeds.count > 0);
    for (size_t i = 0; i < seeds.count; i++) {
        seam_bytes input;
        assert_true(seam_file_read(&arena, seeds.items[i], &input, &err));
        const bool bad = seam_bytes_starts_with(seam_bytes_of(basename(seeds.items[i])), "bad-");
        if (fuzz_one(&arena, input) == bad)
            fail_msg("%s was %s", seeds.items[i], bad ? "taken" : "refused");
    }
    seam_arena_free(&arena);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_seed_is_taken_and_every_bad_one_refused, argv[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
