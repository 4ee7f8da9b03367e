#include "payload/misses.h"

#include "payload/payload.h"

enum { MOST_PLACES = 64, BYTES_FOR_PLACES = 256 << 10 };

seam_misses seam_misses_of(seam_arena *arena, const seam_format *format, const seam_value *value,
                           seam_value_kind kind)
{
    seam_buffer encoded = {0};
    format->encode(format, value, &encoded);
    return (seam_misses){.arena = arena,
                         .whole =
                             seam_value_string(arena, kind, seam_buffer_finish(&encoded, arena))};
}

void seam_misses_add(seam_misses *misses, const seam_value *miss)
{
    if (seam_value_within_limits(miss))
        SEAM_PUSH(misses->arena, misses->found.items, misses->found.count, miss);
}

void seam_misses_add_bytes(seam_misses *misses, seam_bytes bytes)
{
    seam_misses_add(misses, seam_value_string(misses->arena, misses->whole->kind, bytes));
}

void seam_misses_cut(seam_misses *misses, size_t size)
{
    if (size < misses->whole->bytes.size)
        seam_misses_add_bytes(misses, seam_bytes_slice(misses->whole->bytes, 0, size));
}

void seam_misses_patch(seam_misses *misses, size_t position, size_t removed, seam_bytes patch)
{
    const size_t size = misses->whole->bytes.size;
    if (position <= size && removed <= size - position)
        seam_misses_add(misses,
                        seam_value_patch(misses->arena, misses->whole, position, removed, patch));
}

void seam_misses_append(seam_misses *misses, seam_bytes extra)
{
    seam_misses_patch(misses, misses->whole->bytes.size, 0, extra);
}

size_t seam_misses_stride(const seam_misses *misses, size_t count)
{
    const size_t affordable = 1 + BYTES_FOR_PLACES / (misses->whole->bytes.size + 1);
    const size_t places = SEAM_MIN(affordable, (size_t)MOST_PLACES);
    return count > places ? (count + places - 1) / places : 1;
}

static void flip(seam_misses *misses, size_t position, uint8_t bits)
{
    const char flipped = (char)((uint8_t)misses->whole->bytes.data[position] ^ bits);
    seam_misses_patch(misses, position, 1, (seam_bytes){&flipped, 1});
}

seam_values seam_payload_generic_near_misses(seam_arena *arena, seam_bytes encoded)
{
    seam_misses misses = {.arena = arena,
                          .whole = seam_value_text(arena, seam_arena_copy(arena, encoded))};
    seam_misses_cut(&misses, encoded.size - 1);
    seam_misses_append(&misses, (seam_bytes)SEAM_LITERAL("\0"));
    const size_t stride = seam_misses_stride(&misses, encoded.size);
    for (size_t at = 0; at < encoded.size; at += stride) {
        flip(&misses, at, 0xff);
        if (at + 1 < encoded.size)
            seam_misses_cut(&misses, at);
        flip(&misses, at, 0x01); /* a length that is off by one */
    }
    return misses.found;
}
