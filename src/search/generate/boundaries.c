#include "search/generate/boundaries.h"

#include "base/text.h"
#include "model/expand.h"
#include "model/format.h"
#include "model/judge.h"

/* Generated values stay under this weight, so that whole messages stay under 2 MiB. */
enum {
    HEAVIEST = (1 << 20) + 4096,
    LONGEST_RECURSION_PATH = 3,
    HEAVIEST_NEAR_MISS = 4096,
    WORDS_IN_BRIEF = 8,
    MOST_WORDS = 200
};

/* Each stands for itself, one less, and its negative. */
static const unsigned power_edges[] = {7, 8, 15, 16, 31, 32, 53, 63, 64};
static const seam_int round_numbers[] = {0, 1, -1, 2, 3, 10, 100, 101, 1000, 1000001};

/* Each stands for itself and its two neighbours. */
static const uint32_t length_edges[] = {1, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 65536};

/* Paths name nothing that exists, and hosts are reserved names. */
static const seam_bytes odd_texts[] = {
    SEAM_LITERAL(" "),
    SEAM_LITERAL("0"),
    SEAM_LITERAL("-1"),
    SEAM_LITERAL("1.5e9"),
    SEAM_LITERAL("18446744073709551616"),
    SEAM_LITERAL("null"),
    SEAM_LITERAL("__proto__"),
    SEAM_LITERAL("A"),
    SEAM_LITERAL("a b"),
    SEAM_LITERAL("a\0b"),
    SEAM_LITERAL("a\r\n"),
    SEAM_LITERAL("%s%s%s%s%n"),
    SEAM_LITERAL("%"),
    SEAM_LITERAL("\\"),
    SEAM_LITERAL("\"'"),
    SEAM_LITERAL("{[(*"),
    SEAM_LITERAL("a=b,c:d;"),
    SEAM_LITERAL("constructor"),
    SEAM_LITERAL("../seam-none"),
    SEAM_LITERAL("/seam-none/a/"),
    SEAM_LITERAL("a@example.invalid"),
    SEAM_LITERAL("http://example.invalid/a"),
    SEAM_LITERAL("\xc3\xa9"),
    SEAM_LITERAL("\xf0\x9f\x98\x80"),
    SEAM_LITERAL("\xff"),
    SEAM_LITERAL("a\xe2\x82"),
};

static const char *const finite_reals[] = {"0",     "1",      "-1",           "0.5",
                                           "-0.0",  "1e-45",  "3.5e38",       "5e-324",
                                           "1e308", "-1e308", "4294967296.0", "1e19"};
static const char *const binary_reals[] = {"nan", "inf", "-inf"};
static const char *const decimal_reals[] = {"1e400", "1e-400", "1.0"};

static const char *special_real(const seam_shape *shape, size_t index)
{
    if (index < SEAM_COUNT(finite_reals))
        return finite_reals[index];
    const size_t beyond = index - SEAM_COUNT(finite_reals);
    return shape->bits ? binary_reals[beyond] : decimal_reals[beyond];
}

enum { REAL_COUNT = SEAM_COUNT(finite_reals) + SEAM_COUNT(binary_reals) };

static const seam_value *real_value(seam_arena *arena, const char *spelling)
{
    if (!strpbrk(spelling, ".en"))
        return seam_value_integer(arena, spelling[0] == '-' ? -1 : spelling[0] - '0');
    return seam_value_string(arena, SEAM_VALUE_NUMBER, seam_bytes_of(spelling));
}

const seam_value *seam_boundary_real(seam_arena *arena, seam_rng *rng, const seam_shape *shape)
{
    return real_value(arena, special_real(shape, seam_rng_below(rng, REAL_COUNT)));
}

seam_int seam_boundary_integer(seam_rng *rng, const seam_shape *shape)
{
    const seam_int nudge = (seam_int)seam_rng_below(rng, 3) - 1;
    switch (seam_rng_below(rng, 6)) {
    case 0:
        return shape->min + nudge;
    case 1:
        return shape->max + nudge;
    case 2:
        return SEAM_PICK(rng, round_numbers);
    case 3:
        return shape->max / (seam_int)(2 + seam_rng_below(rng, 3)) + 1;
    case 4:
        return ((seam_int)1 << seam_rng_below(rng, shape->bits ? shape->bits : 64)) + nudge;
    default:
        return ((seam_int)1 << SEAM_PICK(rng, power_edges)) * (seam_rng_one_in(rng, 4) ? -1 : 1) +
               nudge;
    }
}

uint32_t seam_boundary_length(seam_rng *rng, const seam_shape *shape)
{
    /* The longer the rarer, since long values are slow. */
    const size_t edge = seam_rng_below(rng, 1 + seam_rng_below(rng, SEAM_COUNT(length_edges) + 3));
    seam_int length = length_edges[SEAM_MIN(edge, SEAM_COUNT(length_edges) - 2)];
    if (seam_rng_one_in(rng, 3) && (shape->min > 0 || shape->max < HEAVIEST))
        length = shape->max < HEAVIEST && seam_rng_one_in(rng, 2) ? shape->max : shape->min;
    length += (seam_int)seam_rng_below(rng, 3) - 1;
    return (uint32_t)SEAM_MAX(length, 0);
}

seam_bytes seam_boundary_text(seam_rng *rng)
{
    return SEAM_PICK(rng, odd_texts);
}

static size_t characters_in(const seam_value *value)
{
    size_t count = 0;
    for (size_t i = 0; i < value->bytes.size; i++)
        count += ((uint8_t)value->bytes.data[i] & 0xc0) != 0x80;
    return count * value->times;
}

bool seam_draft_allows(const seam_draft *draft, const seam_shape *shape, const seam_value *value)
{
    if (value->weight > HEAVIEST || !seam_value_within_limits(value))
        return false;
    if (!draft->constraints.valid_only)
        return seam_shape_match(shape, value) != NULL;
    const seam_shape *matched = seam_shape_match_strictly(shape, value);
    if (!matched || matched->kind == SEAM_SHAPE_ENUM ||
        (!seam_value_is_string(value) && value->kind != SEAM_VALUE_LIST))
        return matched != NULL;
    const bool is_text = matched->kind == SEAM_SHAPE_TEXT;
    const seam_int length = is_text ? characters_in(value) : seam_value_length(value);
    return length >= matched->min && length <= matched->max && !matched->format &&
           (!is_text || seam_utf8_valid(value->bytes));
}

static const seam_value *without_references(seam_arena *arena, const seam_shape *shape,
                                            const seam_value *value)
{
    if (value->kind == SEAM_VALUE_REFERENCE)
        return seam_shape_plain(arena, shape);
    const seam_shape *matched = seam_value_refers(value) ? seam_shape_match(shape, value) : NULL;
    for (size_t i = 0; matched && i < value->count; i++)
        value = seam_value_with_item(
            arena, value, i,
            without_references(arena, seam_shape_of_item(matched, value, i), value->items[i]));
    return value;
}

bool seam_may_be_valid(seam_arena *arena, const seam_shape *shape, const seam_value *value)
{
    value = without_references(arena, shape, value);
    if (seam_value_refers(value) || !seam_value_within_limits(value) ||
        !seam_shape_fits(shape, value, &(seam_error){""}))
        return false;
    value = seam_expand(&(seam_expander){.arena = arena}, shape, value);
    return value && seam_judge(arena, shape, value).validity == SEAM_VALID;
}

typedef struct {
    seam_draft *draft;
    const seam_shape *slot;
    const seam_method *method;
    seam_bytes name;
    bool brief; /* only the extremes */
    seam_values found;
} gatherer;

static void offer(gatherer *g, const seam_value *value)
{
    seam_error ignored;
    if (!value || !seam_draft_allows(g->draft, g->slot, value) ||
        !seam_shape_fits(g->slot, value, &ignored))
        return;
    for (size_t i = 0; i < g->found.count; i++)
        if (seam_value_equal(g->found.items[i], value))
            return;
    SEAM_PUSH(g->draft->arena, g->found.items, g->found.count, value);
}

static void offer_integer(gatherer *g, seam_int integer)
{
    offer(g, seam_value_integer(g->draft->arena, integer));
}

static void offer_integers(gatherer *g, const seam_shape *shape)
{
    const seam_int extremes[] = {0, 1, -1, shape->min, shape->max, shape->min - 1, shape->max + 1};
    for (size_t i = 0; i < SEAM_COUNT(extremes); i++)
        offer_integer(g, extremes[i]);
    offer(g, real_value(g->draft->arena, "0.5"));
    if (g->brief)
        return;
    offer(g, real_value(g->draft->arena, "1.0"));
    offer(g, seam_value_text(g->draft->arena, seam_bytes_of("1")));
    offer_integer(g, shape->min + 1);
    offer_integer(g, shape->max - 1);
    for (size_t i = 0; i < SEAM_COUNT(round_numbers); i++)
        offer_integer(g, round_numbers[i]);
    for (size_t i = 0; i < SEAM_COUNT(power_edges); i++) {
        const seam_int edge = (seam_int)1 << power_edges[i];
        offer_integer(g, edge - 1);
        offer_integer(g, edge);
        offer_integer(g, -edge);
    }
}

static void offer_repeat(gatherer *g, const seam_value *unit, seam_int times)
{
    if (times > 0 && times <= HEAVIEST)
        offer(g, seam_value_repeat(g->draft->arena, unit, (uint32_t)times));
}

static void offer_stated_lengths(gatherer *g, const seam_shape *shape, const seam_value *unit)
{
    for (int nudge = -1; nudge <= 1; nudge++) {
        offer_repeat(g, unit, shape->min + nudge);
        offer_repeat(g, unit, shape->max + nudge);
    }
}

static void offer_lengths(gatherer *g, const seam_shape *shape, const seam_value *unit)
{
    offer_stated_lengths(g, shape, unit);
    offer_repeat(g, unit, unit->kind == SEAM_VALUE_LIST ? 65 : 257);
    for (size_t i = 0; i < SEAM_COUNT(length_edges) && !g->brief; i++)
        for (int nudge = -1; nudge <= 1; nudge++)
            offer_repeat(g, unit, (seam_int)length_edges[i] + nudge);
}

seam_values seam_near_misses(seam_arena *arena, const seam_value *payload)
{
    const seam_format *format = payload->format;
    seam_expander expander = {.arena = arena};
    const seam_value *content = payload->items[0];
    if (seam_value_refers(content) || content->weight > HEAVIEST_NEAR_MISS ||
        !(content = seam_expand(&expander, format->shape, content)))
        return (seam_values){0};
    return format->near_misses(format, arena, content);
}

const seam_value *seam_string_for(seam_arena *arena, const seam_shape *shape,
                                  const seam_value *value)
{
    if (value->kind != SEAM_VALUE_BYTES || shape->kind != SEAM_SHAPE_TEXT)
        return value;
    return seam_value_repeat(arena, seam_value_text(arena, value->bytes), value->times);
}

const seam_value *seam_wide_text(seam_arena *arena, uint32_t length)
{
    return seam_value_repeat(arena, seam_value_text(arena, seam_bytes_of("\xf0\x9f\x98\x80")),
                             length);
}

static void offer_strings(gatherer *g, const seam_shape *shape)
{
    seam_arena *arena = g->draft->arena;
    const bool is_text = shape->kind == SEAM_SHAPE_TEXT;
    const seam_value_kind kind = is_text ? SEAM_VALUE_TEXT : SEAM_VALUE_BYTES;
    const seam_value *unit = seam_value_string(arena, kind, (seam_bytes){is_text ? "a" : "", 1});
    const seam_value *wide =
        seam_value_string(arena, kind, seam_bytes_of(is_text ? "\xe2\x82\xac" : "\xff"));
    offer(g, seam_value_string(arena, kind, seam_bytes_of("")));
    offer(g, wide);
    offer_lengths(g, shape, unit);
    /* A limit counted in characters, and a buffer counted in bytes. */
    offer_repeat(g, wide, shape->max);
    /* Splitting at each space leaves empty words. */
    if (is_text)
        offer(g, seam_value_text(arena, seam_bytes_of(" a  a ")));
    if (g->brief)
        return;
    for (size_t i = 0; is_text && i < SEAM_COUNT(odd_texts); i++)
        offer(g, seam_value_text(arena, odd_texts[i]));
    offer_repeat(g, unit, 1 << 20);
    offer_stated_lengths(g, shape, wide);
    for (size_t i = 0; length_edges[i] <= 256; i++)
        offer_repeat(g, wide, length_edges[i]);
    /* With no final NUL, where the wire has such a thing. */
    offer(g, seam_value_string(arena, SEAM_VALUE_BYTES, seam_bytes_of("a")));
}

static const seam_value *list_of(seam_arena *arena, const seam_value *first,
                                 const seam_value *second)
{
    const seam_value **items = seam_arena_alloc(arena, 2, sizeof *items);
    items[0] = first;
    items[1] = second;
    return seam_value_list(arena, items, second ? 2 : 1);
}

/* The value with every integer in it at its shape's largest, divided by `share`. */
static const seam_value *swollen(seam_arena *arena, const seam_shape *shape,
                                 const seam_value *value, int share)
{
    const seam_shape *matched = seam_shape_match(shape, value);
    if (matched && matched->kind == SEAM_SHAPE_INTEGER && value->kind == SEAM_VALUE_INTEGER)
        return seam_value_integer(arena, share == 1 ? matched->max : matched->max / share + 1);
    for (size_t i = 0; matched && value->kind == SEAM_VALUE_RECORD && i < value->count; i++)
        value = seam_value_with_item(
            arena, value, i,
            swollen(arena, seam_shape_of_item(matched, value, i), value->items[i], share));
    return value;
}

static void offer_lists(gatherer *g, const seam_shape *shape)
{
    seam_arena *arena = g->draft->arena;
    const seam_value *item = seam_draft_value(g->draft, shape->element, g->method, g->name);
    const seam_value *half = swollen(arena, shape->element, item, 2);
    offer(g, seam_value_list(arena, NULL, 0));
    offer(g, list_of(arena, item, item));
    offer(g, list_of(arena, item, seam_shape_plain(arena, shape->element)));
    offer(g, list_of(arena, half, half));
    offer(g, list_of(arena, swollen(arena, shape->element, item, 1), item));
    offer(g, list_of(arena, item, swollen(arena, shape->element, item, 1)));
    offer_lengths(g, shape, list_of(arena, item, NULL));
}

/* Each reference to a schema has a shape of its own, but their fields share theirs. */
static bool is_alike(const seam_shape *a, const seam_shape *b)
{
    size_t alike = 0;
    for (size_t i = 0; a->option_count == b->option_count && i < a->option_count; i++)
        alike += a->options[i]->field_count > 0 ? is_alike(a->options[i], b->options[i])
                                                : a->options[i]->kind == b->options[i]->kind;
    size_t same = 0;
    while (a->fields && b->fields && same < SEAM_MIN(a->field_count, b->field_count) &&
           a->fields[same].shape == b->fields[same].shape &&
           seam_bytes_equal(a->fields[same].name, b->fields[same].name))
        same++;
    return a == b || (alike > 0 && alike == a->option_count) ||
           (same > 0 && same == SEAM_MAX(a->field_count, b->field_count));
}

/* A layer for a nest, if `goal` is within `left` moves of `shape`; else NULL. */
static const seam_value *layer_towards(seam_arena *arena, const seam_shape *shape,
                                       const seam_shape *goal, unsigned left)
{
    const bool is_list = shape->kind == SEAM_SHAPE_LIST;
    const size_t ways = is_list ? 1 : shape->field_count + shape->option_count;
    for (size_t i = 0; i < ways && left > 0; i++) {
        const seam_field *field = i < shape->field_count ? &shape->fields[i] : NULL;
        const seam_shape *part = field     ? field->shape
                                 : is_list ? shape->element
                                           : shape->options[i];
        if (field && field->off_schema)
            continue;
        const bool arrived = is_alike(part, goal);
        const seam_value *inner = arrived && !shape->options ? seam_value_hole() : NULL;
        if (!inner && (part != part->wire || part == goal))
            inner = layer_towards(arena, part, goal, left - 1);
        if (inner && field)
            return seam_value_with_field(arena, seam_shape_plain(arena, shape), field->name, inner);
        if (inner && is_list)
            return seam_value_insert(arena, seam_value_list(arena, NULL, 0), 0, (seam_bytes){0},
                                     inner);
        if (inner)
            return inner;
    }
    return NULL;
}

const seam_value *seam_nest_layer(seam_arena *arena, const seam_shape *part,
                                  const seam_shape *shape)
{
    return layer_towards(arena, part, shape, LONGEST_RECURSION_PATH);
}

static void offer_nests(gatherer *g, const seam_shape *shape)
{
    /* Libraries stop at 64 levels of pointers or so, and programs at round numbers. */
    static const uint32_t depths[] = {2, 8, 9, 16, 17, 28, 33, 60, 65, 129, 513, 1025};
    seam_arena *arena = g->draft->arena;
    const seam_value *layer = seam_nest_layer(arena, shape, shape);
    for (size_t i = 0; layer && i < SEAM_COUNT(depths); i++)
        offer(g, seam_value_nest(arena, depths[i], layer, seam_shape_plain(arena, shape)));
}

static void offer_dictionary(gatherer *g, const seam_shape *shape)
{
    const seam_dictionary *dictionary = g->draft->dictionary;
    const size_t most = g->brief ? WORDS_IN_BRIEF : MOST_WORDS;
    const bool is_text = shape->kind == SEAM_SHAPE_TEXT;
    for (size_t i = 0; (is_text || shape->kind == SEAM_SHAPE_BYTES) &&
                       i < SEAM_MIN(dictionary->given_words, most);
         i++)
        offer(g, seam_value_string(g->draft->arena, is_text ? SEAM_VALUE_TEXT : SEAM_VALUE_BYTES,
                                   dictionary->words[i]));
    for (size_t i = 0;
         shape->kind == SEAM_SHAPE_INTEGER && i < SEAM_MIN(dictionary->given_numbers, most); i++)
        offer_integer(g, shape->min < 0 ? (seam_int)(int64_t)dictionary->numbers[i]
                                        : (seam_int)dictionary->numbers[i]);
}

static void offer_for(gatherer *g, const seam_shape *shape)
{
    seam_arena *arena = g->draft->arena;
    for (size_t i = 0; i < shape->example_count; i++)
        offer(g, shape->examples[i]);
    offer_dictionary(g, shape);
    for (size_t i = 0; i < shape->offenders.count && !g->draft->constraints.valid_only; i++)
        offer(g, shape->offenders.items[i]);
    switch (shape->kind) {
    case SEAM_SHAPE_BOOL:
        offer(g, seam_value_bool(false));
        offer(g, seam_value_bool(true));
        break;
    case SEAM_SHAPE_INTEGER:
        offer_integers(g, shape);
        break;
    case SEAM_SHAPE_REAL:
        for (size_t i = 0; i < REAL_COUNT; i++)
            offer(g, real_value(arena, special_real(shape, i)));
        break;
    case SEAM_SHAPE_TEXT:
    case SEAM_SHAPE_BYTES:
        offer_strings(g, shape);
        break;
    case SEAM_SHAPE_ENUM:
        offer_integer(g, (seam_int)shape->example_count);
        offer_integer(g, (seam_int)shape->example_count + 1);
        offer_integer(g, UINT16_MAX);
        for (size_t i = 0; i < shape->bounds.count; i++)
            offer(g, shape->bounds.items[i]);
        break;
    case SEAM_SHAPE_LIST:
        offer_lists(g, shape);
        break;
    case SEAM_SHAPE_RECORD:
        offer(g, seam_value_empty_record());
        offer(g, swollen(arena, shape, seam_draft_value(g->draft, shape, g->method, g->name), 1));
        break;
    case SEAM_SHAPE_HANDLE:
        offer(g, seam_value_object(arena, SEAM_VALUE_HOSTED,
                                   seam_conversation_last_hosted(&g->draft->conversation) + 1));
        break;
    case SEAM_SHAPE_VOID:
    case SEAM_SHAPE_CHOICE:
        break;
    }
}

static void offer_each_option(gatherer *g, const seam_shape *choice)
{
    for (size_t i = 0; i < choice->option_count; i++)
        offer(g, seam_draft_value(g->draft, choice->options[i], g->method, g->name));
}

seam_values seam_extremes(seam_draft *draft, const seam_shape *shape, const seam_method *method,
                          seam_bytes name)
{
    gatherer g = {.draft = draft, .slot = shape, .method = method, .name = name, .brief = true};
    offer_for(&g, shape);
    offer_each_option(&g, shape);
    offer(&g, seam_value_null());
    /* Where a schema is enforced at run time, the wrong kind is as basic a case as a limit. */
    if (shape->oracle && !draft->constraints.valid_only) {
        offer(&g, shape->kind == SEAM_SHAPE_LIST ? seam_value_empty_record()
                                                 : seam_value_list(draft->arena, NULL, 0));
        offer(&g, shape->kind == SEAM_SHAPE_TEXT
                      ? seam_value_integer(draft->arena, 1)
                      : seam_value_text(draft->arena, seam_bytes_of("a")));
    }
    return g.found;
}

seam_values seam_boundaries(seam_draft *draft, const seam_shape *shape, const seam_method *method,
                            seam_bytes name)
{
    gatherer g = {.draft = draft, .slot = shape, .method = method, .name = name};
    offer_for(&g, shape);
    offer(&g, seam_value_null());
    offer_each_option(&g, shape);
    for (size_t i = 0; i < shape->option_count && shape != shape->wire; i++)
        offer_for(&g, shape->options[i]);
    offer_nests(&g, shape);
    if (shape->wire && !draft->constraints.valid_only)
        offer_each_option(&g, shape->wire);
    return g.found;
}
