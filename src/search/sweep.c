#include "search/sweep.h"

#include "model/names.h"
#include "model/print.h"
#include "search/boundaries.h"
#include "search/mutate.h"

enum {
    MOST_SITES = 256,
    MOST_LINKS = 12,
    MOST_NEIGHBOURS = 40, /* other methods to put before this one, besides the close-like ones */
    COSTLY_IN_A_GROUP = 3,
    COSTLY_IN_ALL = 16,
    LONG_RUN = 300,
    QUICK_NEAR_MISSES = 24,
};

typedef struct {
    seam_sweeper *sweeper;
    seam_sweep_pass pass;
    seam_map *done;   /* for the pass of extremes: the fields that it has varied, or NULL */
    uint64_t setting; /* and in what company */
    unsigned costly_in_group, costly_in_all;
    unsigned insides; /* how many left-out fields it has gone into */
    bool stopped;
} sweep;

static void emit(sweep *s, const seam_draft *draft, const char *format, ...) SEAM_PRINTF(3, 4);

static void emit(sweep *s, const seam_draft *draft, const char *format, ...)
{
    if (s->stopped || s->costly_in_group >= COSTLY_IN_A_GROUP)
        return;
    va_list args;
    va_start(args, format);
    const char *name = seam_arena_vprintf(draft->arena, format, args);
    va_end(args);
    const seam_sweep_verdict verdict = s->sweeper->take(s->sweeper, &draft->conversation, name);
    s->costly_in_group += verdict == SEAM_SWEEP_COSTLY;
    s->costly_in_all += verdict == SEAM_SWEEP_COSTLY;
    s->stopped = verdict == SEAM_SWEEP_STOP || s->costly_in_all >= COSTLY_IN_ALL;
}

static seam_draft with_step(seam_draft draft, seam_step step)
{
    draft.conversation =
        seam_conversation_replace(draft.arena, draft.conversation, draft.position, step);
    return draft;
}

static seam_draft followed_by(seam_draft draft, seam_step step)
{
    draft.position = draft.conversation.count;
    seam_draft_insert(&draft, step);
    return draft;
}

static seam_step step_of(const seam_draft *draft)
{
    return draft->conversation.steps[draft->position];
}

static seam_draft with_rule(seam_draft draft, seam_rule rule)
{
    draft = followed_by(draft, (seam_step){.kind = SEAM_STEP_RULE, .times = 1, .rule = rule});
    draft.position--;
    if (rule.action == SEAM_ACTION_RETURN)
        seam_draft_fill_rule(&draft);
    return draft;
}

bool seam_sweep_baseline(seam_draft *draft, const seam_method *method)
{
    if (!seam_draft_invent_call(draft, method))
        return false;
    draft->position--;
    return true;
}

static const char *describe(seam_arena *arena, const seam_sites *sites, size_t index,
                            const seam_value *value)
{
    seam_buffer name = {0};
    seam_site_print_path(&name, sites, index);
    seam_buffer_add_text(&name, name.size ? "=" : "all=");
    if (value)
        seam_print_brief(&name, value);
    else
        seam_buffer_add_text(&name, "missing");
    return seam_buffer_finish(&name, arena).data;
}

static void vary(sweep *s, seam_draft draft, const seam_sites *sites, size_t index,
                 const seam_value *value)
{
    const seam_site *site = &sites->items[index];
    /* Where null is the default, it is the same message as leaving the field out. */
    const bool as_missing =
        value && value->kind == SEAM_VALUE_NULL && site->field && site->field->initial == value;
    if (value &&
        (as_missing || seam_value_equal(value, site->value) || !seam_site_takes(site, value)))
        return;
    seam_step step = seam_sites_set(draft.arena, sites, index, value);
    const char *name = describe(draft.arena, sites, index, value);
    draft = with_step(draft, step);
    emit(s, &draft, "%s", name);
    /* Two large amounts overflow whatever adds them up. */
    if (value && value->kind == SEAM_VALUE_INTEGER && seam_step_is_call(&step) &&
        site->shape->kind == SEAM_SHAPE_INTEGER && !(site->field && site->field->off_schema) &&
        !s->done &&
        (value->integer == site->shape->max || value->integer == site->shape->max / 2 + 1)) {
        step.times = 2;
        draft = with_step(draft, step);
        emit(s, &draft, "%s-twice", name);
    }
}

/* Each result that could be the id wanted here, whatever it is called. */
static void vary_links(sweep *s, const seam_draft *draft, const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    const seam_catalog *catalog = draft->catalog;
    const seam_need need = seam_need_of(catalog, site->shape, site->method, site->name);
    const bool is_handle = site->shape->kind == SEAM_SHAPE_HANDLE;
    size_t tried = 0;
    if (draft->answering || (site->shape->kind == SEAM_SHAPE_INTEGER && site->shape->bits == 8))
        return;
    seam_draft aliased = *draft;
    const seam_value *at_hand = seam_draft_link(&aliased, &need, is_handle ? 1 : 2);
    if (at_hand)
        vary(s, aliased, sites, index, at_hand);
    for (unsigned least = SEAM_LIKELY_ID, below = UINT32_MAX; least > 0;
         below = least, least /= 2) {
        for (size_t i = 0; i < catalog->callable_count; i++) {
            const seam_outputs *outputs = &catalog->facts[catalog->callable[i]->index].results;
            for (size_t k = 0; k < outputs->count && tried < MOST_LINKS; k++) {
                const seam_output *output = &outputs->items[k];
                const unsigned affinity = seam_output_affinity(output, &need);
                if (affinity < least || affinity >= below || (affinity == 1 && !is_handle))
                    continue;
                seam_draft linked = *draft;
                linked.nesting++;
                const uint32_t label = seam_draft_add_call(&linked, output->method);
                if (label)
                    vary(s, linked, sites, index, seam_draft_link_to(&linked, label, output));
                tried++;
            }
        }
    }
}

static void vary_off_schema(sweep *s, const seam_draft *draft, const seam_sites *sites,
                            size_t index)
{
    const seam_shape *shape = sites->items[index].shape;
    for (size_t i = 0; i < shape->example_count; i++)
        if ((i == 0) == (s->pass == SEAM_SWEEP_QUICK))
            vary(s, *draft, sites, index, shape->examples[i]);
}

static void sweep_values(sweep *s, seam_draft draft, size_t within);

/* A field that the baseline leaves out, such as another member of a union, has parts of its own. */
static void sweep_inside(sweep *s, seam_draft draft, const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    const seam_value *typical = seam_draft_value(&draft, site->shape, site->method, site->name);
    if (s->pass == SEAM_SWEEP_QUICK)
        vary(s, draft, sites, index, typical);
    if (!seam_value_has_items(typical) || !seam_site_takes(site, typical))
        return;
    draft = with_step(draft, seam_sites_set(draft.arena, sites, index, typical));
    const seam_step step = step_of(&draft);
    const seam_sites filled = seam_sites_of(draft.arena, &step, 1);
    for (size_t i = 0; i < filled.count; i++)
        if (filled.items[i].value == typical && filled.items[i].field == site->field)
            sweep_values(s, draft, i);
}

static bool is_within(const seam_sites *sites, size_t index, size_t ancestor)
{
    while (index < sites->count && (index = sites->items[index].parent) != ancestor)
        continue;
    return index == ancestor;
}

static void vary_all(sweep *s, const seam_draft *draft, const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    seam_draft supplied = *draft;
    const seam_values extremes = seam_extremes(&supplied, site->shape, site->method, site->name);
    const bool thorough = s->pass == SEAM_SWEEP_THOROUGH;
    const seam_values values =
        thorough ? seam_boundaries(&supplied, site->shape, site->method, site->name) : extremes;
    for (size_t i = 0; i < values.count; i++) {
        bool done = false;
        for (size_t k = 0; thorough && k < extremes.count; k++)
            done |= seam_value_equal(values.items[i], extremes.items[k]);
        if (!done)
            vary(s, seam_value_refers(values.items[i]) ? supplied : *draft, sites, index,
                 values.items[i]);
    }
}

static void vary_near_misses(sweep *s, const seam_draft *draft, const seam_sites *sites,
                             size_t index)
{
    const seam_site *site = &sites->items[index];
    const seam_values misses = seam_near_misses(draft->arena, site->value);
    for (size_t i = 0; i < misses.count; i++) {
        const seam_value *miss = seam_string_for(draft->arena, site->shape, misses.items[i]);
        if ((i < QUICK_NEAR_MISSES) == (s->pass == SEAM_SWEEP_QUICK) &&
            seam_draft_allows(draft, site->shape, miss))
            vary(s, *draft, sites, index, miss);
    }
}

/* A mode is often chosen on the strength of other fields, so each is tried without them too. */
static void vary_alone(sweep *s, const seam_draft *draft, const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    const seam_site *record = &sites->items[site->parent];
    const seam_value *plain = seam_shape_plain(draft->arena, record->matched);
    const bool is_bool = site->shape->kind == SEAM_SHAPE_BOOL;
    const size_t modes = is_bool ? 1 : SEAM_MIN(site->shape->example_count, (size_t)MOST_LINKS);
    for (size_t i = 0; i < modes && plain->kind == SEAM_VALUE_RECORD && record->value->count > 1;
         i++)
        vary(s, *draft, sites, site->parent,
             seam_value_with_field(draft->arena, plain, site->name,
                                   is_bool ? seam_value_bool(true) : site->shape->examples[i]));
}

static void sweep_site(sweep *s, const seam_draft *draft, const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    const bool first = s->pass == SEAM_SWEEP_QUICK;
    s->costly_in_group = 0;
    if (site->field && site->field->off_schema) {
        if (!s->done && !draft->manners.valid_only)
            vary_off_schema(s, draft, sites, index);
        return;
    }
    if (s->done &&
        seam_map_put(s->done, seam_hash_mix(s->setting, seam_site_key(site)))->number++ > 0)
        return;
    if (first && seam_site_is_removable(sites, index) && site->field &&
        !(site->field->required && draft->manners.valid_only))
        vary(s, *draft, sites, index, NULL);
    if (first && !s->done && site->name.size > 0)
        vary_links(s, draft, sites, index);
    vary_all(s, draft, sites, index);
    if (first && !s->done && site->field &&
        (site->shape->kind == SEAM_SHAPE_ENUM || site->shape->kind == SEAM_SHAPE_BOOL))
        vary_alone(s, draft, sites, index);
    if (site->value && site->value->kind == SEAM_VALUE_PAYLOAD && !draft->manners.valid_only)
        vary_near_misses(s, draft, sites, index);
}

/* The sites below `within`, or all of them for SEAM_SITE_ARGS. Parts come before their wholes, so
 * that what a typed peer could send comes before what it could not. */
static void sweep_values(sweep *s, seam_draft draft, size_t within)
{
    const seam_step step = step_of(&draft);
    const seam_sites sites = seam_sites_of(draft.arena, &step, 1);
    const bool outermost = within == SEAM_SITE_ARGS;
    draft.answering = step.kind == SEAM_STEP_RULE;
    for (int wholes = 0; wholes < 2; wholes++) {
        for (size_t i = 0; i < SEAM_MIN(sites.count, MOST_SITES) && !s->stopped; i++) {
            const seam_site *site = &sites.items[i];
            if ((!outermost && !is_within(&sites, i, within)) ||
                wholes != (site->value && seam_value_has_items(site->value)))
                continue;
            sweep_site(s, &draft, &sites, i);
            if (!site->value && !(site->field && site->field->off_schema) && s->insides < 2 &&
                !s->done) {
                s->insides++;
                sweep_inside(s, draft, &sites, i);
                s->insides--;
            }
        }
    }
    s->costly_in_group = 0;
}

static void sweep_timing(sweep *s, const seam_draft *draft)
{
    const seam_step call = step_of(draft);
    const seam_value *label =
        seam_value_reference(draft->arena, (seam_reference){.label = call.label});
    seam_step changed = call;
    changed.times = 2;
    seam_draft variant = with_step(*draft, changed);
    emit(s, &variant, "twice");
    changed.kind = SEAM_STEP_START;
    variant = with_step(*draft, changed);
    emit(s, &variant, "overlapping");
    changed.times = 1;
    const seam_draft started = with_step(*draft, changed);
    variant = followed_by(followed_by(started, seam_step_about(SEAM_STEP_CANCEL, label)), call);
    emit(s, &variant, "cancelled");
    if (call.subject->reference->label != SEAM_ROOT) {
        variant = followed_by(started, seam_step_about(SEAM_STEP_RELEASE, call.subject));
        emit(s, &variant, "released-while-pending");
    }
    if (draft->manners.reconnects) {
        variant = followed_by(started, seam_step_about(SEAM_STEP_CONNECT, NULL));
        seam_draft_borrow(&variant, &draft->conversation, draft->position, draft->position + 1);
        emit(s, &variant, "reconnect-while-pending");
    } else {
        variant = followed_by(started, seam_step_about(SEAM_STEP_DISCONNECT, NULL));
        emit(s, &variant, "disconnect-while-pending");
    }
}

/* Each capability that is held at the draft's position is released there, in a variant of its own.
 * `then` is a step to add at the end, or NULL. */
static void sweep_releases(sweep *s, const seam_draft *draft, const seam_step *then)
{
    for (size_t i = 0; i < draft->position; i++) {
        const seam_step *producer = &draft->conversation.steps[i];
        const seam_outputs *outputs = seam_catalog_outputs(draft->catalog, producer);
        for (size_t k = 0; outputs && k < outputs->count; k++) {
            if (outputs->items[k].shape->kind != SEAM_SHAPE_HANDLE)
                continue;
            seam_draft variant = *draft;
            const seam_value *object =
                seam_draft_link_to(&variant, producer->label, &outputs->items[k]);
            if (!seam_draft_is_live(draft, object->reference) ||
                seam_value_equal(object, then ? then->subject : step_of(draft).subject))
                continue;
            seam_draft_insert(&variant, seam_step_about(SEAM_STEP_RELEASE, object));
            if (then)
                variant = followed_by(variant, *then);
            emit(s, &variant, "after-release-%zu-%zu", i + 1, k + 1);
        }
    }
}

static void sweep_predecessors(sweep *s, const seam_draft *draft)
{
    const seam_catalog *catalog = draft->catalog;
    const seam_method *method = step_of(draft).method;
    for (size_t i = 0, neighbours = 0; i < catalog->callable_count; i++) {
        const seam_method *other = catalog->callable[i];
        const bool near =
            other->owner == method->owner || catalog->callable_count <= MOST_NEIGHBOURS;
        if (other->off_schema || other == method ||
            !(seam_name_is_close_like(seam_bytes_of(other->short_name)) ||
              (near && neighbours++ < MOST_NEIGHBOURS)))
            continue;
        seam_draft variant = *draft;
        s->costly_in_group = 0;
        /* A call that needs objects of its own has little to do with this one. */
        if (seam_draft_add_call(&variant, other) && variant.position <= draft->position + 2)
            emit(s, &variant, "after-%s", other->name);
        /* An object that is passed to itself is a case that programs forget. */
        seam_draft aliased = *draft;
        aliased.aliasing = true;
        if (seam_draft_invent_call(&aliased, other) && aliased.position == draft->position + 1 &&
            aliased.position < variant.position &&
            seam_value_refers(aliased.conversation.steps[aliased.position - 1].args))
            emit(s, &aliased, "after-%s-aliased", other->name);
    }
}

/* The last call again and again, so that the target meets what its own callback left behind. */
static void sweep_runs(sweep *s, seam_draft draft, const char *name)
{
    static const uint32_t runs[] = {2, 9, 70};
    while (draft.position > 0 && !seam_step_is_call(&draft.conversation.steps[draft.position]))
        draft.position--;
    seam_step call = step_of(&draft);
    for (size_t i = 0; i < SEAM_COUNT(runs) && seam_step_is_call(&call); i++) {
        call.times = runs[i];
        const seam_draft variant = with_step(draft, call);
        emit(s, &variant, "%s-%u-times", name, (unsigned)runs[i]);
    }
}

static void sweep_answers(sweep *s, const seam_draft *draft, seam_rule rule)
{
    static const struct {
        const char *name;
        seam_action action;
        bool late;
    } answers[] = {
        {"throws", SEAM_ACTION_THROW, false},
        {"disconnects", SEAM_ACTION_DISCONNECT, false},
        {"stalls", SEAM_ACTION_STALL, false},
        {"is-late", SEAM_ACTION_RETURN, true},
    };
    for (size_t i = 0; i < (draft->manners.client ? 2 : SEAM_COUNT(answers)); i++) {
        rule.action = answers[i].action;
        rule.late = answers[i].late;
        const seam_draft variant = with_rule(*draft, rule);
        s->costly_in_group = 0;
        emit(s, &variant, "%s-%s", rule.method->name, answers[i].name);
        if (rule.action != SEAM_ACTION_DISCONNECT)
            sweep_runs(
                s, variant,
                seam_arena_printf(draft->arena, "%s-%s", rule.method->name, answers[i].name));
    }
}

/* What the conversation's objects can be asked, made from inside the callback or while it waits. */
static void sweep_reentry(sweep *s, const seam_draft *draft, seam_rule rule)
{
    const seam_catalog *catalog = draft->catalog;
    for (size_t i = 0, tried = 0; i < catalog->callable_count && tried < MOST_NEIGHBOURS; i++) {
        const seam_method *method = catalog->callable[i];
        seam_draft variant = with_rule(*draft, rule);
        if (!seam_draft_call_back_in(&variant, method))
            continue;
        tried++;
        s->costly_in_group = 0;
        emit(s, &variant, "%s-calls-%s", rule.method->name, method->name);
        if (draft->manners.client)
            continue;
        /* The same call while the callback still waits. */
        seam_draft longer = *draft;
        longer.position = longer.conversation.count;
        seam_draft_add_call(&longer, method);
        variant =
            with_rule(longer, (seam_rule){rule.method, rule.object, 0, SEAM_ACTION_RETURN, true});
        emit(s, &variant, "%s-outlasts-%s", rule.method->name, method->name);
    }
}

/* The caller leaves with the callback unanswered, and another comes and does the same. */
static void sweep_desertion(sweep *s, const seam_draft *draft, seam_rule rule)
{
    seam_draft variant = followed_by(*draft, seam_step_about(SEAM_STEP_CONNECT, NULL));
    seam_draft_borrow(&variant, &draft->conversation, 0, draft->conversation.count);
    rule.action = SEAM_ACTION_STALL;
    rule.nth = 1;
    variant = with_rule(variant, rule);
    emit(s, &variant, "%s-deserted", rule.method->name);
}

void seam_sweep_callback(const seam_draft *draft, seam_rule rule, seam_sweep_pass pass,
                         seam_sweeper *sweeper)
{
    sweep s = {.sweeper = sweeper, .pass = pass};
    sweep_values(&s, with_rule(*draft, rule), SEAM_SITE_ARGS);
}

void seam_sweep_conduct(const seam_draft *draft, seam_rule rule, seam_sweeper *sweeper)
{
    sweep s = {.sweeper = sweeper};
    sweep_answers(&s, draft, rule);
    sweep_reentry(&s, draft, rule);
    if (draft->manners.reconnects)
        sweep_desertion(&s, draft, rule);
}

void seam_sweep(const seam_draft *draft, seam_sweep_pass pass, seam_sweeper *sweeper)
{
    sweep s = {.sweeper = sweeper, .pass = pass};
    seam_step call = step_of(draft);
    sweep_values(&s, *draft, SEAM_SITE_ARGS);
    if (call.method->off_schema)
        return;
    if (pass == SEAM_SWEEP_QUICK) {
        sweep_timing(&s, draft);
        s.costly_in_group = 0;
        sweep_releases(&s, draft, NULL);
        sweep_predecessors(&s, draft);
    }
}

void seam_sweep_long_run(const seam_draft *draft, seam_sweeper *sweeper)
{
    seam_step call = step_of(draft);
    call.times = LONG_RUN;
    const seam_draft variant = with_step(*draft, call);
    emit(&(sweep){.sweeper = sweeper}, &variant, "%d-times", LONG_RUN);
}

void seam_sweep_access(const seam_draft *draft, seam_sweeper *sweeper)
{
    sweep s = {.sweeper = sweeper};
    const seam_step call = step_of(draft);
    const seam_sites sites = seam_sites_of(draft->arena, &call, 1);
    for (int links = 1; links >= 0; links--) {
        for (size_t i = 0; i < SEAM_MIN(sites.count, MOST_SITES) && !s.stopped; i++) {
            const seam_site *site = &sites.items[i];
            s.costly_in_group = 0;
            if (!site->value || site->name.size == 0)
                continue;
            if (links && !seam_value_has_items(site->value))
                vary_links(&s, draft, &sites, i);
            if (!links && site->field && !site->field->required &&
                seam_site_is_removable(&sites, i))
                vary(&s, *draft, &sites, i, NULL);
        }
    }
}

void seam_sweep_extremes(const seam_draft *draft, seam_map *done, seam_sweeper *sweeper)
{
    const seam_conversation *conversation = &draft->conversation;
    const seam_step *last = &conversation->steps[conversation->count - 1];
    const bool *produces = seam_conversation_labels_in_use(draft->arena, conversation);
    sweep s = {.sweeper = sweeper, .pass = SEAM_SWEEP_QUICK, .done = done};
    seam_draft at = *draft;
    for (at.position = conversation->count; at.position-- > 0;) {
        const seam_step *step = &conversation->steps[at.position];
        /* The last step has reached something new, so its own fields are always worth a try. */
        s.setting = step == last   ? seam_conversation_hash(conversation)
                    : last->method ? last->method->index
                                   : 0;
        if (!produces[step->label] || at.position + 2 >= conversation->count)
            sweep_values(&s, at, SEAM_SITE_ARGS);
    }
}

void seam_sweep_sequels(const seam_draft *draft, const seam_method *const *methods, size_t count,
                        seam_sweeper *sweeper)
{
    sweep s = {.sweeper = sweeper};
    seam_draft base = *draft;
    const seam_step last = base.conversation.steps[base.conversation.count - 1];
    base.position = base.conversation.count;
    for (size_t i = 0; i < count; i++) {
        seam_draft variant = base;
        s.costly_in_group = 0;
        if (seam_draft_add_call(&variant, methods[i]) && variant.position <= base.position + 2)
            emit(&s, &variant, "then-%s", methods[i]->name);
    }
    if (!seam_step_is_call(&last))
        return;
    /* A call that builds on earlier ones may not expect another to come between. */
    seam_draft before = base;
    const bool *produces = seam_conversation_labels_in_use(draft->arena, &base.conversation);
    const bool builds_on =
        --before.position > 0 && !produces[base.conversation.steps[before.position - 1].label];
    for (size_t i = 0; i < count && builds_on; i++) {
        seam_draft variant = before;
        s.costly_in_group = 0;
        if (seam_draft_add_call(&variant, methods[i]) && variant.position == before.position + 1)
            emit(&s, &variant, "after-%s", methods[i]->name);
    }
    sweep_releases(&s, &base, &last);
    const seam_draft again = followed_by(base, last);
    emit(&s, &again, "again");
}

void seam_sweep_raw(const seam_draft *draft, seam_sweeper *sweeper)
{
    const seam_catalog *catalog = draft->catalog;
    const seam_values frames = catalog->schema->raw_frames;
    sweep s = {.sweeper = sweeper};
    for (size_t i = 0; i < frames.count && !draft->manners.valid_only; i++) {
        seam_draft variant = followed_by(
            *draft, (seam_step){.kind = SEAM_STEP_RAW, .times = 1, .value = frames.items[i]});
        if (catalog->callable_count > 0)
            seam_draft_add_call(&variant, catalog->callable[0]);
        s.costly_in_group = 0;
        emit(&s, &variant, "raw-%zu", i + 1);
    }
}
