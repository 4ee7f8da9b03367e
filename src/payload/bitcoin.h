/* Bitcoin's serialization, with witnesses, as Bitcoin Core defines it in serialize.h,
 * primitives/transaction.h and primitives/block.h. Private to this folder.
 *
 * The shapes are the layout: an integer is little-endian in its width; bytes of one size stand as
 * they are; other bytes, and lists, follow their CompactSize length; a record is its fields in
 * order. Only a transaction departs from that, to hold its witnesses apart. */
#ifndef SEAM_PAYLOAD_BITCOIN_H
#define SEAM_PAYLOAD_BITCOIN_H

#include "payload/builtin.h"

/* MAX_SIZE: the largest length that a reader takes. */
enum { SEAM_BITCOIN_MAX_SIZE = 0x02000000, SEAM_BITCOIN_WITNESS_FLAG = 1 };

/* Positions of fields. The witness is an input's last. */
enum { SEAM_TX_VERSION, SEAM_TX_INPUTS, SEAM_TX_OUTPUTS, SEAM_TX_LOCKTIME };
enum { SEAM_INPUT_WITNESS = 4 };

extern const seam_shape seam_bitcoin_transaction, seam_bitcoin_input;

/* A place in an encoding. */
typedef struct {
    enum {
        SEAM_MARK_FIELD,    /* one begins here */
        SEAM_MARK_LENGTH,   /* a CompactSize of `size` bytes, which says `number` */
        SEAM_MARK_FLAGS,    /* the marker and flags of `size` bytes: none without a witness */
        SEAM_MARK_WITNESSES /* the stacks of `number` inputs, in `size` bytes; likewise */
    } kind;
    size_t position, size, number;
} seam_bitcoin_mark;

typedef struct {
    seam_buffer *out;
    seam_arena *arena; /* for the marks; NULL when none are wanted */
    seam_bitcoin_mark *marks;
    size_t mark_count;
} seam_bitcoin_writer;

/* Null is written as nothing. Bytes of one size are cut to it, or filled up with zeros. */
void seam_bitcoin_write(seam_bitcoin_writer *writer, const seam_shape *shape,
                        const seam_value *value);

/* A CompactSize in 1, 3, 5 or 9 bytes, of which only the fewest that hold it are canonical. */
void seam_bitcoin_add_length(seam_buffer *out, uint64_t length, size_t size);
size_t seam_bitcoin_length_size(uint64_t length);

seam_decoded seam_bitcoin_decode(const seam_format *format, seam_arena *arena, seam_bytes bytes);
seam_values seam_bitcoin_near_misses(const seam_format *format, seam_arena *arena,
                                     const seam_value *value);

#endif
