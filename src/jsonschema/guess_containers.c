/* Arrays and objects to try, built from valid parts. */
#include "jsonschema/sample.h"

enum { TRIES_FOR_A_NEW_ONE = 40, MOST_PARTS = SEAM_HEAVIEST_SAMPLE / 16 };

/* A sample whose hash is not yet in `seen`, or NULL. */
static const seam_value *sample_anew(seam_sampler *s, seam_rules *rules, seam_map *seen)
{
    const unsigned liberty = s->liberty;
    const seam_value *value = seam_sample(s, rules);
    for (size_t i = 0; value && seam_map_find(seen, seam_value_hash(value, 0)); i++) {
        s->liberty = 2 + (unsigned)i % 3;
        value = i < TRIES_FOR_A_NEW_ONE && s->steps > 0 ? seam_sample(s, rules) : NULL;
    }
    s->liberty = liberty;
    if (value)
        seam_map_put(seen, seam_value_hash(value, 0));
    return value;
}

/* What `contains` asks of the item that is so far from the end. */
static seam_rules *wanted_by_contains(const seam_blend *blend, size_t from_end)
{
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_rules *part = blend->parts.items[i];
        const size_t wanted = part->contains ? seam_limit(part->min_contains, 1) : 0;
        if (from_end < wanted)
            return part->contains;
        from_end -= wanted;
    }
    return NULL;
}

const seam_value *seam_guess_array(seam_sampler *s, const seam_blend *blend)
{
    bool unique = false;
    size_t least = 0;
    for (size_t i = 0; i < blend->parts.count; i++)
        unique |= blend->parts.items[i]->unique;
    while (least <= MOST_PARTS && wanted_by_contains(blend, least))
        least++;
    least = SEAM_MAX(least, blend->item_count.min);
    s->steps -= (int64_t)SEAM_MIN(least, MOST_PARTS);
    if (least > MOST_PARTS)
        return NULL;
    size_t count = least + seam_sample_below(s, 4);
    if (blend->tuple_size > least && seam_sample_below(s, 4) > 0)
        count = blend->tuple_size;
    count = SEAM_MIN(count, blend->item_count.max);
    seam_values items = {0};
    seam_map seen = {0};
    for (size_t i = 0; i == items.count && i < count && --s->steps > 0; i++) {
        seam_rules *rules = seam_rules_both(s->schemas, seam_blend_item(blend, i),
                                            wanted_by_contains(blend, count - 1 - i));
        seam_sample_keep(s, &items, unique ? sample_anew(s, rules, &seen) : seam_sample(s, rules));
    }
    seam_map_free(&seen);
    return items.count >= least ? seam_value_list(s->arena, items.items, items.count) : NULL;
}

typedef struct {
    seam_sampler *s;
    const seam_blend *blend;
    seam_values items;
    seam_bytes *names;
    seam_map seen; /* names */
} object_draft;

static bool has_field(const object_draft *d, seam_bytes name)
{
    return seam_map_find(&d->seen, seam_hash_bytes(name, 0));
}

static bool add_field(object_draft *d, seam_bytes name)
{
    if (has_field(d, name))
        return true;
    d->s->steps -= 4 + (int64_t)d->blend->parts.count;
    const seam_value *item = seam_sample(d->s, seam_blend_field(d->blend, name));
    if (!item)
        return false;
    size_t count = d->items.count;
    SEAM_PUSH(d->s->arena, d->names, count, name);
    seam_sample_keep(d->s, &d->items, item);
    seam_map_put(&d->seen, seam_hash_bytes(name, 0));
    return true;
}

static void add_dependent_fields(object_draft *d, const seam_rules *part)
{
    for (size_t i = 0; i < part->dependents.count && --d->s->steps > 0; i++) {
        const seam_clause *dependent = &part->dependents.items[i];
        if (!dependent->names || !has_field(d, dependent->name))
            continue;
        for (size_t k = 0; k < dependent->names->count; k++)
            add_field(d, dependent->names->items[k]->bytes);
    }
}

/* A name that no rule lists: from a pattern, from propertyNames, or else a short word. */
static seam_bytes make_up_name(object_draft *d, size_t attempt)
{
    seam_sampler *s = d->s;
    for (size_t i = 0; i < d->blend->parts.count; i++) {
        const seam_rules *part = d->blend->parts.items[i];
        const seam_clauses patterns = part->pattern_properties;
        if (patterns.count > 0 && attempt % 4 != 3)
            return seam_pattern_sample(
                s->arena, patterns.items[seam_rng_below(&s->rng, patterns.count)].pattern, &s->rng,
                attempt % 8, &s->steps);
        if (!part->property_names)
            continue;
        const unsigned liberty = s->liberty;
        s->liberty = 2;
        const seam_value *name =
            seam_sample(s, seam_rules_both(s->schemas, part->property_names,
                                           seam_rules_of_types(s->schemas, SEAM_TYPE_STRING)));
        s->liberty = liberty;
        if (name)
            return name->bytes;
    }
    return seam_bytes_of(attempt < 26 ? seam_arena_printf(s->arena, "%c", (int)('a' + attempt))
                                      : seam_arena_printf(s->arena, "a%zu", attempt));
}

const seam_value *seam_guess_object(seam_sampler *s, const seam_blend *blend, size_t least)
{
    object_draft d = {.s = s, .blend = blend};
    size_t count;
    const seam_blend_name *names = seam_blend_names(blend, &count);
    const size_t most = SEAM_MAX(blend->field_count.max, least);
    bool complete = least <= MOST_PARTS;
    s->steps -= 2 * (int64_t)count;
    for (size_t i = 0; complete && i < count; i++)
        complete = !names[i].required || add_field(&d, names[i].name);
    for (size_t i = 0; complete && i < count && d.items.count < most; i++)
        if (d.items.count < least || seam_sample_below(s, 2))
            add_field(&d, names[i].name);
    bool has_unlisted = count == 0;
    for (size_t i = 0; i < blend->parts.count; i++)
        has_unlisted |= blend->parts.items[i]->pattern_properties.count > 0;
    const size_t unlisted = has_unlisted ? seam_sample_below(s, 3) : 0;
    const size_t wanted = SEAM_MAX(least, d.items.count + unlisted);
    for (size_t i = 0; complete && d.items.count < SEAM_MIN(wanted, most) &&
                       i < 2 * wanted + TRIES_FOR_A_NEW_ONE && s->steps > 0;
         i++)
        add_field(&d, make_up_name(&d, i));
    for (size_t before = 0; complete && before < d.items.count;) {
        before = d.items.count;
        for (size_t i = 0; i < blend->parts.count; i++)
            add_dependent_fields(&d, blend->parts.items[i]);
    }
    seam_map_free(&d.seen);
    return complete ? seam_value_record(s->arena, d.names, d.items.items, d.items.count) : NULL;
}
