#include "search/shrink/shrinker.h"

#include "search/generate/connections.h"

enum { MOST_ROUNDS = 8, MOST_SHORTCUTS = 64, LONGEST_RUN_SPELLED_OUT = 2 };

/* Looking through a long history for misuse of its connections would cost more than playing it. */
static bool is_worth_playing(const seam_shrinker *shrinker, const seam_conversation *candidate)
{
    return candidate->count > SEAM_LONGEST_DRAFT ||
           seam_connections_are_sound(shrinker->schema, candidate) ||
           !seam_connections_are_sound(shrinker->schema, &shrinker->best);
}

bool seam_shrinker_try(seam_shrinker *shrinker, seam_conversation candidate)
{
    if (!is_worth_playing(shrinker, &candidate))
        return false;
    seam_arena scratch = {0};
    const seam_conversation tidy = seam_conversation_tidy(&scratch, candidate);
    const bool is_new =
        seam_map_put(&shrinker->tried, seam_conversation_hash(&tidy))->number++ == 0;
    seam_replay_verdict verdict = SEAM_REPLAY_PASSES;
    if (is_new && !shrinker->spent)
        verdict = shrinker->replayer->replay(shrinker->replayer, &tidy);
    seam_arena_free(&scratch);
    shrinker->spent |= verdict == SEAM_REPLAY_SPENT;
    if (verdict != SEAM_REPLAY_FAILS)
        return false;
    shrinker->best = candidate;
    shrinker->improvements++;
    return true;
}

bool seam_shrinker_try_step(seam_shrinker *shrinker, size_t place, seam_step step)
{
    return !shrinker->spent &&
           seam_shrinker_try(
               shrinker, seam_conversation_replace(shrinker->arena, shrinker->best, place, step));
}

void seam_shrinker_lower(seam_shrinker *shrinker, seam_int low, seam_int high,
                         bool (*attempt)(void *context, seam_int number), void *context)
{
    if (low >= high || attempt(context, low) || ++low == high || attempt(context, low))
        return;
    if (shrinker->replayer->gradual)
        return;
    /* A magic number has no smaller form, and two tries show it. */
    if (high - low > 4 && !attempt(context, high - 1)) {
        if (!attempt(context, high / 2))
            return;
        high /= 2;
    }
    /* Limits are mostly small or near a power of two, so the magnitude is found first. */
    while (high - low > 1 && !shrinker->spent) {
        seam_int middle = low + (high - low) / 2;
        if (high / 4 > low) {
            middle = 1;
            while (middle * 2 <= high / (middle * 2) * SEAM_MAX(low, 1) || middle <= low)
                middle *= 2;
        } else if (high - low > 2 && (((high & (high - 1)) == 0 && !attempt(context, high - 1)) ||
                                      ((low & (low - 1)) == 0 && attempt(context, low + 1)))) {
            return;
        }
        *(attempt(context, middle) ? &high : &low) = middle;
    }
}

static void drop_steps(seam_shrinker *shrinker)
{
    const size_t count = shrinker->best.count;
    for (size_t size = count > 4 ? count / 2 : 1; size > 0;
         size = size > 2 ? (size + 1) / 2 : size - 1) {
        for (size_t end = shrinker->best.count; end > 0 && !shrinker->spent;) {
            const size_t start = end - SEAM_MIN(size, end);
            seam_arena scratch = {0};
            const seam_conversation before = shrinker->best;
            /* A long history makes thousands of candidates, so only those that are taken are kept.
             */
            if (seam_shrinker_try(shrinker,
                                  seam_conversation_drop_range(&scratch, before, start, end)))
                shrinker->best = seam_conversation_drop_range(shrinker->arena, before, start, end);
            seam_arena_free(&scratch);
            end = start;
        }
    }
}

/* Some steps undo each other, and must go together. */
static void drop_pairs(seam_shrinker *shrinker)
{
    for (size_t second = 1; second < shrinker->best.count && shrinker->best.count <= 10; second++) {
        for (size_t first = 0; first < second && second + 1 < shrinker->best.count; first++) {
            const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &shrinker->best);
            bool *dropped =
                seam_arena_alloc(shrinker->arena, shrinker->best.count, sizeof *dropped);
            dropped[first] = dropped[second] = true;
            if (!in_use[shrinker->best.steps[first].label] &&
                !in_use[shrinker->best.steps[second].label])
                seam_shrinker_try(shrinker,
                                  seam_conversation_drop(shrinker->arena, shrinker->best, dropped));
        }
    }
}

static const seam_value *note_use(void *context, const seam_value *link)
{
    bool *doomed = context;
    doomed[SEAM_ROOT] |= link->kind == SEAM_VALUE_REFERENCE &&
                         link->reference->label != SEAM_ROOT && doomed[link->reference->label];
    return link;
}

/* Marks the producer and all that use it. Returns the place after the last of them. */
static size_t mark_users(seam_shrinker *shrinker, size_t producer, bool *dropped)
{
    const seam_conversation *best = &shrinker->best;
    bool *doomed = seam_arena_alloc(shrinker->arena, best->last_label + 1U, sizeof *doomed);
    size_t end = producer;
    for (size_t i = producer; i < best->count; i++) {
        doomed[SEAM_ROOT] = i == producer;
        seam_step_rewrite(shrinker->arena, best->steps[i], note_use, doomed);
        dropped[i] = doomed[best->steps[i].label] = doomed[SEAM_ROOT];
        end = dropped[i] ? i + 1 : end;
    }
    return end;
}

/* What took an object and a few calls on it, one other call may do as well. */
static void take_shortcuts(seam_shrinker *shrinker)
{
    static const seam_corpus no_corpus;
    static const seam_dictionary no_dictionary;
    const seam_catalog *catalog = &shrinker->catalog;
    for (size_t producer = shrinker->best.count;
         producer-- > 0 && shrinker->best.count <= SEAM_SHORT_CONVERSATION;) {
        const seam_conversation best = shrinker->best;
        bool *dropped = seam_arena_alloc(shrinker->arena, best.count, sizeof *dropped);
        const size_t end = mark_users(shrinker, producer, dropped);
        if (end == producer + 1 || end == best.count)
            continue;
        const seam_conversation rest = seam_conversation_drop(shrinker->arena, best, dropped);
        for (size_t i = 0; i < SEAM_MIN(catalog->callable_count, MOST_SHORTCUTS); i++) {
            seam_draft draft = {.arena = shrinker->arena,
                                .catalog = catalog,
                                .dictionary = &no_dictionary,
                                .corpus = &no_corpus,
                                .conversation = rest,
                                .position = rest.count - (best.count - end),
                                .aliasing = true};
            if (!catalog->callable[i]->off_schema &&
                seam_draft_invent_call(&draft, catalog->callable[i]) &&
                draft.conversation.count < best.count &&
                seam_shrinker_try(shrinker, draft.conversation))
                return;
        }
    }
}

static bool same_call(const seam_step *a, const seam_step *b)
{
    return seam_step_is_call(a) && a->kind == b->kind && a->method == b->method &&
           seam_value_equal(a->subject, b->subject);
}

/* Calls of one method on one object become one step with a count, at the place of the last. */
static void gather_repeats(seam_shrinker *shrinker)
{
    for (size_t last = shrinker->best.count; last-- > 0 && !shrinker->spent;) {
        const seam_conversation best = shrinker->best;
        const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &best);
        bool *dropped = seam_arena_alloc(shrinker->arena, best.count, sizeof *dropped);
        seam_step step = best.steps[last];
        size_t gathered = 0;
        for (size_t i = 0; i < last; i++) {
            dropped[i] = same_call(&step, &best.steps[i]) && !in_use[best.steps[i].label];
            step.times += dropped[i] ? best.steps[i].times : 0;
            gathered += dropped[i];
        }
        if (gathered > 0 && step.times > LONGEST_RUN_SPELLED_OUT &&
            seam_shrinker_try(
                shrinker,
                seam_conversation_drop(shrinker->arena,
                                       seam_conversation_replace(shrinker->arena, best, last, step),
                                       dropped)))
            last -= gathered;
        if (best.count > SEAM_SHORT_CONVERSATION &&
            last + SEAM_SHORT_CONVERSATION < shrinker->best.count)
            return;
    }
}

/* Identical calls in a row become one step. This comes after all the passes, since calls that are
 * spelled out can still shrink apart. Only the last of them may have a label that is in use. */
static void fold_runs(seam_shrinker *shrinker)
{
    const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &shrinker->best);
    for (size_t last = shrinker->best.count; last-- > 0 && !shrinker->spent;) {
        const seam_conversation best = shrinker->best;
        seam_step step = best.steps[last];
        size_t first = last;
        while (first > 0 && same_call(&step, &best.steps[first - 1]) &&
               seam_value_equal(step.args, best.steps[first - 1].args) &&
               !in_use[best.steps[first - 1].label])
            step.times += best.steps[--first].times;
        if (first < last) {
            const seam_conversation counted =
                seam_conversation_replace(shrinker->arena, best, last, step);
            seam_shrinker_try(shrinker,
                              seam_conversation_drop_range(shrinker->arena, counted, first, last));
        }
        last = first;
    }
}

typedef struct {
    seam_shrinker *shrinker;
    size_t place;
} step_cursor;

static bool attempt_times(void *context, seam_int times)
{
    const step_cursor *at = context;
    seam_step step = at->shrinker->best.steps[at->place];
    step.times = (uint32_t)times;
    return seam_shrinker_try_step(at->shrinker, at->place, step);
}

static void simplify_rule(seam_shrinker *shrinker, size_t place)
{
    const seam_step rule = shrinker->best.steps[place];
    const seam_step call = {.kind = SEAM_STEP_CALL,
                            .label = rule.label,
                            .times = 1,
                            .subject = rule.subject,
                            .method = rule.method,
                            .args = rule.args};
    const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &shrinker->best);
    if (rule.method && !in_use[rule.label] && seam_shrinker_try_step(shrinker, place, call))
        return;
    for (int change = 0; change < 4; change++) {
        seam_step step = shrinker->best.steps[place];
        if (change == 0 && step.method) {
            step.subject = step.args = NULL;
            step.method = NULL;
        } else if (change == 1) {
            step.rule.late = false;
        } else if (change == 2) {
            step.rule.nth = 0;
        } else if (change == 3 && step.rule.action != SEAM_ACTION_RETURN) {
            step.rule.action = SEAM_ACTION_THROW;
            step.value = NULL;
        }
        seam_shrinker_try_step(shrinker, place, step);
    }
}

static void simplify_steps(seam_shrinker *shrinker)
{
    for (size_t place = 0; place < shrinker->best.count && !shrinker->spent; place++) {
        seam_step step = shrinker->best.steps[place];
        if (step.kind == SEAM_STEP_START || step.kind == SEAM_STEP_CONNECT) {
            step.kind = step.kind == SEAM_STEP_START ? SEAM_STEP_CALL : SEAM_STEP_DISCONNECT;
            seam_shrinker_try_step(shrinker, place, step);
        } else if (step.kind == SEAM_STEP_RULE) {
            simplify_rule(shrinker, place);
        }
        seam_shrinker_lower(shrinker, 1, step.times, attempt_times,
                            &(step_cursor){shrinker, place});
    }
}

/* Coarse passes first. The last ones are dear, and run only when the others have stalled. */
static const struct {
    void (*run)(seam_shrinker *shrinker);
    bool last_resort;
} passes[] = {
    {drop_steps, false},
    {seam_shrink_merge_connections, false},
    {seam_shrink_join_streams, false},
    {gather_repeats, false},
    {simplify_steps, false},
    {seam_shrink_share_producers, false},
    {seam_shrink_fields, false},
    {seam_shrink_merge_amounts, false},
    {seam_shrink_equal_values, false},
    {seam_shrink_values, false},
    {seam_shrink_sort_connections, false},
    {seam_shrink_bypass_echoes, true},
    {drop_pairs, true},
    {take_shortcuts, true},
};

static void run_passes(seam_shrinker *shrinker)
{
    if (shrinker->best.count <= SEAM_SHORT_CONVERSATION)
        seam_shrink_amplify(shrinker);
    for (size_t round = 0, before = SIZE_MAX;
         round < MOST_ROUNDS && before != shrinker->improvements; round++) {
        before = shrinker->improvements;
        for (size_t i = 0; i < SEAM_COUNT(passes) && !shrinker->spent; i++)
            if (!passes[i].last_resort || before == shrinker->improvements)
                passes[i].run(shrinker);
    }
    fold_runs(shrinker);
}

seam_conversation seam_shrink(seam_arena *arena, const seam_schema *schema,
                              const seam_conversation *failing, seam_replayer *replayer)
{
    seam_arena work = {0};
    seam_shrinker shrinker = {.arena = &work, .schema = schema, .replayer = replayer};
    shrinker.best = seam_conversation_tidy(&work, *failing);
    seam_map_put(&shrinker.tried, seam_conversation_hash(&shrinker.best))->number = 1;
    seam_catalog_init(&shrinker.catalog, schema, (seam_constraints){0});
    if (replayer->of_law)
        seam_shrink_around_law(&shrinker);
    else if (replayer->steps_only)
        drop_steps(&shrinker);
    else
        run_passes(&shrinker);
    const seam_conversation result =
        seam_conversation_clone(arena, seam_conversation_tidy(&work, shrinker.best));
    seam_catalog_free(&shrinker.catalog);
    seam_map_free(&shrinker.tried);
    seam_arena_free(&work);
    return result;
}
