#include "search/shrink/shrinker.h"

#include "search/generate/boundaries.h"
#include "search/generate/sites.h"

/* Strings up to this length are worked on byte by byte; lists item by item. */
enum { EXAMPLES_TRIED = 6, SHORT_STRING = 12, ITEMS_VISITED = 16, MOST_STEPS_PAIRED = 16 };

/* One site of the best conversation. It stays in place while its own value is replaced. */
typedef struct {
    seam_shrinker *shrinker;
    size_t place, index;
    seam_sites sites;
    const seam_value *start; /* what the number being lowered is applied to */
} cursor;

static const seam_site *site_of(const cursor *at)
{
    return &at->sites.items[at->index];
}

static void refresh(cursor *at)
{
    at->sites =
        seam_sites_of(at->shrinker->arena, &at->shrinker->best.steps[at->place], ITEMS_VISITED);
}

static bool fits(const cursor *at, const seam_value *value)
{
    seam_arena scratch = {0}; /* a repeated text may come to megabytes */
    const bool is_fit = seam_site_takes(site_of(at), value) &&
                        (!at->shrinker->replayer->valid_only || seam_value_refers(value) ||
                         seam_may_be_valid(&scratch, site_of(at)->shape, value));
    seam_arena_free(&scratch);
    return is_fit;
}

static bool try_value(cursor *at, const seam_value *value)
{
    if (at->shrinker->spent || (value && !fits(at, value)) ||
        !seam_shrinker_try_step(at->shrinker, at->place,
                                seam_sites_set(at->shrinker->arena, &at->sites, at->index, value)))
        return false;
    refresh(at);
    return true;
}

/* `visit` returns true if the site is gone, so that another now has its index. */
static void each_site(seam_shrinker *shrinker, bool (*visit)(cursor *at))
{
    for (cursor at = {.shrinker = shrinker}; at.place < shrinker->best.count && !shrinker->spent;
         at.place++) {
        refresh(&at);
        for (at.index = 0; at.index < at.sites.count && !shrinker->spent;)
            at.index += !(site_of(&at)->value && visit(&at));
    }
}

static bool attempt_repeats(void *context, seam_int times)
{
    cursor *at = context;
    return try_value(at, seam_value_repeat(at->shrinker->arena, at->start, (uint32_t)times));
}

/* A slice of the string or list that `start` is. */
static const seam_value *part_of(const cursor *at, size_t from, size_t to)
{
    seam_arena *arena = at->shrinker->arena;
    const seam_value *whole = at->start;
    const seam_value *part =
        whole->kind == SEAM_VALUE_LIST
            ? seam_value_list(arena, whole->items + from, to - from)
            : seam_value_string(arena, whole->kind, seam_bytes_slice(whole->bytes, from, to));
    return seam_value_repeat(arena, part, from < to ? whole->times : 1);
}

static size_t unit_length(const seam_value *value)
{
    return value->kind == SEAM_VALUE_LIST ? value->count : value->bytes.size;
}

static bool attempt_prefix(void *context, seam_int length)
{
    return try_value(context, part_of(context, 0, (size_t)length));
}

static bool attempt_suffix(void *context, seam_int length)
{
    const cursor *at = context;
    const size_t size = unit_length(at->start);
    return try_value(context, part_of(at, size - (size_t)length, size));
}

static void lower(cursor *at, seam_int low, seam_int high,
                  bool (*attempt)(void *context, seam_int number))
{
    at->start = site_of(at)->value;
    seam_shrinker_lower(at->shrinker, low, high, attempt, at);
}

/* Where only the length matters, one repeated item says so. */
static void shorten(cursor *at, const seam_value *unit)
{
    const seam_value *value = site_of(at)->value;
    const size_t length = seam_value_length(value);
    if (unit_length(value) > 1 ||
        !seam_value_equal(seam_value_repeat(at->shrinker->arena, value, 1), unit))
        if (!try_value(at, unit) && length > (value->kind == SEAM_VALUE_LIST ? 2 : 1))
            try_value(at, seam_value_repeat(at->shrinker->arena, unit, (uint32_t)length));
    lower(at, 1, site_of(at)->value->times, attempt_repeats);
    lower(at, 0, (seam_int)unit_length(site_of(at)->value), attempt_prefix);
    lower(at, 1, (seam_int)unit_length(site_of(at)->value), attempt_suffix);
}

/* A value of the wrong kind may fail only because it reads as one of the right kind. */
static bool try_proper_record(cursor *at)
{
    seam_arena *arena = at->shrinker->arena;
    const seam_shape *shape = site_of(at)->shape;
    for (size_t i = 0; i < SEAM_MIN(shape->field_count, (size_t)ITEMS_VISITED); i++) {
        const seam_field *field = &shape->fields[i];
        const seam_shape *numbers =
            field->shape->kind == SEAM_SHAPE_ENUM ? field->shape->wire : field->shape;
        if (!field->off_schema && numbers && numbers->kind == SEAM_SHAPE_INTEGER &&
            try_value(at, seam_value_with_field(arena, seam_shape_plain(arena, shape), field->name,
                                                seam_value_integer(arena, numbers->max))))
            return true;
    }
    return false;
}

static bool remove_part(cursor *at)
{
    const seam_site *site = site_of(at);
    const seam_value *value = site->value;
    const seam_value *plain = seam_shape_plain(at->shrinker->arena, site->shape);
    if (seam_site_is_removable(&at->sites, at->index) && try_value(at, NULL))
        return true;
    if (!seam_shape_match_strictly(site->shape, value) && try_proper_record(at))
        return false;
    if (!seam_value_has_items(value) || seam_value_equal(value, plain) ||
        (value->weight > plain->weight && try_value(at, plain)))
        return false;
    if (value->kind == SEAM_VALUE_LIST && seam_value_length(value) > 2)
        shorten(at, seam_value_list(at->shrinker->arena, value->items, 1));
    else if (value->kind == SEAM_VALUE_NEST && !try_value(at, value->items[1]))
        lower(at, 1, value->times, attempt_repeats);
    /* A part that is like the whole may do in its place. */
    for (size_t i = at->index + 1; i < at->sites.count && site->parent < at->sites.count; i++) {
        const seam_site *inner = &at->sites.items[i];
        if (inner->parent < at->index || inner->parent >= at->sites.count)
            break;
        if (inner->value && inner->shape == site->shape && try_value(at, inner->value))
            return true;
    }
    return false;
}

void seam_shrink_fields(seam_shrinker *shrinker)
{
    each_site(shrinker, remove_part);
}

static bool amplify(cursor *at)
{
    const seam_site *site = site_of(at);
    const seam_value *value = site->value;
    const bool is_large = at->shrinker->replayer->gradual && value->kind == SEAM_VALUE_INTEGER &&
                          value->integer > UINT8_MAX;
    if (site->shape->kind == SEAM_SHAPE_INTEGER &&
        (is_large || value->kind == SEAM_VALUE_REFERENCE))
        try_value(at, seam_value_integer(at->shrinker->arena, site->shape->max));
    return false;
}

void seam_shrink_amplify(seam_shrinker *shrinker)
{
    each_site(shrinker, amplify);
}

static bool attempt_magnitude(void *context, seam_int magnitude)
{
    cursor *at = context;
    return try_value(at, seam_value_integer(at->shrinker->arena,
                                            at->start->integer < 0 ? -magnitude : magnitude));
}

static void simplify_integer(cursor *at)
{
    seam_int integer = site_of(at)->value->integer;
    if (integer < 0 && try_value(at, seam_value_integer(at->shrinker->arena, -integer)))
        integer = -integer;
    lower(at, 0, integer < 0 ? -integer : integer, attempt_magnitude);
}

static void simplify_string(cursor *at)
{
    seam_arena *arena = at->shrinker->arena;
    const seam_value *value = site_of(at)->value;
    const seam_bytes plain = {value->kind == SEAM_VALUE_TEXT ? "a" : "", 1};
    if (value->bytes.size == 0)
        return;
    shorten(at, seam_value_string(arena, value->kind, plain));
    /* Runs of bytes go, then turn plain; long strings only in large runs. */
    const size_t size = site_of(at)->value->bytes.size;
    const size_t finest = size <= SHORT_STRING ? 1 : size / 6;
    for (size_t run = size / 2; run >= finest && run > 0; run /= 2) {
        for (size_t from = 0; from + run <= (value = site_of(at)->value)->bytes.size; from += run) {
            char *filler = memset(seam_arena_alloc(arena, run, 1), plain.data[0], run);
            if (from > 0 &&
                try_value(at, seam_value_patch(arena, value, from, run, (seam_bytes){0})))
                from -= run;
            else
                try_value(at, seam_value_patch(arena, value, from, run, (seam_bytes){filler, run}));
        }
    }
}

static bool try_without_producer(cursor *at, const seam_value *value)
{
    seam_shrinker *shrinker = at->shrinker;
    const uint32_t label = site_of(at)->value->reference->label;
    const size_t producer = seam_conversation_find(&shrinker->best, label);
    if (producer >= at->place || !seam_site_takes(site_of(at), value))
        return false;
    const seam_conversation spelled =
        seam_conversation_replace(shrinker->arena, shrinker->best, at->place,
                                  seam_sites_set(shrinker->arena, &at->sites, at->index, value));
    if (seam_conversation_labels_in_use(shrinker->arena, &spelled)[label] ||
        !seam_shrinker_try(shrinker, seam_conversation_drop_range(shrinker->arena, spelled,
                                                                  producer, producer + 1)))
        return false;
    at->place--;
    refresh(at);
    return true;
}

/* A reference reads better, and lasts longer, than its value. But if that is the same in every run,
 * its producer may not be needed. */
static bool try_as_sent(cursor *at)
{
    const seam_conversation *sent = &at->shrinker->replayer->as_sent;
    const uint64_t key = seam_site_key(site_of(at));
    for (size_t i = 0; i < sent->count; i++) {
        const seam_sites sites = seam_sites_of(at->shrinker->arena, &sent->steps[i], ITEMS_VISITED);
        for (const seam_site *site = sites.items; site != SEAM_END(sites.items, sites.count);
             site++)
            if (site->value && seam_site_key(site) == key &&
                (site->value->kind == SEAM_VALUE_INTEGER || seam_value_is_string(site->value)) &&
                try_without_producer(at, site->value))
                return true;
    }
    return false;
}

static void simplify_reference(cursor *at)
{
    seam_reference path = *site_of(at)->value->reference;
    if (site_of(at)->shape->kind != SEAM_SHAPE_HANDLE &&
        site_of(at)->shape->kind != SEAM_SHAPE_RECORD) {
        seam_arena *arena = at->shrinker->arena;
        const bool is_integer = site_of(at)->shape->kind == SEAM_SHAPE_INTEGER;
        if (try_value(at, seam_shape_plain(arena, site_of(at)->shape)) ||
            try_value(at, is_integer ? seam_value_integer(arena, 1)
                                     : seam_value_text(arena, seam_bytes_of("a"))))
            return;
    }
    const seam_shape *shape = site_of(at)->shape;
    for (size_t i = 1; i < SEAM_MIN(shape->example_count, (size_t)EXAMPLES_TRIED); i++)
        if (try_value(at, shape->examples[i]))
            return;
    if (try_as_sent(at))
        return;
    path.operation = 0;
    path.operand = 0;
    try_value(at, seam_value_reference(at->shrinker->arena, path));
}

static bool simplify_leaf(cursor *at)
{
    const seam_site *site = site_of(at);
    const seam_value *value = site->value;
    seam_arena *arena = at->shrinker->arena;
    const bool strays = !seam_shape_match_strictly(site->shape, value);
    if ((strays || site->matched->kind == SEAM_SHAPE_ENUM || value->kind == SEAM_VALUE_NUMBER ||
         value->kind == SEAM_VALUE_BOOL) &&
        try_value(at, seam_shape_plain(arena, site->shape)))
        return false;
    if (value->kind == SEAM_VALUE_INTEGER)
        simplify_integer(at);
    else if (seam_value_is_string(value))
        simplify_string(at);
    else if (value->kind == SEAM_VALUE_REFERENCE)
        simplify_reference(at);
    else if (value->kind == SEAM_VALUE_NUMBER)
        try_value(at, seam_value_integer(arena, 1));
    else if (value->kind == SEAM_VALUE_LIST && value->times > 1)
        lower(at, 1, value->times, attempt_repeats);
    return false;
}

void seam_shrink_values(seam_shrinker *shrinker)
{
    each_site(shrinker, simplify_leaf);
}

/* Every `old` in the conversation replaced by `new`. Returns how many there were. */
static size_t replace_all(seam_arena *arena, seam_conversation *conversation, const seam_value *old,
                          const seam_value *new)
{
    size_t count = 0;
    for (size_t place = 0; place < conversation->count; place++) {
        seam_sites sites = seam_sites_of(arena, &conversation->steps[place], ITEMS_VISITED);
        for (size_t i = 0; i < sites.count; i++) {
            if (!sites.items[i].value || !seam_value_equal(sites.items[i].value, old) ||
                !seam_site_takes(&sites.items[i], new))
                continue;
            const seam_step step = seam_sites_set(arena, &sites, i, new);
            *conversation = seam_conversation_replace(arena, *conversation, place, step);
            sites = seam_sites_of(arena, &step, ITEMS_VISITED);
            count++;
        }
    }
    return count;
}

static bool simplify_together(cursor *at)
{
    seam_shrinker *shrinker = at->shrinker;
    seam_arena *arena = shrinker->arena;
    const seam_value *old = site_of(at)->value;
    const bool is_integer = old->kind == SEAM_VALUE_INTEGER;
    if (is_integer ? old->integer == 0 : !seam_value_is_string(old) || seam_value_length(old) == 0)
        return false;
    for (size_t level = 0; level < 2; level++) {
        const seam_value *new = is_integer
                                    ? seam_value_integer(arena, (seam_int)level)
                                    : seam_value_string(arena, old->kind, (seam_bytes){"a", level});
        seam_conversation candidate = shrinker->best;
        if (seam_value_equal(old, new) || replace_all(arena, &candidate, old, new) < 2)
            break;
        if (seam_shrinker_try(shrinker, candidate)) {
            refresh(at);
            break;
        }
    }
    return false;
}

/* A name or amount that two steps must agree on can only change in both at once. */
void seam_shrink_equal_values(seam_shrinker *shrinker)
{
    if (shrinker->best.count <= MOST_STEPS_PAIRED)
        each_site(shrinker, simplify_together);
}

/* The sum of the integers in the step's arguments, repeats included. */
static seam_int amount_of(seam_arena *arena, const seam_step *step)
{
    const seam_sites sites = seam_sites_of(arena, step, ITEMS_VISITED);
    seam_int sum = 0;
    for (size_t i = 0; i < sites.count; i++)
        if (sites.items[i].value && sites.items[i].value->kind == SEAM_VALUE_INTEGER)
            sum += sites.items[i].value->integer * step->times;
    return sum;
}

/* Tries the conversation without step `giver`, its amount added to an integer of step `taker`. */
static bool try_moving_amount(seam_shrinker *shrinker, size_t giver, size_t taker)
{
    seam_arena *arena = shrinker->arena;
    const seam_conversation best = shrinker->best;
    const seam_int amount = amount_of(arena, &best.steps[giver]);
    const seam_sites sites = seam_sites_of(arena, &best.steps[taker], ITEMS_VISITED);
    for (size_t i = 0; amount != 0 && i < sites.count; i++) {
        const seam_site *site = &sites.items[i];
        if (site->shape->kind != SEAM_SHAPE_INTEGER || (site->field && site->field->off_schema) ||
            (site->value && site->value->kind != SEAM_VALUE_INTEGER))
            continue;
        const seam_int own = site->value ? site->value->integer : 0;
        const seam_value *sum = seam_value_integer(arena, SEAM_MIN(own + amount, site->shape->max));
        if (seam_site_takes(site, sum) &&
            seam_shrinker_try(shrinker,
                              seam_conversation_drop_range(
                                  arena,
                                  seam_conversation_replace(arena, best, taker,
                                                            seam_sites_set(arena, &sites, i, sum)),
                                  giver, giver + 1)))
            return true;
    }
    return false;
}

/* Two deposits may do as one, and so may an opening balance and a deposit. */
void seam_shrink_merge_amounts(seam_shrinker *shrinker)
{
    for (size_t giver = shrinker->best.count;
         giver-- > 0 && shrinker->best.count <= MOST_STEPS_PAIRED;) {
        const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &shrinker->best);
        bool done = in_use[shrinker->best.steps[giver].label];
        for (size_t taker = 0; !done && taker < shrinker->best.count; taker++)
            done = taker != giver && try_moving_amount(shrinker, giver, taker);
    }
}
