/* JSON text as values, strictly by RFC 8259.
 *
 * Nothing is lost: records keep their order and their duplicate names, an integer of up to 30
 * digits is an integer, and every other number (-0 too) is a number with its exact spelling. */
#ifndef SEAM_JSON_READ_H
#define SEAM_JSON_READ_H

#include "model/value.h"

typedef enum {
    SEAM_JSON_NO_FAULT,
    SEAM_JSON_MALFORMED, /* not JSON */
    SEAM_JSON_TOO_DEEP,  /* over SEAM_MAX_DEPTH; it may well be JSON */
    SEAM_JSON_TOO_LARGE, /* the text or the value is over SEAM_MAX_WEIGHT; likewise */
} seam_json_fault_kind;

/* What a text that was read had in it, although some readers refuse that. */
enum {
    /* Half of a surrogate pair. The grammar allows its escape, and real peers write it. It is kept
     * as the three bytes that UTF-8 would give it (WTF-8). */
    SEAM_JSON_LONE_SURROGATE = 1 << 0,

    /* Not JSON, so only from seam_json_read_laxly: */
    SEAM_JSON_LAX_UTF8 = 1 << 1,    /* overlong, which is shortened, or up to 0x1FFFFF */
    SEAM_JSON_BROKEN_UTF8 = 1 << 2, /* a stray byte or an encoded surrogate, kept as it is */
    SEAM_JSON_TRAILING = 1 << 3,    /* more after the value, which is ignored */
    SEAM_JSON_BOM = 1 << 4,
    SEAM_JSON_BLANK = 1 << 5, /* white space at most, read as null */
};

typedef struct {
    seam_json_fault_kind kind;
    const char *why;     /* a fixed phrase, or NULL with no fault */
    size_t offset;       /* in bytes, from 0 */
    size_t line, column; /* from 1; a column is a character */
    unsigned quirks;     /* of the flags above */
} seam_json_fault;

/* The value lives in `arena` and borrows nothing; a NUL follows each text, name and spelling.
 * NULL on a fault. `fault` is always filled in. */
const seam_value *seam_json_read(seam_arena *arena, seam_bytes text, seam_json_fault *fault);

/* The same, but it reads through every quirk: for judging what a lenient reader might take. */
const seam_value *seam_json_read_laxly(seam_arena *arena, seam_bytes text, seam_json_fault *fault);

#endif
