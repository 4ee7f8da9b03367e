#include "jsonschema/shapes.h"

#include "base/buffer.h"
#include "jsonschema/bounds.h"
#include "jsonschema/examples.h"
#include "model/expand.h"
#include "json/any.h"

/* For one schema. Merging can multiply shapes without end, and a search can be in vain. */
enum {
    MOST_SHAPES = 20000,
    MOST_OPTIONS = 512,
    MOST_STEPS = 8000000,
    MOST_STEPS_FOR_A_SHAPE = 1500000,
    FEWEST_STEPS_FOR_A_SHAPE = 1000,
    DEEPEST_UNFOLDING = 24,
    LARGEST_UNFOLDING = 2000,
};

typedef struct seam_judged_by_oracle {
    seam_oracle oracle; /* first, so that a pointer to it is one to all this */
    seam_shape shape;
    seam_json_schemas *schemas;
    seam_rules *rules;
    seam_rules *whole; /* the rules of the choice that it is an option of, or its own */
    seam_blend blend;  /* unless it is a choice */
    unsigned type;     /* likewise */
} judged_by_oracle;

typedef struct {
    judged_by_oracle **items;
    size_t count;
} list_with_oracle;

typedef struct {
    seam_json_schemas *schemas;
    seam_arena *arena;
    list_with_oracle queue;
    int64_t steps;
} builder;

static seam_verdict judge(const seam_oracle *oracle, seam_arena *arena, const seam_value *value)
{
    const judged_by_oracle *own = (const judged_by_oracle *)oracle;
    return seam_grade(own->schemas, own->rules, arena, value);
}

static judged_by_oracle *add_shape(builder *b, seam_rules *rules, seam_rules *whole)
{
    judged_by_oracle *own = SEAM_NEW(b->arena, judged_by_oracle);
    *own = (judged_by_oracle){
        .oracle = {judge}, .schemas = b->schemas, .rules = rules, .whole = whole};
    own->shape = (seam_shape){
        .kind = SEAM_SHAPE_CHOICE, .name = "JSON", .wire = seam_json_any(), .oracle = &own->oracle};
    SEAM_PUSH(b->arena, b->queue.items, b->queue.count, own);
    return own;
}

static const seam_shape *shape_for(builder *b, seam_rules *rules)
{
    if (!rules)
        rules = seam_rules_of_types(b->schemas, SEAM_TYPE_ANY);
    if (!rules->shaped)
        rules->shaped = add_shape(b, rules, rules);
    return &rules->shaped->shape;
}

static const seam_shape *element_for(builder *b, seam_rules *rules)
{
    return !rules || rules == seam_rules_of_types(b->schemas, SEAM_TYPE_ANY) ? seam_json_any()
                                                                             : shape_for(b, rules);
}

/* Whether the rules say something of that type which a shape cannot. */
static bool says_more(const seam_rules *rules, unsigned type)
{
    if (rules->negated || rules->condition || rules->dynamic_target)
        return true;
    switch (type) {
    case SEAM_TYPE_INTEGER:
        return rules->multiple_of;
    case SEAM_TYPE_NUMBER:
        return rules->multiple_of || rules->minimum || rules->maximum || rules->above ||
               rules->below;
    case SEAM_TYPE_STRING:
        return rules->pattern || rules->format;
    case SEAM_TYPE_ARRAY:
        return rules->prefix.count > 1 || (rules->prefix.count > 0 && rules->items) ||
               rules->unique || rules->contains || rules->unevaluated_items;
    case SEAM_TYPE_OBJECT:
        return rules->pattern_properties.count > 0 || rules->dependents.count > 0 ||
               rules->property_names || rules->min_properties || rules->max_properties ||
               rules->unevaluated_properties;
    default:
        return false;
    }
}

static void set_range(seam_shape *shape, const seam_blend *blend)
{
    const seam_int width = UINT64_MAX;
    shape->min = blend->lowest            ? blend->min
                 : blend->max < INT64_MIN ? blend->max - width
                                          : INT64_MIN;
    shape->max = blend->highest ? blend->max : blend->min > width ? blend->min + width : width;
    /* Bounds such as 1e308 are past what the search counts with. */
    if (shape->min < -width && shape->max >= INT64_MIN)
        shape->min = -width;
    if (shape->max > 2 * width && shape->min <= width)
        shape->max = 2 * width;
}

static void set_span(seam_shape *shape, seam_span span)
{
    shape->min = SEAM_MIN((seam_int)span.min, SEAM_UNLIMITED);
    shape->max = SEAM_MIN((seam_int)span.max, SEAM_UNLIMITED);
}

/* The items of a tuple are a choice of all that any position takes. */
static void fill_list(builder *b, seam_shape *shape, const seam_blend *blend)
{
    seam_rules_list kinds = {0};
    for (size_t i = 0; i <= blend->tuple_size; i++) {
        seam_rules *item = seam_blend_item(blend, i);
        if (item && (item->types != 0 || kinds.count == 0))
            SEAM_PUSH(b->arena, kinds.items, kinds.count, item);
    }
    set_span(shape, blend->item_count);
    shape->element = element_for(b, kinds.count ? seam_rules_either(b->schemas, kinds) : NULL);
}

static void fill_record(builder *b, seam_shape *shape, const seam_blend *blend)
{
    size_t count;
    const seam_blend_name *names = seam_blend_names(blend, &count);
    seam_field *fields = seam_arena_alloc(b->arena, count, sizeof *fields);
    for (size_t i = 0; i < count; i++) {
        seam_rules *rules = seam_blend_field(blend, names[i].name);
        if (rules && rules->types == 0 && !names[i].required)
            continue;
        fields[shape->field_count++] =
            (seam_field){.name = seam_arena_copy(b->arena, names[i].name),
                         .shape = shape_for(b, rules),
                         .initial = rules ? seam_rules_initial(rules) : NULL,
                         .description = rules ? rules->description : NULL,
                         .required = names[i].required};
    }
    shape->fields = fields;
    seam_rules *others = seam_blend_other_fields(blend);
    shape->element = others && others->types == 0 ? NULL : element_for(b, others);
}

static seam_shape_kind kind_of(const seam_blend *blend, unsigned type)
{
    static const seam_shape_kind kinds[] = {
        [SEAM_TYPE_NULL] = SEAM_SHAPE_VOID,       [SEAM_TYPE_BOOLEAN] = SEAM_SHAPE_BOOL,
        [SEAM_TYPE_INTEGER] = SEAM_SHAPE_INTEGER, [SEAM_TYPE_NUMBER] = SEAM_SHAPE_REAL,
        [SEAM_TYPE_STRING] = SEAM_SHAPE_TEXT,     [SEAM_TYPE_ARRAY] = SEAM_SHAPE_LIST,
        [SEAM_TYPE_OBJECT] = SEAM_SHAPE_RECORD,
    };
    return blend->choices ? SEAM_SHAPE_ENUM : kinds[type];
}

static void fill_single(builder *b, judged_by_oracle *own)
{
    seam_shape *shape = &own->shape;
    const seam_blend *blend = &own->blend;
    shape->kind = kind_of(blend, own->type);
    shape->name = blend->choices ? "enum" : seam_type_name(own->type);
    if (blend->name && (shape->kind == SEAM_SHAPE_RECORD || shape->kind == SEAM_SHAPE_ENUM))
        shape->name = blend->name;
    for (size_t i = 0; !blend->choices && i < blend->parts.count; i++)
        shape->narrow |= says_more(blend->parts.items[i], own->type);
    if (shape->kind == SEAM_SHAPE_INTEGER)
        set_range(shape, blend);
    else if (shape->kind == SEAM_SHAPE_TEXT)
        set_span(shape, blend->length);
    else if (shape->kind == SEAM_SHAPE_LIST)
        fill_list(b, shape, blend);
    else if (shape->kind == SEAM_SHAPE_RECORD)
        fill_record(b, shape, blend);
}

typedef struct {
    seam_blend blend;
    unsigned type;
    seam_rules *rules;
} option;

static seam_rules *rules_of_option(builder *b, seam_rules *whole, const seam_blend *blend,
                                   unsigned type)
{
    seam_rules *rules = NULL;
    for (size_t i = blend->branches.count; i-- > 0;)
        rules = seam_rules_both(b->schemas, rules, blend->branches.items[i]);
    rules = seam_rules_both(b->schemas, rules, whole);
    return blend->choices
               ? rules
               : seam_rules_both(b->schemas, rules, seam_rules_of_types(b->schemas, type));
}

static option *find_options(builder *b, seam_rules *whole, size_t *count)
{
    option *options = NULL;
    seam_route route = {0};
    *count = 0;
    for (size_t i = 0; i < MOST_OPTIONS && (i == 0 || seam_route_advance(&route)); i++) {
        const seam_blend blend = seam_blend_of(b->schemas, whole, &route);
        b->steps -= 16 * (int64_t)blend.parts.count;
        for (unsigned rest = blend.likely_types; rest; rest = blend.choices ? 0 : rest) {
            const unsigned type = seam_types_take(&rest);
            const option next = {blend, type, rules_of_option(b, whole, &blend, type)};
            size_t k = 0;
            while (k < *count && options[k].rules != next.rules)
                k++;
            if (k == *count)
                SEAM_PUSH(b->arena, options, *count, next);
        }
    }
    return options;
}

/* Whether a value made for one option of a oneOf might match another too. */
static bool may_overlap(const option *options, size_t count, size_t position)
{
    const seam_blend *blend = &options[position].blend;
    bool exclusive = false, shared = false;
    for (size_t i = 0; i < blend->parts.count; i++)
        exclusive |= blend->parts.items[i]->one_of.count > 1;
    for (size_t i = 0; exclusive && i < count; i++)
        shared |= i != position && !options[i].blend.choices &&
                  options[i].blend.types & options[position].type;
    return shared && !blend->choices;
}

static void fill(builder *b, judged_by_oracle *own)
{
    if (own->type) {
        fill_single(b, own);
        return;
    }
    if (b->queue.count > MOST_SHAPES || b->steps < 0) {
        own->shape.options = seam_json_any()->options;
        own->shape.option_count = seam_json_any()->option_count;
        own->shape.narrow = true;
        return;
    }
    size_t count;
    const option *options = find_options(b, own->rules, &count);
    const seam_shape **shapes = seam_arena_alloc(b->arena, count, sizeof *shapes);
    for (size_t i = 0; i < count; i++) {
        judged_by_oracle *single = count == 1 ? own : add_shape(b, options[i].rules, own->rules);
        single->blend = options[i].blend;
        single->type = options[i].type;
        single->shape.narrow = may_overlap(options, count, i);
        shapes[i] = &single->shape;
    }
    if (count == 1) {
        fill_single(b, own);
        return;
    }
    own->shape.options = shapes;
    own->shape.option_count = count;
}

static uint32_t plainness(const seam_shape *option)
{
    const seam_value *plain = ((const judged_by_oracle *)option->oracle)->rules->plain;
    if (!plain)
        return UINT32_MAX;
    return seam_value_has_items(plain) ? plain->weight : 0;
}

/* Scalars keep the schema's order. Then come containers, the smallest first. */
static void sort_options(builder *b, judged_by_oracle *own)
{
    const size_t count = own->shape.option_count;
    const seam_shape **sorted = seam_arena_alloc(b->arena, count, sizeof *sorted);
    seam_buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        const seam_shape *next = own->shape.options[i];
        size_t k = i;
        for (; k > 0 && plainness(sorted[k - 1]) > plainness(next); k--)
            sorted[k] = sorted[k - 1];
        sorted[k] = next;
        seam_buffer_printf(&name, "%s%s", i > 0 ? " or " : "", count <= 4 ? next->name : "");
    }
    own->shape.options = sorted;
    if (count > 0 && count <= 4)
        own->shape.name = seam_buffer_finish(&name, b->arena).data;
    seam_buffer_free(&name);
    if (count > 0 && !own->rules->plain)
        own->rules->plain = ((const judged_by_oracle *)sorted[0]->oracle)->rules->plain;
}

/* Whether `seam_shape_plain` would soon come to an end. */
static bool unfolds(const seam_shape *shape, unsigned depth, int *parts_left)
{
    if (shape->example_count > 0)
        return true;
    if (depth > DEEPEST_UNFOLDING || --*parts_left < 0)
        return false;
    if (shape->option_count > 0)
        return unfolds(shape->options[0], depth + 1, parts_left);
    if (shape->kind == SEAM_SHAPE_LIST && shape->min > 0)
        return unfolds(shape->element, depth + 1, parts_left);
    for (size_t i = 0; i < shape->field_count; i++)
        if (shape->fields[i].required && !unfolds(shape->fields[i].shape, depth + 1, parts_left))
            return false;
    return true;
}

static bool has_valid_plain(seam_sampler *s, const judged_by_oracle *own)
{
    if (!unfolds(&own->shape, 0, &(int){LARGEST_UNFOLDING}))
        return false;
    const seam_value *plain = seam_shape_plain(s->arena, &own->shape);
    if (plain->weight > SEAM_HEAVIEST_SAMPLE)
        return false;
    plain = seam_expand(&(seam_expander){.arena = s->arena}, &own->shape, plain);
    return plain && seam_sample_is_valid(s, own->rules, plain);
}

static void settle_plain(seam_sampler *s, judged_by_oracle *own)
{
    seam_shape *shape = &own->shape;
    if (shape->example_count > 0)
        return;
    if (own->rules->plain) {
        if (!has_valid_plain(s, own)) {
            shape->examples = &own->rules->plain;
            shape->example_count = 1;
        }
        return;
    }
    /* With no valid value to be had, making an invalid one must still come to an end. */
    if (shape->kind == SEAM_SHAPE_LIST || shape->kind == SEAM_SHAPE_TEXT)
        shape->min = 0;
    shape->max = SEAM_MAX(shape->min, shape->max);
    if (shape->kind == SEAM_SHAPE_RECORD && !unfolds(shape, 0, &(int){LARGEST_UNFOLDING}))
        for (size_t i = 0; i < shape->field_count; i++)
            ((seam_field *)shape->fields)[i].required = false;
}

static void seek_plain(seam_sampler *s, judged_by_oracle *own)
{
    seam_sample_plain(s, own->rules);
}

static void complete(seam_sampler *s, judged_by_oracle *own)
{
    if (own->type)
        seam_add_examples(s, &own->shape, own->rules, own->whole, &own->blend, own->type);
    settle_plain(s, own);
}

static void seek_bounds(seam_sampler *s, judged_by_oracle *own)
{
    if (own->type)
        seam_add_bounds(s, &own->shape, own->rules, &own->blend, own->type);
}

/* Parts come before what has them, cycles aside. */
static void for_each_shape(builder *b, void (*visit)(seam_sampler *s, judged_by_oracle *own))
{
    int64_t steps = MOST_STEPS;
    for (size_t i = b->queue.count; i-- > 0;) {
        const int64_t granted =
            SEAM_MAX(SEAM_MIN(steps, MOST_STEPS_FOR_A_SHAPE), FEWEST_STEPS_FOR_A_SHAPE);
        seam_sampler s = {b->schemas, b->arena, .steps = i == 0 ? MOST_STEPS_FOR_A_SHAPE : granted};
        visit(&s, b->queue.items[i]);
        steps -= granted - s.steps;
    }
}

const seam_shape *seam_shape_of_rules(seam_json_schemas *schemas, seam_rules *rules)
{
    builder b = {.schemas = schemas, .arena = schemas->arena, .steps = MOST_STEPS};
    const seam_shape *shape = shape_for(&b, rules);
    for (size_t i = 0; i < b.queue.count; i++)
        fill(&b, b.queue.items[i]);
    for_each_shape(&b, seek_plain);
    for (size_t i = 0; i < b.queue.count; i++)
        if (!b.queue.items[i]->type && !b.queue.items[i]->shape.narrow)
            sort_options(&b, b.queue.items[i]);
    for_each_shape(&b, complete);
    for_each_shape(&b, seek_bounds);
    return shape;
}
