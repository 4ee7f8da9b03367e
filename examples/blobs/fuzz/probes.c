/* The methods of ops_ingress.json, in place of those of methods.c. Each hands its input to the
 * ingress functions twice, and returns every verdict as a text. */
#include <inttypes.h>
#include <stdlib.h>

#include "methods.h"
#include "ranges.h"

static void write_ranges_verdict(const json *input, uint64_t bound, FILE *result)
{
    range_list ranges;
    refusal why;
    fputc('"', result);
    if (!ranges_parse(input, bound, &ranges, &why))
        fputs(why.text, result);
    else
        fputs(ranges.whole ? "accepted whole" : "accepted", result);
    for (size_t i = 0; i < ranges.count; i++)
        fprintf(result, " %" PRIu64 "+%" PRIu64, ranges.items[i].offset, ranges.items[i].len);
    fputc('"', result);
    free(ranges.items);
}

static void write_token_verdict(const json *input, FILE *result)
{
    pin_token token;
    refusal why;
    char digits[TOKEN_DIGITS + 1];
    if (token_parse(input, &token, &why)) {
        token_print(&token, digits);
        fprintf(result, "\"accepted %s\"", digits);
    } else {
        fprintf(result, "\"%s\"", why.text);
    }
}

static bool probe(const json *params, const json *for_ranges, const json *for_token, FILE *result,
                  refusal *why)
{
    uint64_t bound = 0;
    const json *given = json_get(params, "bound");
    if (given && !json_whole(given, &bound))
        return refuse(why, CODE_INVALID_PARAMS, "bound must be a u64");
    for (int round = 0; round < 2; round++) {
        fputc(round ? ',' : '[', result);
        write_ranges_verdict(for_ranges, bound, result);
        fputc(',', result);
        write_token_verdict(for_token, result);
    }
    fputc(']', result);
    return true;
}

static bool probe_fields(store *s, const json *params, FILE *result, refusal *why)
{
    (void)s;
    return probe(params, params, json_get(params, "token"), result, why);
}

static bool probe_whole(store *s, const json *params, FILE *result, refusal *why)
{
    (void)s;
    const json *input = json_get(params, "input");
    return probe(params, input, input, result, why);
}

/* The bytes are read as JSON for the ranges, and are the token as they stand. */
static bool probe_span(const json *params, span bytes, FILE *result, refusal *why)
{
    json_tree tree = json_parse(bytes.data, bytes.size);
    const json token = {.kind = JSON_STRING, .text = bytes};
    const bool answered = probe(params, tree.root, &token, result, why);
    json_free(&tree);
    return answered;
}

static bool probe_text(store *s, const json *params, FILE *result, refusal *why)
{
    (void)s;
    const json *text = json_get(params, "text");
    return json_is(text, JSON_STRING) ? probe_span(params, text->text, result, why)
                                      : refuse(why, CODE_INVALID_PARAMS, "text must be a string");
}

static bool probe_bytes(store *s, const json *params, FILE *result, refusal *why)
{
    (void)s;
    const json *hex = json_get(params, "hex");
    if (!json_is(hex, JSON_STRING) || hex->text.size % 2 != 0)
        return refuse(why, CODE_INVALID_PARAMS, "hex must be pairs of digits");
    const size_t size = hex->text.size / 2;
    /* With no byte to spare, so that ASan sees a read past the end. */
    char *bytes = allocated(malloc(size ? size : 1));
    bool sound = true;
    for (size_t i = 0; i < size && sound; i++) {
        const int high = hex_value(hex->text.data[2 * i]),
                  low = hex_value(hex->text.data[2 * i + 1]);
        sound = high >= 0 && low >= 0;
        bytes[i] = (char)(high * 16 + low);
    }
    const bool answered = sound ? probe_span(params, (span){bytes, size}, result, why)
                                : refuse(why, CODE_INVALID_PARAMS, "hex must be pairs of digits");
    free(bytes);
    return answered;
}

method_handler *methods_find(span name)
{
    return span_is(name, "bytes")       ? probe_bytes
           : span_is(name, "text")      ? probe_text
           : span_is(name, "any_input") ? probe_whole
                                        : probe_fields;
}
