/* JSON that is read must be written and read back the same, and the lax reader must agree. */
#include "fuzz/harness.h"
#include "json/equal.h"
#include "json/read.h"
#include "json/write.h"

static void require_round_trip(seam_arena *arena, const seam_value *value,
                               void (*write)(seam_buffer *out, const seam_value *value))
{
    seam_buffer out = {0};
    seam_json_fault fault;
    write(&out, value);
    const seam_value *again = seam_json_read(arena, seam_buffer_bytes(&out), &fault);
    REQUIRE(again && seam_value_equal(value, again), seam_buffer_text(&out));
    REQUIRE(seam_json_equal(value, again), seam_buffer_text(&out));
    seam_buffer_free(&out);
}

bool fuzz_one(seam_arena *arena, seam_bytes input)
{
    seam_json_fault fault, lax_fault;
    const seam_value *value = seam_json_read(arena, input, &fault);
    const seam_value *lax = seam_json_read_laxly(arena, input, &lax_fault);
    if (!value) {
        REQUIRE(fault.why && fault.line > 0 && fault.offset <= input.size, "");
        REQUIRE(!lax || lax_fault.quirks > SEAM_JSON_LONE_SURROGATE, fault.why);
        return false;
    }
    REQUIRE(lax && seam_value_equal(value, lax) && lax_fault.quirks == fault.quirks, "");
    /* Half of a surrogate pair is not UTF-8, so it goes out as bytes that are not JSON. */
    if (fault.quirks)
        return true;
    require_round_trip(arena, value, seam_json_write);
    require_round_trip(arena, value, seam_json_write_pretty);
    return true;
}
