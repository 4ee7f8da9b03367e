/* libFuzzer's way into a harness. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    seam_arena arena = {0};
    fuzz_one(&arena, (seam_bytes){(const char *)data, size});
    seam_arena_free(&arena);
    return 0;
}
