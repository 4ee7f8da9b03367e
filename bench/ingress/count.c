/* libFuzzer counts conversations. This counts the calls in them that reach the ingress. */
#include <stdio.h>

#include "token.h"

enum { INVOCATIONS_IN_A_CALL = 2 };

/* The linker's --wrap sets these names. */
bool real_token_parse(const json *value, pin_token *out,
                      refusal *why) __asm__("__real_token_parse");
bool counting_token_parse(const json *value, pin_token *out,
                          refusal *why) __asm__("__wrap_token_parse");

static size_t invocations;

bool counting_token_parse(const json *value, pin_token *out, refusal *why)
{
    invocations++;
    return real_token_parse(value, out, why);
}

__attribute__((destructor)) static void report(void)
{
    fprintf(stderr, "stat::calls: %zu\n", invocations / INVOCATIONS_IN_A_CALL);
}
