/* Random values against `capnp convert`, in both directions. */
#include "base/rng.h"
#include "fixture.h"
#include "model/print.h"

#include <math.h>

enum { MESSAGES = 300, DEEPEST = 6 };

/* Makes each value together with its spelling in Cap'n Proto's text format. */
typedef struct {
    seam_rng rng;
    seam_buffer text;
} generator;

static const seam_value *generate(generator *g, const seam_shape *shape, unsigned depth);

static const seam_value *random_integer(generator *g, const seam_shape *shape)
{
    const seam_int anywhere = shape->min + seam_rng_next(&g->rng) % (shape->max - shape->min + 1);
    const seam_int choices[] = {shape->min, shape->max, 0, anywhere, anywhere};
    return seam_value_integer(&test_arena, SEAM_PICK(&g->rng, choices));
}

static const seam_value *random_real(generator *g, unsigned bits)
{
    const double fraction = ldexp((int32_t)seam_rng_next(&g->rng), -20) / 3;
    const double choices[] = {0, -0.0, INFINITY, -INFINITY, NAN, fraction, fraction, fraction};
    const double real = SEAM_PICK(&g->rng, choices);
    return seam_value_real(&test_arena, bits == 32 ? (float)real : real, bits);
}

static const seam_value *random_string(generator *g, seam_value_kind kind)
{
    const size_t size = seam_rng_below(&g->rng, 18);
    char *bytes = seam_arena_alloc(&test_arena, size, 1);
    seam_buffer_add_char(&g->text, '"');
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (char)seam_rng_next(&g->rng);
        seam_buffer_printf(&g->text, "\\x%02x", (uint8_t)bytes[i]);
    }
    seam_buffer_add_char(&g->text, '"');
    return seam_value_string(&test_arena, kind, (seam_bytes){bytes, size});
}

static const seam_value *random_list(generator *g, const seam_shape *element, unsigned depth)
{
    const size_t longest = element->kind < SEAM_SHAPE_TEXT ? 70 : 4;
    const size_t count = depth < DEEPEST ? seam_rng_below(&g->rng, longest) : 0;
    const seam_value **items = seam_arena_alloc(&test_arena, count, sizeof *items);
    seam_buffer_add_char(&g->text, '[');
    for (size_t i = 0; i < count; i++) {
        seam_buffer_add_text(&g->text, i ? ", " : "");
        items[i] = generate(g, element, depth + 1);
    }
    seam_buffer_add_char(&g->text, ']');
    return seam_value_list(&test_arena, items, count);
}

static const seam_value *random_record(generator *g, const seam_shape *shape, unsigned depth)
{
    const seam_value *record = seam_value_empty_record();
    bool union_taken = false;
    seam_buffer_add_char(&g->text, '(');
    for (size_t i = 0; i < shape->field_count && depth < DEEPEST; i++) {
        const seam_field *field = &shape->fields[i];
        if (field->off_schema || (field->in_union && union_taken) ||
            seam_rng_one_in(&g->rng, field->in_union ? 2 : 4))
            continue;
        union_taken |= field->in_union;
        seam_buffer_printf(&g->text, "%s%s = ", record->count ? ", " : "", field->name.data);
        record = seam_value_with_field(&test_arena, record, field->name,
                                       generate(g, field->shape, depth + 1));
    }
    seam_buffer_add_char(&g->text, ')');
    return record;
}

static const seam_value *spelled_alike(generator *g, const seam_value *value)
{
    seam_print_value(&g->text, value);
    return value;
}

static const seam_value *generate(generator *g, const seam_shape *shape, unsigned depth)
{
    switch (shape->kind) {
    case SEAM_SHAPE_BOOL:
        return spelled_alike(g, seam_value_bool(seam_rng_one_in(&g->rng, 2)));
    case SEAM_SHAPE_INTEGER:
        return spelled_alike(g, random_integer(g, shape));
    case SEAM_SHAPE_REAL:
        return spelled_alike(g, random_real(g, shape->bits));
    case SEAM_SHAPE_ENUM:
        return spelled_alike(g, shape->examples[seam_rng_below(&g->rng, shape->example_count)]);
    case SEAM_SHAPE_TEXT:
        return random_string(g, SEAM_VALUE_TEXT);
    case SEAM_SHAPE_BYTES:
        return random_string(g, SEAM_VALUE_BYTES);
    case SEAM_SHAPE_LIST:
        return random_list(g, shape->element, depth);
    case SEAM_SHAPE_RECORD:
        return random_record(g, shape, depth);
    default:
        assert_int_equal(shape->kind, SEAM_SHAPE_VOID);
        seam_buffer_add_text(&g->text, "void");
        return seam_value_null();
    }
}

typedef struct {
    const seam_shape *shape;
    const seam_value *values[MESSAGES];
    seam_bytes ours, official; /* the messages, one after another */
} batch;

static batch random_batch(uint64_t seed)
{
    batch b = {.shape = method_of(load("features.capnp", "Root"), "Root.everything")->params};
    generator g = {.rng = {seed}};
    seam_buffer ours = {0};
    for (size_t i = 0; i < MESSAGES; i++) {
        b.values[i] = generate(&g, b.shape, 0);
        seam_buffer_add_char(&g.text, '\n');
        seam_buffer_add(&ours, encoded(b.shape, b.values[i]));
    }
    b.ours = seam_buffer_finish(&ours, &test_arena);
    b.official = converted("text:binary", "Everything", seam_buffer_finish(&g.text, &test_arena));
    return b;
}

TEST(what_seam_writes_is_what_the_official_library_writes)
{
    const batch b = random_batch(1);
    seam_bytes ours = converted("binary:text", "Everything", b.ours);
    seam_bytes official = converted("binary:text", "Everything", b.official);
    for (size_t i = 0; i < MESSAGES; i++) {
        const seam_bytes line = seam_bytes_take_line(&official);
        assert_true(line.size > 0);
        assert_string_equal(seam_arena_copy(&test_arena, seam_bytes_take_line(&ours)).data,
                            seam_arena_copy(&test_arena, line).data);
    }
    assert_true(seam_bytes_equal(converted("binary:canonical", NULL, b.ours),
                                 converted("binary:canonical", NULL, b.official)));
}

TEST(seam_reads_what_the_official_library_writes)
{
    batch b = random_batch(2);
    for (size_t i = 0; i < MESSAGES; i++) {
        const seam_value *value = take_decoded(&b.official, b.shape, NULL).value;
        if (!includes(value, b.values[i]))
            fail_msg("sent %s\nread %s", printed(b.values[i]), printed(value));
        assert_true(seam_value_equal(value, take_decoded(&b.ours, b.shape, NULL).value));
    }
    assert_int_equal(b.official.size, 0);
}

TEST(whatever_is_decoded_from_a_damaged_message_can_be_sent_again)
{
    const batch b = random_batch(3);
    seam_rng rng = {3};
    size_t values = 0, faults = 0, misfits = 0;
    for (size_t i = 0; i < 10 * (size_t)MESSAGES; i++) {
        seam_bytes message = encoded(b.shape, b.values[i % MESSAGES]);
        for (int k = 0; k < 3; k++)
            ((uint8_t *)message.data)[8 + seam_rng_below(&rng, message.size - 8)] ^=
                (uint8_t)(1U << seam_rng_below(&rng, 8));
        const char *fault;
        const seam_capnp_decoded result = take_decoded(&message, b.shape, &fault);
        values += result.value != NULL;
        faults += fault != NULL;
        misfits += result.misfit != NULL;
        if (result.value)
            assert_true(
                seam_value_equal(decoded(encoded(b.shape, result.value), b.shape), result.value));
    }
    assert_true(values > 100 && faults > 100 && misfits > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_seam_writes_is_what_the_official_library_writes),
        cmocka_unit_test(seam_reads_what_the_official_library_writes),
        cmocka_unit_test(whatever_is_decoded_from_a_damaged_message_can_be_sent_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
