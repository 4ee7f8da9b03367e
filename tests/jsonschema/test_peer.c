/* Labels on generated values, against Python's jsonschema. peer.py does the comparing. */
#include "fixture.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/rng.h"
#include "model/judge.h"
#include "os/tool.h"

#include <stdio.h>

#define PYTHON "/usr/bin/python3"

enum { FOR_AN_OWN_SCHEMA = 1500, FOR_A_SUITE_SCHEMA = 120 };

typedef struct {
    seam_rng rng;
    seam_values pool, parts; /* whole values, and values for any place in one */
    seam_bytes *names;
    size_t name_count;
    seam_buffer lines;
} generator;

static void add(seam_values *values, const seam_value *value)
{
    SEAM_PUSH(&arena, values->items, values->count, value);
}

static const seam_value *pick(generator *g, seam_values values)
{
    return values.items[seam_rng_below(&g->rng, values.count)];
}

static void add_carried(seam_values *values, const seam_shape *shape)
{
    add(values, plain_of(shape));
    for (size_t i = 0; i < shape->example_count; i++)
        add(values, shape->examples[i]);
    for (size_t i = 0; i < shape->offenders.count; i++)
        add(values, shape->offenders.items[i]);
}

static void add_parts(const seam_shape *shape, void *context)
{
    generator *g = context;
    add_carried(&g->parts, shape);
    for (size_t i = 0; i < shape->field_count; i++)
        SEAM_PUSH(&arena, g->names, g->name_count, shape->fields[i].name);
}

static const seam_value *mutate(generator *g, const seam_value *value)
{
    static const char *const letters[] = {"a", "Z",  "0",        "-",
                                          " ", "\n", "\xc3\xa9", "\xf0\x9f\x98\x80"};
    seam_rng *rng = &g->rng;
    if (seam_rng_one_in(rng, 8))
        return pick(g, g->parts);
    if (value->kind == SEAM_VALUE_INTEGER && !seam_rng_one_in(rng, 4))
        return seam_value_integer(&arena, value->integer + (seam_int)seam_rng_below(rng, 41) - 20);
    if (value->kind == SEAM_VALUE_INTEGER || value->kind == SEAM_VALUE_NUMBER)
        return seam_value_real(
            &arena, seam_value_to_double(value) / 2 + (double)seam_rng_below(rng, 9) / 8, 64);
    if (value->kind == SEAM_VALUE_TEXT)
        return seam_value_patch(&arena, value, seam_rng_one_in(rng, 2) ? 0 : value->bytes.size, 0,
                                seam_bytes_of(SEAM_PICK(rng, letters)));
    if (!seam_value_has_items(value))
        return pick(g, g->parts);
    const size_t at = seam_rng_below(rng, value->count);
    if (value->count > 0 && !seam_rng_one_in(rng, 3))
        return seam_value_with_item(&arena, value, at,
                                    seam_rng_one_in(rng, 4) ? NULL : mutate(g, value->items[at]));
    if (value->kind == SEAM_VALUE_LIST)
        return seam_value_insert(&arena, value, at, (seam_bytes){0}, pick(g, g->parts));
    const seam_bytes name = g->names[seam_rng_below(rng, g->name_count)];
    return seam_value_with_field(&arena, value, name, pick(g, g->parts));
}

static void start_pools(generator *g, const suite_group *group, const seam_shape *shape)
{
    const seam_value *stock = json("[null,true,0,1,2.5,'','a','5',[],{},9007199254740993]");
    *g = (generator){.rng = g->rng, .lines = g->lines};
    SEAM_PUSH(&arena, g->names, g->name_count, seam_bytes_of("other"));
    for (size_t i = 0; i < stock->count; i++)
        add(&g->parts, stock->items[i]);
    each_shape(shape, add_parts, g);
    add_carried(&g->pool, shape);
    for (size_t i = 0; i < shape->option_count; i++)
        add_carried(&g->pool, shape->options[i]);
    for (size_t i = 0; i < group->cases->count; i++)
        add(&g->pool, seam_value_get(group->cases->items[i], "data"));
}

/* A line for the schema, then one for each distinct value: [exact answer, verdict, value]. */
static void write_labels(generator *g, const suite_group *group, size_t wanted)
{
    const char *caveat;
    seam_error err;
    const seam_shape *shape = seam_json_schemas_shape(group->schemas, group->schema, &caveat, &err);
    seam_map seen = {0};
    start_pools(g, group, shape);
    seam_buffer_printf(&g->lines, "{\"draft\":%d,\"schema\":%s,\"cases\":%s}\n",
                       group->draft == SEAM_JSON_DRAFT_07 ? 7 : 2020, spelled(group->schema),
                       spelled(group->cases));
    const size_t given = g->pool.count;
    for (size_t i = 0; seen.count < wanted && i < 10 * wanted; i++) {
        const seam_value *value = i < given ? g->pool.items[i] : mutate(g, pick(g, g->pool));
        const seam_json_answer answer =
            seam_json_schemas_accepts(group->schemas, group->schema, value, false);
        if (answer == SEAM_JSON_UNSURE ||
            seam_map_put(&seen, seam_value_hash(value, 0))->number++ > 0)
            continue;
        if (answer == SEAM_JSON_YES || seam_rng_one_in(&g->rng, 4))
            add(&g->pool, value);
        seam_buffer_printf(&g->lines, "[%s,%d,%s]\n", answer == SEAM_JSON_YES ? "true" : "false",
                           seam_judge(&arena, shape, value).validity, spelled(value));
    }
    seam_map_free(&seen);
}

static void write_suite_labels(const suite_group *group, void *context)
{
    if (!strstr(group->file, "/format/"))
        write_labels(context, group, FOR_A_SUITE_SCHEMA);
}

static void need_the_peer(void)
{
    seam_tool_result result;
    seam_error err;
    if (!seam_tool_run(&arena, (const char *[]){PYTHON, "-c", "import jsonschema", NULL},
                       (seam_bytes){0}, &result, &err) ||
        !result.succeeded)
        skip();
}

static void compare(generator *g, const char *least)
{
    const char *script = TEST_SOURCE_DIR "/peer.py", *remotes = SEAM_DATA "/json-schema/remotes";
    seam_tool_result result;
    seam_error err;
    assert_true(seam_tool_run(&arena, (const char *[]){PYTHON, "-B", script, remotes, least, NULL},
                              seam_buffer_finish(&g->lines, &arena), &result, &err));
    printf("%s%s", result.out.data, result.diagnostics.data);
    assert_true(result.succeeded);
}

static void labels_for_hard_schemas_agree_with_python(void **state)
{
    (void)state;
    need_the_peer();
    generator g = {.rng = {1}};
    const seam_value *all = json_file(TEST_SOURCE_DIR "/schemas.json");
    for (size_t i = 0; i < all->count; i++) {
        const suite_group group = {.draft = SEAM_JSON_DRAFT_2020,
                                   .schemas =
                                       open_schemas(all->items[i], NULL, SEAM_JSON_DRAFT_2020),
                                   .schema = all->items[i],
                                   .cases = json("[]")};
        write_labels(&g, &group, FOR_AN_OWN_SCHEMA);
    }
    compare(&g, "35000");
}

static void labels_for_the_schemas_of_the_suite_agree_with_python(void **state)
{
    (void)state;
    need_the_peer();
    generator g = {.rng = {2}};
    each_suite_group(write_suite_labels, &g);
    compare(&g, "65000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(labels_for_hard_schemas_agree_with_python, close_all),
        cmocka_unit_test_teardown(labels_for_the_schemas_of_the_suite_agree_with_python, close_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
