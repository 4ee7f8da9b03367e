/* Ingress: the token of a pin. It trusts no gate, does no I/O and allocates nothing. */
#ifndef BLOBS_TOKEN_H
#define BLOBS_TOKEN_H

#include "base.h"
#include "json.h"

enum { TOKEN_SIZE = 32, TOKEN_DIGITS = 2 * TOKEN_SIZE };

typedef struct {
    uint8_t bytes[TOKEN_SIZE];
} pin_token;

/* Takes a string of exactly 64 hex digits, of either case. `value` may be any JSON, or NULL. The
 * bytes of a string of another length are never read. */
bool token_parse(const json *value, pin_token *out, refusal *why);

/* In lower case, with a NUL. */
void token_print(const pin_token *token, char out[TOKEN_DIGITS + 1]);

#endif
