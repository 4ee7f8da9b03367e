#include "ranges.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"

static bool read_u64(const json *value, uint64_t *number)
{
    if (planted(BUG_NESTED_NUMBER) && value->kind == JSON_ARRAY && value->count == 1)
        value = value->first;
    if (planted(BUG_NULL_NUMBER) && value->kind == JSON_NULL) {
        *number = 0;
        return true;
    }
    if (value->kind != JSON_NUMBER && !(planted(BUG_STRING_NUMBER) && value->kind == JSON_STRING))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(value->text.data, &end, 10);
    if (errno == ERANGE && !planted(BUG_HUGE_NUMBER))
        return false;
    /* strtoull() takes a minus sign and wraps. */
    if (value->text.data[0] == '-' && !planted(BUG_NEGATIVE_NUMBER))
        return false;
    return end != value->text.data && (*end == '\0' || planted(BUG_FRACTION));
}

static bool read_member(const json *item, size_t index, const char *name, uint64_t *number,
                        refusal *why)
{
    const json *member = json_get(item, name);
    if (!member && planted(BUG_MISSING_LEN) && strcmp(name, "len") == 0)
        return true;
    if (!member)
        return refuse(why, CODE_BAD_RANGES, "ranges[%zu] lacks %s", index, name);
    if (!read_u64(member, number))
        return refuse(why, CODE_BAD_RANGES, "ranges[%zu].%s must be a u64", index,
                      planted(BUG_ITEM_TEXT) ? "offset" : name);
    return true;
}

static bool read_item(const json *item, size_t index, range *out, refusal *why)
{
    if (item->kind != JSON_OBJECT)
        return refuse(why, CODE_BAD_RANGES, "ranges[%zu] must be an object", index);
    if (!read_member(item, index, "offset", &out->offset, why) ||
        !read_member(item, index, "len", &out->len, why))
        return false;
    if (planted(BUG_EXTRA_FIELD) && item->count > 2)
        return refuse(why, CODE_BAD_RANGES, "ranges[%zu] has an unknown member", index);
    if (planted(BUG_NARROW_OFFSET))
        out->offset = (uint32_t)out->offset;
    return true;
}

/* Adds the lengths to `sum`. */
static bool read_items(const json *ranges, range_list *out, uint64_t *sum, refusal *why)
{
    for (const json *item = ranges->first; item; item = item->next) {
        if (planted(BUG_SKIPPED_ITEM) && item->kind != JSON_OBJECT)
            continue;
        range *next = &out->items[out->count];
        if (!read_item(item, out->count++, next, why))
            return false;
        if (!__builtin_add_overflow(*sum, next->len, sum) || planted(BUG_WRAPPING_SUM))
            continue;
        if (!planted(BUG_OVERFLOW_TEXT))
            return refuse(why, CODE_BAD_RANGES, "the sum of the lengths overflows a u64");
        *sum = UINT64_MAX;
    }
    return true;
}

static bool check_bound(uint64_t sum, uint64_t bound, refusal *why)
{
    const bool swapped = planted(BUG_SWAPPED_NUMBERS);
    const bool over = planted(BUG_BOUND_EXCLUSIVE)  ? sum >= bound
                      : planted(BUG_BOUND_PLUS_ONE) ? sum > 0 && sum - 1 > bound
                                                    : sum > bound;
    return !over || refuse(why, CODE_BAD_RANGES,
                           "the ranges ask for %" PRIu64 " bytes, over the bound of %" PRIu64,
                           swapped ? bound : sum, swapped ? sum : bound);
}

static int by_offset(const void *left, const void *right)
{
    const range *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

bool ranges_parse(const json *params, uint64_t bound, range_list *out, refusal *why)
{
    static uint64_t stale_sum;
    const json *ranges = json_get(params, "ranges");
    *out = (range_list){0};
    if (!ranges || (planted(BUG_NULL_RANGES) && ranges->kind == JSON_NULL)) {
        out->whole = !planted(BUG_ABSENT_IS_EMPTY);
        return true;
    }
    if (ranges->kind != JSON_ARRAY)
        return refuse(why, CODE_BAD_RANGES, "ranges must be an array");
    if (planted(BUG_ITEM_LIMIT) && ranges->count > 16)
        return refuse(why, CODE_BAD_RANGES, "there are too many ranges");

    uint64_t fresh_sum = 0, *sum = planted(BUG_STALE_SUM) ? &stale_sum : &fresh_sum;
    out->items = allocated(calloc(ranges->count + 1, sizeof *out->items));
    if (!read_items(ranges, out, sum, why) || !check_bound(*sum, bound, why)) {
        free(out->items);
        *out = (range_list){0};
        return false;
    }
    *sum = 0;
    if (planted(BUG_SORTED_RANGES))
        qsort(out->items, out->count, sizeof *out->items, by_offset);
    out->whole = planted(BUG_EMPTY_IS_WHOLE) && out->count == 0;
    return true;
}
