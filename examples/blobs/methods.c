#include "methods.h"

#include <inttypes.h>
#include <seam/receipt.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"
#include "ranges.h"

enum { FETCH_BOUND = 100000, DEFAULT_LEASE = 100, READ_SIZE = 256 };

/* An invariant whose breach fails one call and leaves the service running. */
#define HOLDS(condition, why)                                                                     \
    ((condition) || refuse(why, CODE_INTERNAL_ERROR, "Internal error: assertion failed: %s (%s)", \
                           #condition, __func__))

static const blob *find_blob(const store *s, const json *params, refusal *why)
{
    const json *hash = json_get(params, "hash");
    const blob *found = json_is(hash, JSON_STRING) ? store_find(s, hash->text) : NULL;
    if (!found)
        refuse(why, CODE_NOT_FOUND, "no such blob");
    return found;
}

static pin *find_pin(store *s, const json *params, refusal *why)
{
    pin_token token;
    if (!token_parse(json_get(params, "token"), &token, why))
        return NULL;
    pin *found = store_find_pin(s, &token);
    if (!found) {
        char digits[TOKEN_DIGITS + 1];
        token_print(&token, digits);
        refuse(why, CODE_NOT_FOUND, "no such pin: %s", digits);
    }
    return found;
}

static bool read_lease(const char *method, const json *params, uint64_t *lease, refusal *why)
{
    const json *given = json_get(params, "lease");
    *lease = DEFAULT_LEASE;
    if (!given)
        return true;
    if (!json_whole(given, lease))
        return refuse(why, CODE_INVALID_PARAMS, "lease must be a u64");
    if (planted(BUG_NARROW_LEASE))
        *lease = (uint8_t)*lease;
    seam_receipt_u64(method, "lease", *lease);
    if (*lease == 0)
        *lease = DEFAULT_LEASE;
    return true;
}

static void write_pin(const pin *p, FILE *result)
{
    char digits[TOKEN_DIGITS + 1];
    token_print(&p->token, digits);
    fprintf(result, "{\"token\":\"%s\",\"lease\":%" PRIu64 "}", digits, p->lease);
}

static bool handle_put(store *s, const json *params, FILE *result, refusal *why)
{
    const json *given = json_get(params, "data");
    if (!json_is(given, JSON_STRING) || given->text.size > MAX_BLOB_SIZE)
        return refuse(why, CODE_INVALID_PARAMS, "data must be a string of at most %d bytes",
                      MAX_BLOB_SIZE);
    span data = given->text;
    if (planted(BUG_CUT_AT_NUL))
        data.size = strlen(data.data);
    const blob *b = store_put(s, data);
    fprintf(result, "{\"hash\":\"%s\",\"size\":%zu}", b->hash, b->size);
    return true;
}

static bool handle_stat(store *s, const json *params, FILE *result, refusal *why)
{
    const blob *b = find_blob(s, params, why);
    if (!b || !(planted(BUG_EMPTY_BLOB) ? HOLDS(b->size > 0, why) : HOLDS(b->data != NULL, why)))
        return false;
    const uint32_t checksum = store_checksum(s, b);
    fprintf(result, "{\"size\":%zu,\"pins\":%zu,\"checksum\":%" PRId64 "}", b->size,
            store_count_pins(s, b),
            planted(BUG_SIGNED_CHECKSUM) ? (int64_t)(int32_t)checksum : (int64_t)checksum);
    return true;
}

/* How much of a range the blob holds. */
static uint64_t clip(const blob *b, range r)
{
    if (planted(BUG_WRAPPING_END) && r.offset + r.len <= b->size)
        return r.len;
    if (r.offset >= b->size)
        return 0;
    return r.len < b->size - r.offset ? r.len : b->size - r.offset;
}

static void write_chunk(const blob *b, range r, FILE *result)
{
    fprintf(result, "{\"offset\":%" PRIu64 ",\"len\":%" PRIu64 ",\"hex\":\"", r.offset, r.len);
    while (r.len > 0) {
        char digits[2 * READ_SIZE + 1];
        const uint64_t size = clip(b, (range){r.offset, r.len < READ_SIZE ? r.len : READ_SIZE});
        if (size > 0) {
            hex_print(b->data + r.offset, size, digits);
            fputs(digits, result);
        } else if (!planted(BUG_SHORT_READ)) {
            break;
        }
        r.offset += size;
        r.len -= size;
    }
    fputs("\"}", result);
}

static bool handle_fetch(store *s, const json *params, FILE *result, refusal *why)
{
    range_list ranges;
    if (!ranges_parse(params, FETCH_BOUND, &ranges, why))
        return false;
    const blob *b = find_blob(s, params, why);
    if (!b) {
        if (!planted(BUG_LEAK))
            free(ranges.items);
        return false;
    }
    fprintf(result, "{\"size\":%zu,\"chunks\":[", b->size);
    if (ranges.whole)
        write_chunk(b, (range){0, b->size}, result);
    for (size_t i = 0; i < ranges.count; i++) {
        fputs(i ? "," : "", result);
        write_chunk(b, ranges.items[i], result);
    }
    fputs("]}", result);
    free(ranges.items);
    return true;
}

static bool handle_pin(store *s, const json *params, FILE *result, refusal *why)
{
    uint64_t lease = 0;
    const blob *b = find_blob(s, params, why);
    if (!b || !read_lease("pin", params, &lease, why))
        return false;
    write_pin(store_pin(s, b, lease), result);
    return true;
}

static bool handle_renew(store *s, const json *params, FILE *result, refusal *why)
{
    uint64_t lease = 0;
    pin *p = find_pin(s, params, why);
    if (!p || !read_lease("renew", params, &lease, why))
        return false;
    store_renew(s, p, lease);
    write_pin(p, result);
    return true;
}

static bool handle_release(store *s, const json *params, FILE *result, refusal *why)
{
    pin *p = find_pin(s, params, why);
    if (!p)
        return false;
    if (planted(BUG_STRAY_PRINT))
        printf("released a pin on %s\n", p->blob->hash);
    store_release(p);
    fputs("true", result);
    return true;
}

method_handler *methods_find(span name)
{
    static const struct {
        const char *name;
        method_handler *handle;
    } methods[] = {
        {"put", handle_put}, {"stat", handle_stat},   {"fetch", handle_fetch},
        {"pin", handle_pin}, {"renew", handle_renew}, {"release", handle_release},
    };
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (span_is(name, methods[i].name))
            return methods[i].handle;
    return NULL;
}
