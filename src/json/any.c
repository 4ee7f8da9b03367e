#include "json/any.h"

#define ANY (&seam_json_any_shape)
#define OPTION(option_kind, ...) \
    (&(const seam_shape){.kind = (option_kind), .wire = ANY, __VA_ARGS__})

/* Integers beyond 64 bits are numbers like any other. */
static const seam_shape *const options[] = {
    OPTION(SEAM_SHAPE_VOID, .name = "null"),
    OPTION(SEAM_SHAPE_BOOL, .name = "boolean"),
    OPTION(SEAM_SHAPE_INTEGER, .name = "integer", .min = INT64_MIN, .max = INT64_MAX, .bits = 64),
    OPTION(SEAM_SHAPE_REAL, .name = "number"),
    OPTION(SEAM_SHAPE_TEXT, .name = "string", .max = SEAM_UNLIMITED),
    OPTION(SEAM_SHAPE_LIST, .name = "array", .max = SEAM_UNLIMITED, .element = ANY),
    OPTION(SEAM_SHAPE_RECORD, .name = "object", .element = ANY),
};

const seam_shape seam_json_any_shape = {
    .kind = SEAM_SHAPE_CHOICE,
    .name = "JSON",
    .wire = ANY,
    .options = options,
    .option_count = SEAM_COUNT(options),
};

const seam_shape *seam_json_any(void)
{
    return ANY;
}
