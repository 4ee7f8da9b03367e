/* A byte-level harness on the functions of ops_ingress: eight bytes of bound, and then JSON. */
#include <stdlib.h>
#include <string.h>

#include "ranges.h"
#include "token.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t bound = 0;
    if (size < sizeof bound)
        return 0;
    memcpy(&bound, data, sizeof bound);
    json_tree tree = json_parse((const char *)data + sizeof bound, size - sizeof bound);
    range_list ranges;
    pin_token token;
    refusal why;
    char digits[TOKEN_DIGITS + 1];
    if (ranges_parse(tree.root, bound, &ranges, &why))
        free(ranges.items);
    if (token_parse(json_get(tree.root, "token"), &token, &why))
        token_print(&token, digits);
    json_free(&tree);
    return 0;
}
