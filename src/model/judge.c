#include "model/judge.h"

#include "base/text.h"

static seam_verdict unknown(const char *why)
{
    return (seam_verdict){SEAM_UNKNOWN, "", why};
}

static seam_verdict inside(seam_arena *arena, const seam_value *container, size_t position,
                           seam_verdict verdict)
{
    const seam_bytes name = container->names ? container->names[position] : seam_bytes_of("[]");
    const char *separator = *verdict.path == '\0' || *verdict.path == '[' ? "" : ".";
    verdict.path = seam_arena_printf(arena, "%.*s%s%.200s", (int)SEAM_MIN(name.size, 80U),
                                     name.data, separator, verdict.path);
    return verdict;
}

seam_verdict seam_judge(seam_arena *arena, const seam_shape *shape, const seam_value *value)
{
    const seam_shape *matched = seam_shape_match_strictly(shape, value);
    seam_verdict worst = {SEAM_VALID, NULL, NULL};
    if (!matched)
        return unknown("it is not of the schema's type");
    if (value->kind == SEAM_VALUE_TEXT && matched->kind == SEAM_SHAPE_TEXT &&
        !seam_utf8_valid(value->bytes))
        return unknown("the text is not UTF-8");
    for (size_t i = 0; seam_value_has_items(value) && i < value->count; i++) {
        if (i > 0 && !value->names && value->items[i] == value->items[i - 1])
            continue;
        const seam_field *field = value->names ? seam_shape_field(matched, value->names[i]) : NULL;
        const seam_verdict verdict =
            field && field->off_schema
                ? unknown("it bends the encoding")
                : seam_judge(arena, seam_shape_of_item(matched, value, i), value->items[i]);
        if (verdict.validity > worst.validity)
            worst = inside(arena, value, i, verdict);
    }
    return worst;
}
