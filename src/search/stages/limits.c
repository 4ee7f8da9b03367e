/* Off-by-one mistakes sit at the last value that a target accepts, which its schema seldom states.
 * So each number of a call is bisected for that, and stays there while the next one is. */
#include "search/stages/stages.h"

#include "search/generate/boundaries.h"
#include "search/generate/mutate.h"
#include "search/generate/prose.h"
#include "search/goals/quantities.h"
#include "search/stages/variants.h"

#include <ctype.h>
#include <tgmath.h>

/* A number that may be this large is taken to have no limit. */
enum { FARTHEST = 1 << 17, MOST_FIELDS = 16, MOST_NUMBERS = 4, LONGEST_BASE = 8, MOST_FORMS = 3 };

typedef struct {
    const seam_entry **items;
    size_t count, next;
    seam_map forms;  /* by field and form of a value that has been taken up; by field, how many */
    seam_map limits; /* by a field's name, its number and the direction: the last one found */
} limits;

/* One number of the last call. */
typedef struct {
    seam_core *core;
    seam_conversation conversation;
    seam_sites sites;
    size_t index;
    seam_quantity quantity;
} number;

static void free_state(void *state)
{
    limits *l = state;
    seam_map_free(&l->forms);
    seam_map_free(&l->limits);
}

/* The numbers that it is or spells, in order, without the parts of a decimal one. */
static size_t numbers_in(const seam_site *site, seam_quantity found[SEAM_MOST_QUANTITIES])
{
    if (!site->value || (site->field && site->field->off_schema) ||
        site->matched->kind == SEAM_SHAPE_ENUM || site->matched->format ||
        (site->value->kind == SEAM_VALUE_TEXT && seam_may_be_address(site->value->bytes)))
        return 0;
    size_t count = 0;
    for (size_t i = 0, all = seam_quantities_of(site->matched, site->value, 0, found); i < all; i++)
        if (found[i].kind <= SEAM_QUANTITY_DIGITS && fabs(found[i].amount) < FARTHEST &&
            (count == 0 || found[i].at >= found[count - 1].at + found[count - 1].size))
            found[count++] = found[i];
    return count <= MOST_NUMBERS ? count : 0;
}

/* The same for values that differ only in their digits. */
static uint64_t form_of(const seam_site *site)
{
    uint64_t hash = seam_site_key(site) + 1;
    for (size_t i = 0; site->value->kind == SEAM_VALUE_TEXT && i < site->value->bytes.size; i++)
        if (!isdigit((uint8_t)site->value->bytes.data[i]))
            hash = seam_hash_mix(hash, (uint8_t)site->value->bytes.data[i]);
    return hash;
}

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    limits *l = state;
    const seam_entry *entry = notice->entry;
    if (!notice->promising || entry->malformed || entry->conversation.count > LONGEST_BASE ||
        !seam_conversation_has_only_calls(&entry->conversation))
        return;
    const seam_step *last = &entry->conversation.steps[entry->conversation.count - 1];
    if (entry->refused[last->label])
        return;
    const seam_sites sites = seam_sites_of(notice->transcript->arena, last, 1);
    seam_quantity found[SEAM_MOST_QUANTITIES];
    bool is_new = false;
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS); i++) {
        const seam_site *site = &sites.items[i];
        is_new |= numbers_in(site, found) > 0 &&
                  seam_map_number(&l->forms, seam_site_key(site)) < MOST_FORMS &&
                  seam_map_put(&l->forms, form_of(site))->number++ == 0 &&
                  ++seam_map_put(&l->forms, seam_site_key(site))->number;
    }
    if (is_new)
        SEAM_PUSH(&core->arena, l->items, l->count, entry);
}

/* Whether the target takes the call with that amount, which then stays in `n->conversation`. */
static bool is_accepted(number *n, int64_t amount)
{
    seam_core *core = n->core;
    const seam_site *site = &n->sites.items[n->index];
    const seam_value *value =
        seam_quantity_set(&core->work, site->value, n->quantity, (seam_amount)amount);
    if (!seam_site_takes(site, value) || !seam_may_be_valid(&core->work, site->shape, value))
        return false;
    const seam_conversation variant =
        seam_conversation_replace(&core->work, n->conversation, n->conversation.count - 1,
                                  seam_sites_set(&core->work, &n->sites, n->index, value));
    if (seam_try_variant(core, &variant).last != SEAM_OUTCOME_OK)
        return false;
    n->conversation = variant;
    return true;
}

/* Limits are mostly small, so a wide range is split at its geometric mean. */
static int64_t middle_of(int64_t a, int64_t b)
{
    const int64_t low = SEAM_MIN(a, b), high = SEAM_MAX(a, b);
    return low >= 0 && high > 8 * (low + 1) ? (int64_t)sqrt((double)((low + 1) * high))
                                            : low + (high - low) / 2;
}

/* Fields of one name mostly have one limit, so that is tried first, and then the number past it. */
static void bisect(limits *l, number *n, size_t position, int direction)
{
    const seam_site *site = &n->sites.items[n->index];
    const seam_conversation before = n->conversation;
    int64_t taken = (int64_t)n->quantity.amount;
    int64_t refused = direction > 0 ? FARTHEST : SEAM_MIN(taken, 0);
    if (refused == taken || is_accepted(n, refused)) {
        n->conversation = before;
        return;
    }
    const uint64_t key = seam_hash_bytes(site->name, 2 * position + (direction > 0));
    int64_t guess = (int64_t)seam_map_number(&l->limits, key);
    if (site->matched->kind == SEAM_SHAPE_INTEGER && site->matched->max > taken &&
        site->matched->max < refused)
        guess = (int64_t)site->matched->max;
    for (int turn = 0; (refused - taken) * direction > 1 && !n->core->over; turn++) {
        const int64_t hint = guess + (int64_t)turn * direction;
        const bool is_hinted = turn < 2 && (hint - taken) * (refused - hint) > 0;
        const int64_t amount = is_hinted ? hint : middle_of(taken, refused);
        *(is_accepted(n, amount) ? &taken : &refused) = amount;
    }
    seam_map_put(&l->limits, key)->number = (uint64_t)taken;
}

/* What a call takes at its limits, a later one may not. */
static void use_objects(seam_core *core, seam_conversation at_limits)
{
    if (at_limits.steps[at_limits.count - 1].method->changes_nothing)
        return;
    seam_draft draft = seam_core_draft(core, &core->rng, NULL);
    draft.conversation = at_limits;
    draft.position = at_limits.count;
    /* The second round has the objects that the first has made. */
    for (int round = 0; round < 2; round++)
        seam_mutate_interlude(&draft, 100, true);
    if (draft.conversation.count > at_limits.count)
        seam_play_unless_avoided(core, &draft.conversation, SEAM_TRIAGE_TRIM);
}

static bool run(seam_core *core, void *state)
{
    limits *l = state;
    if (l->next == l->count)
        return false;
    const seam_conversation base = l->items[l->next++]->conversation;
    for (int direction = 1; direction >= -1; direction -= 2) {
        number n = {.core = core, .conversation = base};
        for (size_t position = 0; n.index < MOST_FIELDS;) {
            seam_quantity found[SEAM_MOST_QUANTITIES];
            n.sites = seam_sites_of(&core->work, &n.conversation.steps[base.count - 1], 1);
            if (n.index >= n.sites.count)
                break;
            if (position < numbers_in(&n.sites.items[n.index], found)) {
                n.quantity = found[position];
                bisect(l, &n, position++, direction);
            } else {
                n.index++;
                position = 0;
            }
        }
        if (n.conversation.steps != base.steps)
            use_objects(core, n.conversation);
    }
    return true;
}

const seam_stage seam_stage_limits = {
    .name = "limits",
    .size = sizeof(limits),
    .free = free_state,
    .hear = hear,
    .run = run,
};
