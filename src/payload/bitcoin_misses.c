#include "payload/bitcoin.h"
#include "payload/misses.h"

typedef struct {
    seam_misses misses;
    const seam_bitcoin_mark *marks;
    size_t mark_count;
} marked_encoding;

/* Where one transaction has its flags and its witnesses, or would have them. */
typedef struct {
    const seam_bitcoin_mark *flags, *witnesses;
} extension;

static void restate_length(seam_misses *misses, const seam_bitcoin_mark *mark, uint64_t length,
                           size_t size)
{
    seam_buffer spelling = {0};
    seam_bitcoin_add_length(&spelling, length, size);
    seam_misses_patch(misses, mark->position, mark->size, seam_buffer_bytes(&spelling));
    seam_buffer_free(&spelling);
}

static void claim_length(seam_misses *misses, const seam_bitcoin_mark *mark, uint64_t length)
{
    restate_length(misses, mark, length, seam_bitcoin_length_size(length));
}

static void bend_length(seam_misses *misses, const seam_bitcoin_mark *mark)
{
    for (size_t size = 3; size <= 9; size = size * 2 - 1)
        if (size > mark->size)
            restate_length(misses, mark, mark->number, size);
    const uint64_t claims[] = {
        mark->number + 1,
        SEAM_BITCOIN_MAX_SIZE,
        SEAM_BITCOIN_MAX_SIZE + 1,
        UINT32_MAX,
        ((uint64_t)1 << 32) + mark->number, /* true once it is cut to 32 bits */
        UINT64_MAX,
    };
    for (size_t i = 0; i < SEAM_COUNT(claims); i++)
        claim_length(misses, mark, claims[i]);
}

/* The transaction with these flags, and with `stacks` in the place of its witnesses. */
static void extend(seam_misses *misses, extension tx, uint8_t flags, seam_bytes stacks)
{
    const seam_value *restacked = seam_value_patch(
        misses->arena, misses->whole, tx.witnesses->position, tx.witnesses->size, stacks);
    const char marker[] = {0, (char)flags};
    seam_misses_add(misses, seam_value_patch(misses->arena, restacked, tx.flags->position,
                                             tx.flags->size, (seam_bytes){marker, sizeof marker}));
}

static void bend_flags(seam_misses *misses, extension tx)
{
    /* One stack of one empty item, and then an empty stack for each other input. */
    const size_t inputs = tx.witnesses->number;
    char *least = seam_arena_alloc(misses->arena, inputs + 1, 1);
    least[0] = 1;
    const seam_bytes sound = {least, inputs > 0 ? inputs + 1 : 0}, empty = {least + 1, inputs};
    const seam_bytes none = {least, 0};
    extend(misses, tx, SEAM_BITCOIN_WITNESS_FLAG, empty);
    extend(misses, tx, 0x02, none);
    extend(misses, tx, 0x02 | SEAM_BITCOIN_WITNESS_FLAG, sound);
    extend(misses, tx, 0x80 | SEAM_BITCOIN_WITNESS_FLAG, sound);
    extend(misses, tx, SEAM_BITCOIN_WITNESS_FLAG, none);
    extend(misses, tx, 0, none);
}

static size_t stride_for(const marked_encoding *e, unsigned kind)
{
    size_t count = 0;
    for (size_t i = 0; i < e->mark_count; i++)
        count += e->marks[i].kind == kind;
    return seam_misses_stride(&e->misses, count);
}

/* Transactions number `from`, up to but not `to`. */
static void bend_transactions(marked_encoding *e, size_t from, size_t to)
{
    const size_t stride = stride_for(e, SEAM_MARK_FLAGS);
    extension tx = {0};
    for (size_t i = 0, seen = 0; i < e->mark_count && seen < to; i++) {
        if (e->marks[i].kind == SEAM_MARK_FLAGS)
            tx.flags = &e->marks[i];
        if (e->marks[i].kind != SEAM_MARK_WITNESSES || !tx.flags)
            continue;
        tx.witnesses = &e->marks[i];
        if (seen >= from && seen % stride == 0)
            bend_flags(&e->misses, tx);
        seen++;
    }
}

static void bend_fields(marked_encoding *e)
{
    const size_t field_stride = stride_for(e, SEAM_MARK_FIELD);
    const size_t length_stride = stride_for(e, SEAM_MARK_LENGTH);
    for (size_t i = 0, fields = 0, lengths = 0; i < e->mark_count; i++) {
        const seam_bitcoin_mark *mark = &e->marks[i];
        if (mark->kind == SEAM_MARK_FIELD && mark->position > 0 && fields++ % field_stride == 0)
            seam_misses_cut(&e->misses, mark->position);
        if (mark->kind == SEAM_MARK_LENGTH && lengths++ % length_stride == 0)
            bend_length(&e->misses, mark);
    }
}

static void add_one_of_each_kind(marked_encoding *e)
{
    seam_misses *misses = &e->misses;
    seam_misses_cut(misses, misses->whole->bytes.size - 1);
    seam_misses_append(misses, (seam_bytes)SEAM_LITERAL("\0"));
    seam_misses_cut(misses, 0);
    for (size_t i = 0; i < e->mark_count; i++) {
        if (e->marks[i].kind != SEAM_MARK_LENGTH)
            continue;
        restate_length(misses, &e->marks[i], e->marks[i].number, e->marks[i].size == 1 ? 3 : 9);
        claim_length(misses, &e->marks[i], SEAM_BITCOIN_MAX_SIZE + 1);
        break;
    }
    bend_transactions(e, 0, 1);
}

seam_values seam_bitcoin_near_misses(const seam_format *format, seam_arena *arena,
                                     const seam_value *value)
{
    seam_buffer out = {0};
    seam_bitcoin_writer writer = {.out = &out, .arena = arena};
    seam_bitcoin_write(&writer, format->shape, value);
    const seam_value *whole =
        seam_value_string(arena, SEAM_VALUE_BYTES, seam_buffer_finish(&out, arena));
    marked_encoding e = {{.arena = arena, .whole = whole}, writer.marks, writer.mark_count};
    add_one_of_each_kind(&e);
    seam_misses_cut(&e.misses, 1);
    bend_fields(&e);
    bend_transactions(&e, 1, SIZE_MAX);
    return e.misses.found;
}
