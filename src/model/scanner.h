/* The characters of a conversation: spaces, comments, words, numbers and quoted text. */
#ifndef SEAM_MODEL_SCANNER_H
#define SEAM_MODEL_SCANNER_H

#include "model/value.h"

#include "base/error.h"

typedef struct {
    seam_arena *arena;
    seam_error *err;
    const char *at, *end;
    uint32_t line;
    unsigned brackets; /* how many are open; inside one, a newline is just a space */
} seam_scanner;

/* The next character, right here, or 0 at the end. */
char seam_scan_here(const seam_scanner *scanner);

/* The next character after spaces and comments. */
char seam_scan_peek(seam_scanner *scanner);
bool seam_scan_at_line_end(seam_scanner *scanner);

/* Moves to the next line that holds something. False at the end of the text. */
bool seam_scan_next_line(seam_scanner *scanner);

/* These consume what they name only if it comes next. */
bool seam_scan_accept(seam_scanner *scanner, char c);
bool seam_scan_accept_word(seam_scanner *scanner, const char *word);

/* These fail with a message. `wanted` completes "expected ...". */
bool seam_scan_unexpected(seam_scanner *scanner, const char *wanted);
bool seam_scan_expect(seam_scanner *scanner, char c);
bool seam_scan_count(seam_scanner *scanner, const char *wanted, uint64_t most, uint64_t *count);
bool seam_scan_quoted(seam_scanner *scanner, seam_bytes *text);
bool seam_scan_name(seam_scanner *scanner, const char *wanted, seam_bytes *name);
const seam_value *seam_scan_number(seam_scanner *scanner);

/* The run of name characters right here, which may be empty; `also` lists more to allow. */
seam_bytes seam_scan_word(seam_scanner *scanner, const char *also);

#endif
