/* Deciding whether, and in what form, the corpus keeps a conversation. */
#include "search/core.h"

#include "search/goals/slice.h"

enum { MOST_TRIMS = 16, UNSTEADY_TRIES = 3, MOST_UNSTEADY = 100000, DEAREST_STUDIED = 40 };

/* A target that cannot be connected to again has to be started again. */
static bool ends_target(const seam_core *core, const seam_conversation *conversation)
{
    for (size_t i = 0; i < conversation->count && !core->options.constraints.reconnects; i++)
        if (conversation->steps[i].kind == SEAM_STEP_DISCONNECT)
            return true;
    return false;
}

/* NULL if the corpus has it already. */
static seam_entry *admit(seam_core *core, const seam_conversation *conversation,
                         const seam_play *play, seam_news news, seam_origin origin)
{
    const seam_news firsts = seam_novelty_novel_part(&core->novelty, &core->triage_arena, news);
    seam_novelty_accept(&core->novelty, news);
    seam_entry *entry = seam_corpus_add(&core->corpus, conversation, &play->transcript, firsts);
    if (!entry)
        return NULL;
    /* A new hit count is common, and seldom leads anywhere. */
    core->yield += news.novel ? 1 : news.count > 0 ? 0.125 : 0.5;
    entry->cost += ends_target(core, conversation) ? DEAREST_STUDIED : 0;
    const bool too_dear =
        core->options.constraints.client ? conversation->count > 2 : entry->cost > DEAREST_STUDIED;
    const bool promising =
        news.novel && conversation->count > 0 && !too_dear && origin != SEAM_ORIGIN_PEER;
    core->options.comparisons |= promising && play->features.comparisons;
    seam_core_notify(core, (seam_notice){.kind = SEAM_NOTICE_ENTRY,
                                         .transcript = &play->transcript,
                                         .entry = entry,
                                         .promising = promising});
    if (news.novel)
        seam_catalog_discover(&core->catalog, &play->transcript);
    if (origin == SEAM_ORIGIN_NEW)
        core->runner->keep(core->runner, &entry->conversation);
    return entry;
}

static void admit_new(seam_core *core, const seam_conversation *conversation, const seam_play *play,
                      seam_news news, seam_triage how)
{
    seam_entry *entry =
        news.count > 0 ? admit(core, conversation, play, news, SEAM_ORIGIN_NEW) : NULL;
    if (entry)
        entry->guessed = how == SEAM_TRIAGE_HINT;
}

/* Begins the triage of a play, and forgets the one before. */
static seam_news news_of(seam_core *core, const seam_play *play)
{
    seam_arena_reset(&core->triage_arena);
    return seam_novelty_of(&core->novelty, &core->triage_arena, play);
}

/* Where there is new code, that must be reached, however often. Otherwise all of the news must
 * come. */
static bool still_shows(seam_core *core, seam_conversation conversation, seam_news news)
{
    const seam_play *play =
        conversation.count > 0 ? seam_core_play(core, &conversation, false) : NULL;
    if (!play || seam_news_has_edges(news))
        return play && seam_news_is_reached(news, play);
    return seam_novelty_repeated(&core->novelty, &core->triage_arena, news, play).count ==
           news.count;
}

/* Drops the steps that `needed` lacks, in ever shorter runs. */
static seam_conversation without_spare_steps(seam_core *core, seam_conversation conversation,
                                             const seam_conversation *needed, seam_news news)
{
    seam_arena *arena = &core->triage_arena;
    uint32_t *spare = NULL;
    size_t count = 0;
    for (size_t i = 0; i < conversation.count; i++)
        if (seam_conversation_find(needed, conversation.steps[i].label) == SIZE_MAX)
            SEAM_PUSH(arena, spare, count, conversation.steps[i].label);
    int tries = MOST_TRIMS;
    for (size_t size = count / 2; size > 0; size /= 2) {
        for (size_t from = 0; from < count && tries > 0; from += size) {
            bool *dropped = seam_arena_alloc(arena, conversation.count, sizeof *dropped);
            for (size_t i = from; i < SEAM_MIN(from + size, count); i++) {
                const size_t place = seam_conversation_find(&conversation, spare[i]);
                if (place != SIZE_MAX)
                    dropped[place] = true;
            }
            const seam_conversation shorter = seam_conversation_drop(arena, conversation, dropped);
            if (shorter.count < conversation.count && shorter.count > needed->count &&
                tries-- > 0 && still_shows(core, shorter, news))
                conversation = shorter;
        }
    }
    return conversation;
}

static seam_conversation with_fewer_repeats(seam_core *core, seam_conversation conversation,
                                            seam_news news)
{
    for (size_t i = 0; i < conversation.count; i++) {
        for (seam_step step = conversation.steps[i]; step.times > 1;) {
            step.times = step.times > 4 ? step.times / 4 + 1 : 1;
            const seam_conversation fewer =
                seam_conversation_replace(&core->triage_arena, conversation, i, step);
            if (!still_shows(core, fewer, news))
                break;
            conversation = fewer;
        }
    }
    return conversation;
}

/* Leftover state would make the steps that such a call needs seem spare. */
static bool has_lead_up(const seam_core *core, seam_conversation conversation)
{
    for (size_t i = 1; i < conversation.count && conversation.count <= SEAM_LONGEST_LEAD_UP; i++)
        if (seam_step_is_call(&conversation.steps[i]) &&
            seam_corpus_recipes(&core->corpus, conversation.steps[i].method)->needs_lead_up)
            return true;
    return false;
}

/* Bisects for the step that brings the news. That mostly needs only the steps that it refers to. */
static seam_conversation trim(seam_core *core, seam_conversation conversation, seam_news news)
{
    for (size_t low = 0; low + 1 < conversation.count;) {
        seam_conversation start = conversation;
        start.count = (low + conversation.count + 1) / 2;
        if (still_shows(core, start, news))
            conversation = start;
        else
            low = start.count;
    }
    if (has_lead_up(core, conversation))
        return conversation;
    const seam_conversation slice = seam_conversation_slice(&core->triage_arena, conversation);
    const bool suffices = slice.count == conversation.count || still_shows(core, slice, news);
    return with_fewer_repeats(
        core, suffices ? slice : without_spare_steps(core, conversation, &slice, news), news);
}

/* Each rule that led to new code becomes an entry by itself. */
static void triage_segments(seam_core *core, const seam_conversation *conversation,
                            const seam_play *play, seam_triage how)
{
    seam_arena *arena = &core->triage_arena;
    for (size_t i = 0; i < play->segment_count; i++) {
        const seam_coverage_segment *segment = &play->segments[i];
        if (!segment->rule)
            continue;
        seam_arena_reset(arena);
        const seam_conversation alone = {segment->rule, 1, conversation->last_label};
        const seam_play part = {.transcript = {.arena = arena}, .features = segment->features};
        const seam_news news = seam_novelty_of(&core->novelty, arena, &part);
        if (news.count > 0 && seam_conversation_in_order(arena, &alone))
            admit_new(core, &alone, play, news, how);
    }
}

static const seam_play *play_again(seam_core *core, const seam_conversation *conversation,
                                   seam_triage how)
{
    if (how == SEAM_TRIAGE_RANDOM)
        seam_core_restart(core, SEAM_RESTART_TRIAGE);
    return seam_core_play(core, conversation, false);
}

/* Code that one conversation reached by chance is left for a steadier one to claim, a few times. */
static bool may_come_again(seam_core *core, seam_news novel)
{
    /* Errors with a random word in them never come again, and there is no end of them. */
    if (core->unsteady.count > MOST_UNSTEADY)
        return false;
    bool hopeful = false;
    for (size_t i = 0; i < novel.count; i++)
        hopeful |= seam_map_put(&core->unsteady, novel.items[i])->number++ < UNSTEADY_TRIES;
    return hopeful;
}

/* New code must be reached a second time to be trimmed, or chance would decide what is dropped. New
 * hit counts come too often to be worth any play, and a client is too dear to run again. */
void seam_core_triage(seam_core *core, const seam_conversation *conversation, const seam_play *play,
                      seam_triage how)
{
    seam_arena *arena = &core->triage_arena;
    const bool trims = (how == SEAM_TRIAGE_TRIM || how == SEAM_TRIAGE_RANDOM) &&
                       !core->options.constraints.client && conversation->count > 1;
    triage_segments(core, conversation, play, how);
    seam_news news = news_of(core, play);
    seam_conversation kept = *conversation;
    /* Where coverage shows the user's code, a new kind of reply alone is not worth slow plays. */
    const bool is_worthy =
        core->options.stepwise && seam_conversation_has_only_calls(conversation)
            ? seam_news_has_edges(seam_novelty_novel_part(&core->novelty, arena, news))
            : news.novel;
    if (is_worthy && trims && (play = play_again(core, conversation, how))) {
        const seam_news novel = seam_novelty_novel_part(&core->novelty, arena, news);
        const seam_news steady = seam_novelty_repeated(&core->novelty, arena, novel, play);
        if (steady.count == 0 && may_come_again(core, novel))
            return;
        if (steady.count > 0) {
            kept = trim(core, kept, steady);
            if ((play = seam_core_play(core, &kept, false)))
                news = seam_novelty_of(&core->novelty, arena, play);
        }
    }
    if (play)
        admit_new(core, &kept, play, news, how);
    else
        seam_novelty_accept(&core->novelty, news);
}

void seam_core_adopt(seam_core *core, const seam_conversation *conversation, const seam_play *play)
{
    admit(core, conversation, play, news_of(core, play), SEAM_ORIGIN_NEW);
}

static bool calls_skipped(const seam_core *core, const seam_conversation *conversation)
{
    for (size_t i = 0; i < conversation->count; i++) {
        const seam_method *method = conversation->steps[i].method;
        if (method && !core->catalog.facts[method->index].callable)
            return true;
    }
    return false;
}

void seam_core_offer(seam_core *core, const seam_conversation *conversation, seam_origin origin)
{
    seam_arena_reset(&core->work);
    const seam_conversation seed =
        seam_conversation_without_expectations(&core->work, *conversation);
    const seam_play *play = calls_skipped(core, &seed) ? NULL : seam_core_play(core, &seed, false);
    if (!play)
        return;
    const seam_news news = news_of(core, play);
    if (news.count > 0)
        admit(core, &seed, play, news, origin);
}
