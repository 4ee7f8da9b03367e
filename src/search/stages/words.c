/* Sends each field the texts that parsers take or trip over, and the literals of the target's
 * files. A text of the right form is what leads on to the comparisons behind a parser. */
#include "search/stages/stages.h"

#include "search/generate/boundaries.h"
#include "search/generate/phrases.h"
#include "search/goals/names.h"
#include "search/goals/solve.h"
#include "search/stages/entry_queue.h"
#include "search/stages/variants.h"

#include <ctype.h>

enum {
    WORDS_IN_A_TURN = 6,
    HEAD_START = 250,
    MOST_LITERALS = 200,
    MOST_FIELDS = 32,
    MOST_NUMBERS = 6
};

/* The commonest first. Numbers differ, so that an operand shows which one it is. */
static const char *const forms[] = {
    "37",         "a-b",        "b:c",         "b,c",
    "b c",        "2024-02-29", "(",           "%",
    "{}",         "b=c",        "b.c",         "b/c",
    "-3",         "2.5",        "0",           "12:34",
    "b'c",        "b\"c",       "constructor", " ",
    "null",       "[]",         "\\",          "\xc3\xa9",
    "5m",         "4.6.8",      "3-9",         "2024-02-29T12:34:56Z",
    "Bcdefghijk", "b@c.test",   "{b}",         "__proto__",
    "b\nc",       "*",          "6/0",         "2023-13-45",
    "1e999",      "nan",        "\xc2\xb2",    "2024-02-29T12:34:56",
    "{\"b\":7}",  "[7]",        "b_c",         "99999999999999999999",
    "b;c",        "b|c",        "#b",          "9999-12-31",
    "b:",         ",",          "b AND",       "http://example.invalid:81/b?c=d",
    "$b",         "true",       "0001-01-01",  "\xf0\x9f\x98\x80",
};

typedef struct {
    size_t next;             /* word */
    const seam_entry *stuck; /* until it succeeds: the latest in which it was refused anew */
    bool works;
} progress;

typedef struct {
    progress *methods;      /* by index */
    seam_map refusals;      /* by field: how many more words it has refused than taken */
    seam_entry_queue fresh; /* entries that reached new code */
} words;

static void free_state(void *state)
{
    words *w = state;
    seam_map_free(&w->refusals);
}

static void init(seam_core *core, void *state)
{
    words *w = state;
    w->methods =
        seam_arena_alloc(&core->arena, core->options.schema->method_count, sizeof *w->methods);
}

/* A method that has never succeeded may be waiting for just such a text. So it starts over each
 * time that it gets further. */
static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    const seam_entry *entry = notice->entry;
    if (!notice->promising || entry->malformed)
        return;
    const seam_step *last = &entry->conversation.steps[entry->conversation.count - 1];
    progress *p = last->method ? &((words *)state)->methods[last->method->index] : NULL;
    if (p && seam_news_has_edges(entry->firsts))
        seam_entry_queue_add(&((words *)state)->fresh, core, entry);
    if (!p || p->works)
        return;
    p->works = seam_corpus_has_recipe(&core->corpus, last->method);
    if (p->works || !p->stuck ||
        (core->novelty.edge_count > 0 ? seam_news_has_edges(entry->firsts)
                                      : entry->conversation.count > p->stuck->conversation.count))
        *p = (progress){.stuck = entry, .works = p->works};
}

static size_t count_words(const seam_core *core)
{
    const size_t literals =
        SEAM_MIN(core->options.dictionary->literal_count, (size_t)MOST_LITERALS);
    return literals > 0                ? 2 * SEAM_MAX(literals, SEAM_COUNT(forms))
           : core->options.comparisons ? SEAM_COUNT(forms)
                                       : 0;
}

/* Literals and forms take turns. NULL past the end of either. */
static const seam_value *word_at(seam_core *core, size_t turn)
{
    const seam_dictionary *dictionary = core->options.dictionary;
    const size_t index = dictionary->literal_count > 0 ? turn / 2 : turn;
    if (dictionary->literal_count > 0 && turn % 2 == 0)
        return index < dictionary->literal_count ? dictionary->literals[index] : NULL;
    return index < SEAM_COUNT(forms) ? seam_value_text(&core->work, seam_bytes_of(forms[index]))
                                     : NULL;
}

static void send_word(seam_core *core, const seam_draft *draft, const seam_value *word,
                      seam_map *refusals)
{
    const size_t last = draft->conversation.count - 1;
    const seam_sites sites = seam_sites_of(draft->arena, &draft->conversation.steps[last], 1);
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS) && !core->over; i++) {
        const seam_site *site = &sites.items[i];
        if ((site->value && site->value->kind == SEAM_VALUE_REFERENCE) ||
            (site->field && site->field->off_schema) || !seam_site_takes(site, word) ||
            !seam_may_be_valid(draft->arena, site->shape, word))
            continue;
        const seam_conversation variant =
            seam_conversation_with_value(draft->arena, draft->conversation, last, &sites, i, word);
        const seam_attempt attempt = seam_try_variant(core, &variant);
        if (!attempt.play)
            continue;
        /* What a choosy field takes is worth sending again, beside other values. */
        uint64_t *balance = &seam_map_put(refusals, seam_site_key(site))->number;
        *balance += attempt.last == SEAM_OUTCOME_OK ? UINT64_MAX : 1;
        if (attempt.last == SEAM_OUTCOME_OK && (int64_t)*balance > 0)
            seam_goals_add_answer(&core->goals, site, word);
    }
}

static void send_text(seam_core *core, const seam_entry *entry, const seam_sites *sites,
                      size_t index, const seam_value *text)
{
    if (!seam_value_equal(text, sites->items[index].value) &&
        seam_may_be_valid(&core->work, sites->items[index].shape, text))
        seam_goals_play_changed(core, &entry->conversation,
                                seam_conversation_with_value(&core->work, entry->conversation,
                                                             entry->conversation.count - 1, sites,
                                                             index, text));
}

/* New code may hand a field to another parser, so a number and tangles of punctuation are added to
 * each, or take the place of a mere letter. Each number among other things becomes 0. */
static void trip_parsers(seam_core *core, const seam_entry *entry)
{
    static const char *const tails[] = {"37", "(%'\\-{", SEAM_MARKS};
    seam_arena *arena = &core->work;
    const size_t last = entry->conversation.count - 1;
    const seam_sites sites = seam_sites_of(arena, &entry->conversation.steps[last], 1);
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS); i++) {
        const seam_value *old = sites.items[i].value;
        if (!old || old->kind != SEAM_VALUE_TEXT || old->times > 1 ||
            (!core->options.stepwise && old->bytes.size <= 1))
            continue;
        const seam_bytes text = old->bytes;
        const size_t kept = text.size > 1 ? text.size : 0;
        for (size_t k = 0; k < SEAM_COUNT(tails); k++)
            send_text(
                core, entry, &sites, i,
                seam_value_patch(arena, old, kept, text.size - kept, seam_bytes_of(tails[k])));
        for (size_t at = 0, end, numbers = 0; at < text.size && numbers < MOST_NUMBERS; at = end) {
            end = seam_token_end(text, at);
            if (isdigit((uint8_t)text.data[at]) &&
                (at == 0 || !isalpha((uint8_t)text.data[at - 1])) && ++numbers)
                send_text(core, entry, &sites, i,
                          seam_value_patch(arena, old, at, end - at, seam_bytes_of("0")));
        }
    }
}

static bool run(seam_core *core, void *state)
{
    words *w = state;
    progress *all = w->methods;

    const seam_entry *entry = seam_entry_queue_take(&w->fresh, core, 1);
    if (entry)
        trip_parsers(core, entry);
    /* Unless each play shows where a word leads, getting the methods to work comes first. */
    if (!core->options.stepwise && core->calls < HEAD_START * core->catalog.callable_count)
        return entry != NULL;
    const seam_method *method = NULL;
    for (size_t i = 0; i < core->catalog.callable_count; i++) {
        const seam_method *other = seam_core_method(core, i);
        if (!other->off_schema && (!method || all[other->index].next < all[method->index].next))
            method = other;
    }
    const size_t count = count_words(core);
    if (!method || all[method->index].next >= count)
        return entry != NULL;
    const size_t first = all[method->index].next;
    all[method->index].next += WORDS_IN_A_TURN;
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    if (all[method->index].stuck && !seam_corpus_has_recipe(&core->corpus, method))
        draft.conversation = all[method->index].stuck->conversation;
    else if (!seam_draft_add_call(&draft, method))
        return true;
    for (size_t turn = first; turn < SEAM_MIN(first + WORDS_IN_A_TURN, count); turn++) {
        const seam_value *word = word_at(core, turn);
        if (word)
            send_word(core, &draft, word, &w->refusals);
    }
    return true;
}

const seam_stage seam_stage_words = {
    .name = "words",
    .size = sizeof(words),
    .init = init,
    .free = free_state,
    .hear = hear,
    .run = run,
};
