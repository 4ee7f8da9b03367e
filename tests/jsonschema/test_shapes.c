#include "fixture.h"

#include "base/buffer.h"
#include "model/judge.h"
#include "json/any.h"

static const char *listed(const seam_value *const *items, size_t count)
{
    return spelled(seam_value_list(&arena, items, count));
}

static void assert_has(const seam_value *const *items, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (seam_value_equal(items[i], json(text)))
            return;
    fail_msg("%s is not in %s", text, listed(items, count));
}

static void integers_have_their_exact_range(void **state)
{
    (void)state;
    const seam_shape *shape =
        shape_of("{'type':'integer','exclusiveMinimum':-2,'maximum':1.05e1}", NULL);
    assert_true(shape->kind == SEAM_SHAPE_INTEGER && shape->min == -1 && shape->max == 10);
    assert_true(!shape->narrow && shape->bits == 0 && shape->wire == seam_json_any());
    shape = shape_of("{'type':'integer','format':'int32'}", NULL);
    assert_true(shape->min == INT64_MIN && shape->max == UINT64_MAX);
    assert_string_equal(listed(shape->examples, shape->example_count),
                        "[0,-2147483648,2147483647]");
}

static void all_of_merges_into_one_record(void **state)
{
    (void)state;
    const seam_shape *shape = shape_of(
        "{'allOf':[{'$ref':'#/$defs/Order'},{'required':['n'],'properties':{'n':{'maximum':9}}}],"
        "'$defs':{'Order':{'type':'object','additionalProperties':false,'properties':{"
        "'n':{'type':'integer','minimum':2},'note':{'type':'string','default':'x'}}}}}",
        NULL);
    assert_string_equal(shape->name, "Order");
    assert_true(shape->field_count == 2 && !shape->element && !shape->narrow);
    const seam_field *n = &shape->fields[0], *note = &shape->fields[1];
    assert_true(n->required && n->shape->min == 2 && n->shape->max == 9 && !note->required);
    assert_string_equal(spelled(note->initial), "\"x\"");
    assert_string_equal(spelled(plain_of(shape)), "{\"n\":2}");
    assert_has(shape->offenders.items, shape->offenders.count, "{'n':2,'extra':null}");
    assert_int_equal(seam_judge(&arena, n->shape, json("10")).validity, SEAM_INVALID);
    assert_ptr_equal(shape_of("{'type':'object'}", NULL)->element, seam_json_any());
}

static void nested_unions_become_one_flat_choice(void **state)
{
    (void)state;
    static const seam_shape_kind kinds[] = {SEAM_SHAPE_VOID, SEAM_SHAPE_TEXT, SEAM_SHAPE_ENUM,
                                            SEAM_SHAPE_RECORD};
    const seam_shape *shape = shape_of("{'anyOf':[{'type':'object','required':['a']},"
                                       "{'oneOf':[{'type':['string','null']},{'enum':[1,2]}]}]}",
                                       NULL);
    assert_int_equal(shape->option_count, SEAM_COUNT(kinds));
    for (size_t i = 0; i < SEAM_COUNT(kinds); i++)
        assert_int_equal(shape->options[i]->kind, kinds[i]);
    assert_int_equal(shape_of("{'type':'integer','nullable':true}", NULL)->option_count, 2);
}

static void a_cycle_stays_a_cycle(void **state)
{
    (void)state;
    const seam_shape *shape =
        shape_of("{'type':'object','properties':{'next':{'$ref':'#'}}}", NULL);
    const seam_shape *next = shape->fields[0].shape;
    assert_ptr_equal(next->fields[0].shape, next);
    const seam_shape *item =
        shape_of("{'prefixItems':[{'type':'null'},{'$ref':'#'}]}", NULL)->element;
    assert_ptr_equal(item->options[1]->element, item);
}

static void examples_and_offenders_sit_at_the_limits(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"{'type':'number','minimum':0.5,'maximum':2.5}", "2.5", "2.5000000000000004"},
        {"{'type':'integer','multipleOf':5,'minimum':1,'maximum':99}", "95", "100"},
        {"{'type':'integer','multipleOf':5}", "5", "1"},
        {"{'type':'string','pattern':'^[a-z]+$','maxLength':4}", "'aaaa'", "'aaaaa'"},
        {"{'type':'string','pattern':'^[a-z]+$','examples':['abc','1']}", "'abc'", "'a!'"},
        {"{'type':'string','format':'ipv4'}", "'192.0.2.1'", "'192.0.2.256'"},
        {"{'type':'string','enum':['on','off',1]}", "'off'", "'On'"},
        {"{'items':{'type':'boolean'},'uniqueItems':true}", "[false,true]", "[true,true]"},
        {"{'type':'object','maxProperties':1}", "{'a':null}", "{'a':null,'b':null}"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        const seam_shape *shape = shape_of(cases[i][0], NULL);
        assert_has(shape->examples, shape->example_count, cases[i][1]);
        assert_has(shape->offenders.items, shape->offenders.count, cases[i][2]);
    }
}

static void check_values(const seam_shape *shape, void *label)
{
    assert_int_equal(seam_judge(&arena, shape, plain_of(shape)).validity, SEAM_VALID);
    /* Past 64 bits a near miss is the same double as a valid value, so it is not surely wrong. */
    const bool lacks_offenders = shape->offenders.count == 0 && shape->min <= UINT64_MAX;
    if (shape->narrow && (shape->example_count < 2 || lacks_offenders))
        fail_msg("%s: %s and %s", (const char *)label,
                 listed(shape->examples, shape->example_count),
                 listed(shape->offenders.items, shape->offenders.count));
    for (size_t i = 0; i < shape->example_count; i++)
        assert_int_equal(seam_judge(&arena, shape, shape->examples[i]).validity, SEAM_VALID);
    for (size_t i = 0; i < shape->offenders.count; i++)
        assert_true(seam_judge(&arena, shape, shape->offenders.items[i]).validity >= SEAM_LENIENT);
}

static void hard_schemas_get_the_same_valid_examples_each_time(void **state)
{
    (void)state;
    const seam_value *all = json_file(TEST_SOURCE_DIR "/schemas.json");
    for (size_t i = 0; i < all->count; i++) {
        const char *examples[2];
        for (size_t k = 0; k < 2; k++) {
            const seam_value *schema = seam_value_clone(&arena, all->items[i]);
            const char *caveat;
            seam_error err;
            const seam_shape *shape = seam_json_schemas_shape(
                open_schemas(schema, NULL, SEAM_JSON_DRAFT_2020), schema, &caveat, &err);
            if (caveat)
                fail_msg("%s: %s", spelled(schema), caveat);
            each_shape(shape, check_values, (void *)spelled(schema));
            examples[k] = listed(shape->examples, shape->example_count);
        }
        assert_string_equal(examples[0], examples[1]);
    }
}

static void a_schema_that_nothing_meets_has_a_caveat(void **state)
{
    (void)state;
    static const char *const schemas[] = {
        "false",
        "{'type':'integer','minimum':2,'maximum':1}",
        "{'type':'string','pattern':'a^'}",
        "{'type':'string','pattern':'^(a{60000}){20}$'}",
        "{'type':'array','minItems':1e12}",
        "{'enum':[]}",
        "{'type':'object','required':['a','b'],'properties':{'a':{'$ref':'#'},'b':{'$ref':'#'}}}",
    };
    for (size_t i = 0; i < SEAM_COUNT(schemas); i++) {
        const char *caveat;
        assert_non_null(plain_of(shape_of(schemas[i], &caveat)));
        assert_non_null(strstr(caveat ? caveat : "", "finds no value"));
    }
}

static void unions_that_multiply_still_give_a_valid_value(void **state)
{
    (void)state;
    seam_buffer schema = {0};
    seam_buffer_add_text(&schema, "{'type':'object','allOf':[true");
    for (int i = 0; i < 40; i++)
        seam_buffer_printf(
            &schema, ",{'anyOf':[{'required':['a%d']},{'properties':{'z':{'$ref':'#'}}}]}", i);
    seam_buffer_add_text(&schema, "]}");
    const seam_shape *shape = shape_of(seam_buffer_finish(&schema, &arena).data, NULL);
    assert_int_equal(seam_judge(&arena, shape, plain_of(shape)).validity, SEAM_VALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_have_their_exact_range),
        cmocka_unit_test(all_of_merges_into_one_record),
        cmocka_unit_test(nested_unions_become_one_flat_choice),
        cmocka_unit_test(a_cycle_stays_a_cycle),
        cmocka_unit_test(examples_and_offenders_sit_at_the_limits),
        cmocka_unit_test(hard_schemas_get_the_same_valid_examples_each_time),
        cmocka_unit_test(a_schema_that_nothing_meets_has_a_caveat),
        cmocka_unit_test(unions_that_multiply_still_give_a_valid_value),
    };
    return cmocka_run_group_tests(tests, NULL, close_all);
}
