#include "search/leftovers.h"

#include "base/text.h"
#include "search/core.h"

enum {
    ERROR_COMPARED = 48,
    FIRST_TESTED = 4,
    CALLS_FOR_A_TEST = 200,
    TESTS_IN_ADVANCE = 400,
    MOST_REFUSALS = 100000,
    MOST_NOTICES = 3,
};

static const seam_call *first_refused(const seam_transcript *transcript)
{
    for (size_t i = 0; i < transcript->call_count; i++)
        if (transcript->calls[i]->outcome == SEAM_OUTCOME_ERROR)
            return transcript->calls[i]->incoming ? NULL : transcript->calls[i];
    return NULL;
}

uint64_t seam_refusal_key(seam_core *core, const seam_call *call)
{
    seam_leftovers *leftovers = &core->leftovers;
    leftovers->gist.size = 0;
    /* An SDK may put the method's name before each error. */
    const size_t size = ERROR_COMPARED + strlen(call->method->short_name);
    seam_text_add_gist(&leftovers->gist,
                       seam_bytes_slice(call->error, 0, SEAM_MIN(call->error.size, size)));
    return seam_hash_bytes(seam_buffer_bytes(&leftovers->gist), call->method->index);
}

static bool is_accepted(seam_core *core, const seam_conversation *conversation)
{
    return seam_core_attempt(core, conversation).last == SEAM_OUTCOME_OK;
}

/* Whether a restart has made the target accept the call. Restarts are dear, so stages are told of
 * either outcome, a few times, and look for a lasting cure. */
static bool is_cleared(seam_core *core, const seam_method *method)
{
    seam_leftovers *leftovers = &core->leftovers;
    const seam_conversation call =
        seam_recipe_steps(&seam_corpus_recipes(&core->corpus, method)->items[0]);
    if (is_accepted(core, &call) || !seam_core_restart(core, SEAM_RESTART_LEFTOVER_STATE))
        return false;
    const bool cleared = is_accepted(core, &call);
    if (seam_map_put(&leftovers->notices, 2 * method->index + cleared)->number++ < MOST_NOTICES)
        seam_core_notify(
            core, (seam_notice){.kind = cleared ? SEAM_NOTICE_CLEARED : SEAM_NOTICE_DEPENDENT,
                                .conversation = &call});
    return cleared;
}

bool seam_leftovers_test(seam_core *core, const seam_transcript *transcript)
{
    seam_leftovers *leftovers = &core->leftovers;
    const seam_call *call =
        core->runner->restart && !leftovers->testing ? first_refused(transcript) : NULL;
    const seam_recipes *recipes = call ? seam_corpus_recipes(&core->corpus, call->method) : NULL;
    if (!recipes || recipes->count == 0 ||
        leftovers->vain_tests > TESTS_IN_ADVANCE + core->calls / CALLS_FOR_A_TEST)
        return false;
    /* Errors that repeat what was sent have no end of gists. */
    if (leftovers->sightings.count > MOST_REFUSALS)
        seam_map_clear(&leftovers->sightings);
    const uint64_t key = seam_refusal_key(core, call);
    const uint64_t sightings = ++seam_map_put(&leftovers->sightings, key)->number;
    /* The fourth, the sixteenth, and so on. */
    if ((sightings & (sightings - 1)) != 0 || (sightings & UINT64_C(0x5555555555555554)) == 0)
        return false;
    leftovers->testing = true;
    const bool cleared = is_cleared(core, call->method);
    leftovers->testing = false;
    if (cleared)
        seam_map_put(&leftovers->sightings, key)->number = FIRST_TESTED - 1;
    leftovers->vain_tests += !cleared;
    return true;
}

void seam_leftovers_free(seam_leftovers *leftovers)
{
    seam_map_free(&leftovers->sightings);
    seam_map_free(&leftovers->notices);
    seam_buffer_free(&leftovers->gist);
}
