/* A conversation that is read must print and read back the same, and its values must expand to ones
 * that fit their shapes. */
#include "fuzz/harness.h"
#include "model/expand.h"
#include "model/judge.h"

static const char *print(seam_arena *arena, const seam_schema *schema,
                         const seam_conversation *conversation)
{
    seam_buffer text = {0};
    seam_script_print(&text, schema, conversation);
    return seam_buffer_finish(&text, arena).data;
}

static const seam_value *look_up(seam_expander *expander, const seam_reference *reference)
{
    return reference->label % 2 ? seam_value_integer(expander->arena, 1001)
                                : seam_value_text(expander->arena, seam_bytes_of("id-1002"));
}

static void expand(seam_arena *arena, const seam_shape *shape, const seam_value *value)
{
    if (!value || value->weight > FUZZ_HEAVIEST)
        return;
    seam_expander expander = {.arena = arena, .look_up = look_up};
    const seam_value *concrete = seam_expand(&expander, shape, value);
    seam_error err;
    REQUIRE(concrete ? !concrete->symbolic : expander.failure != NULL, fuzz_print(arena, value));
    if (!concrete || !shape)
        return;
    REQUIRE(seam_shape_fits(shape, concrete, &err), err.message);
    seam_judge(arena, shape, concrete);
    fuzz_encode_capnp(arena, shape, concrete);
}

bool fuzz_one(seam_arena *arena, seam_bytes input)
{
    static const seam_schema *schema;
    if (!schema)
        schema = fuzz_load_capnp(TESTS "/support/shop.capnp", "Shop");
    seam_conversation first;
    seam_error err;
    if (!seam_script_parse(arena, schema, "input", input, &first, &err)) {
        REQUIRE(seam_bytes_starts_with(seam_bytes_of(err.message), "input:"), err.message);
        return false;
    }
    const char *text = print(arena, schema, &first);
    const seam_conversation written = seam_conversation_tidy(arena, first),
                            read = seam_conversation_tidy(arena,
                                                          fuzz_conversation(arena, schema, text));
    REQUIRE(strcmp(print(arena, schema, &written), print(arena, schema, &read)) == 0, text);
    REQUIRE(seam_conversation_hash(&written) == seam_conversation_hash(&read), text);
    for (size_t i = 0; i < first.count; i++) {
        const seam_step *step = &first.steps[i];
        const bool returns =
            step->kind == SEAM_STEP_RULE && step->rule.action == SEAM_ACTION_RETURN;
        if (step->method)
            expand(arena, step->method->params, step->args);
        expand(arena, returns ? step->rule.method->results : NULL, step->value);
    }
    return true;
}
