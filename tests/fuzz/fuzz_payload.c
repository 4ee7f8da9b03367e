/* A digit chooses a built-in format, and the rest is decoded. What is valid must encode and decode
 * to the same, and its near misses must expand and be judged. */
#include "base/rng.h"
#include "fuzz/harness.h"
#include "model/expand.h"
#include "payload/payload.h"

enum { MISSES_TRIED = 4 };

static void decode_near_misses(seam_arena *arena, const seam_format *format,
                               const seam_value *value, seam_bytes input)
{
    const seam_values misses = format->near_misses(format, arena, value);
    seam_rng rng = {seam_hash_bytes(input, 0)};
    for (size_t i = 0; misses.count > 0 && i < MISSES_TRIED; i++) {
        const seam_value *miss = misses.items[seam_rng_below(&rng, misses.count)];
        if (miss->weight > FUZZ_HEAVIEST)
            continue;
        miss = seam_expand(&(seam_expander){.arena = arena}, NULL, miss);
        REQUIRE(miss && seam_value_is_string(miss), format->name);
        format->decode(format, arena, miss->bytes);
    }
}

bool fuzz_one(seam_arena *arena, seam_bytes input)
{
    size_t count;
    const seam_format *const *formats = seam_payload_formats(&count);
    const seam_format *format = formats[fuzz_take_choice(&input, count)];
    const seam_decoded decoded = format->decode(format, arena, input);
    if (decoded.validity != SEAM_VALID) {
        REQUIRE(decoded.why, format->name);
        return false;
    }
    seam_error err;
    REQUIRE(seam_shape_fits(format->shape, decoded.value, &err), err.message);
    seam_buffer out = {0};
    format->encode(format, decoded.value, &out);
    const seam_decoded again = format->decode(format, arena, seam_buffer_finish(&out, arena));
    REQUIRE(again.validity == SEAM_VALID && seam_value_equal(decoded.value, again.value),
            fuzz_print(arena, decoded.value));
    decode_near_misses(arena, format, decoded.value, input);
    return true;
}
