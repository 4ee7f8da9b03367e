/* Judging a request as it went out, whatever the arguments that it was made from. */
#include "protocol/jsonrpc/envelope.h"

#include "model/judge.h"
#include "json/equal.h"
#include "json/read.h"

static const seam_verdict valid = {.path = "", .why = ""};

static seam_verdict worse(seam_verdict a, seam_verdict b)
{
    return b.validity > a.validity || (b.validity == a.validity && a.advisory) ? b : a;
}

seam_verdict seam_verdict_within(seam_arena *arena, const char *name, seam_verdict verdict)
{
    if (verdict.validity != SEAM_VALID)
        verdict.path =
            seam_arena_printf(arena, "%.80s%s%s", name,
                              *verdict.path && *verdict.path != '[' ? "." : "", verdict.path);
    return verdict;
}

static seam_verdict judge_param(seam_arena *arena, const seam_field *field, const seam_value *value)
{
    if (!value)
        return field->required ? seam_verdict_of(SEAM_INVALID, field->name.data, "it is missing")
                               : valid;
    seam_verdict verdict = seam_judge(arena, field->shape, value);
    if (verdict.validity == SEAM_INVALID && value->kind == SEAM_VALUE_NULL && !field->required)
        verdict = seam_verdict_of(SEAM_LENIENT, "", "null stands for an optional parameter");
    return seam_verdict_within(arena, field->name.data, verdict);
}

/* `params` is a list or a record. */
static seam_verdict judge_each(seam_arena *arena, const seam_signature *signature,
                               const seam_value *params)
{
    seam_verdict worst = valid;
    size_t known = 0;
    for (size_t i = 0; i < signature->field_count; i++) {
        const seam_field *field = &signature->fields[i];
        const seam_value *value = params->kind == SEAM_VALUE_LIST && i < params->count
                                      ? params->items[i]
                                      : seam_value_field(params, field->name);
        known += value != NULL;
        worst = worse(worst, judge_param(arena, field, value));
    }
    if (known < params->count)
        worst = worse(worst, seam_verdict_of(SEAM_LENIENT, "", "there is an extra parameter"));
    return worst;
}

/* Some clients put an array, an object or null into a string, and the Python SDK takes it out. */
static const seam_value *unquoted(seam_arena *arena, const seam_signature *signature,
                                  const seam_value *args)
{
    for (size_t i = 0; i < signature->field_count; i++) {
        const seam_field *field = &signature->fields[i];
        const seam_value *text = seam_value_field(args, field->name);
        if (!text || text->kind != SEAM_VALUE_TEXT)
            continue;
        seam_json_fault fault;
        const seam_value *inner = seam_json_read(arena, text->bytes, &fault);
        if (inner && (seam_value_has_items(inner) || inner->kind == SEAM_VALUE_NULL) &&
            seam_judge(arena, field->shape, text).validity == SEAM_INVALID)
            args = seam_value_with_field(arena, args, field->name, inner);
    }
    return args;
}

static seam_verdict judge_whole(seam_arena *arena, const seam_signature *signature,
                                const seam_value *params)
{
    seam_verdict verdict = seam_judge(arena, signature->whole, params);
    if (verdict.validity != SEAM_INVALID || !signature->is_wrapped)
        return verdict;
    const seam_value *other = unquoted(arena, signature, params);
    if (other != params && seam_judge(arena, signature->whole, other).validity != SEAM_INVALID)
        verdict.validity = SEAM_LENIENT;
    return verdict;
}

static seam_verdict judge_params(seam_arena *arena, const seam_signature *signature,
                                 const seam_value *params)
{
    const seam_value *none = seam_value_empty_record();
    if (params->kind != SEAM_VALUE_LIST && params->kind != SEAM_VALUE_RECORD)
        return worse(seam_verdict_of(SEAM_LENIENT, "", "the parameters are no array or object"),
                     judge_params(arena, signature, none));
    const bool named = params->kind == SEAM_VALUE_RECORD;
    /* A peer may read the other form, or take it for no parameters, so nothing in it counts. */
    if (signature->form == (named ? SEAM_FORM_POSITIONAL : SEAM_FORM_NAMED))
        return seam_verdict_of(SEAM_LENIENT, "",
                               named ? "the parameters go by position"
                                     : "the parameters go by name");
    if (named && seam_json_repeats_a_name(params))
        return seam_verdict_of(SEAM_UNKNOWN, "", "a parameter is given twice");
    return signature->whole ? judge_whole(arena, signature, params)
                            : judge_each(arena, signature, params);
}

seam_verdict seam_envelope_judge(seam_arena *arena, const seam_signature *signature,
                                 const seam_envelope *envelope)
{
    if (envelope->doubt == SEAM_DOUBT_NOT_JSON)
        return seam_verdict_of(SEAM_UNKNOWN, "", "it is not JSON in UTF-8");
    /* The Python SDK, among others, reads it as infinity and hands that on as null. */
    if (envelope->doubt == SEAM_DOUBT_NUMBER)
        return seam_verdict_of(SEAM_UNKNOWN, "", "a number in it is too large for a double");
    const seam_value *params = envelope->params;
    if (!params)
        params = signature->form == SEAM_FORM_POSITIONAL ? seam_value_list(arena, NULL, 0)
                                                         : seam_value_empty_record();
    const seam_verdict verdict = judge_params(arena, signature, params);
    if (signature->is_loose && verdict.validity != SEAM_VALID)
        return seam_verdict_of(SEAM_UNKNOWN, verdict.path, verdict.why);
    if (envelope->padded && verdict.validity != SEAM_INVALID)
        return seam_verdict_of(SEAM_UNKNOWN, "", "null stands in a gap between parameters");
    if (envelope->doubt > SEAM_DOUBT_UNUSUAL || envelope->batched ||
        (envelope->notifies && signature->is_wrapped))
        return worse(verdict, seam_verdict_of(SEAM_UNKNOWN, "", "not every reader takes it"));
    return verdict;
}
