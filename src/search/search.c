#include "search/search.h"

#include "base/buffer.h"
#include "search/generate/mutate.h"
#include "search/scheduler.h"

#include <stdlib.h>

enum { MOST_IDLE_TURNS = 10000 };

struct seam_search {
    seam_core core;
    seam_scheduler *scheduler;
    unsigned idle_turns; /* since the last play */
};

bool seam_search_names_have(seam_search_names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0)
            return true;
    return false;
}

static seam_search_names all_names(seam_arena *arena)
{
    seam_search_names names = {0};
    for (int client = 0; client < 2; client++) {
        const seam_schedule schedule = seam_schedule_for((seam_constraints){.client = client});
        for (size_t i = 0; i < schedule.count; i++)
            if (!seam_search_names_have(names, schedule.rows[i].stage->name))
                SEAM_PUSH(arena, names.items, names.count, schedule.rows[i].stage->name);
    }
    for (size_t i = 0; i < SEAM_MUTATORS; i++)
        SEAM_PUSH(arena, names.items, names.count, seam_mutator_name(i));
    return names;
}

bool seam_search_names_read(seam_arena *arena, const char *list, seam_search_names *names,
                            seam_error *err)
{
    const seam_search_names known = all_names(arena);
    for (const char *at = list; *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        const char *name = seam_arena_copy(arena, (seam_bytes){at, strcspn(at, ", ")}).data;
        if (!seam_search_names_have(known, name)) {
            seam_buffer all = {0};
            for (size_t i = 0; i < known.count; i++)
                seam_buffer_printf(&all, " %s", known.items[i]);
            seam_error_set(err, "no stage or mutator is named '%s'; there are:%s", name,
                           seam_buffer_finish(&all, arena).data);
            return false;
        }
        SEAM_PUSH(arena, names->items, names->count, name);
    }
    return true;
}

seam_search *seam_search_new(seam_search_options options, seam_runner *runner)
{
    seam_search *search = seam_resize(NULL, 1, sizeof *search);
    search->idle_turns = 0;
    seam_core_init(&search->core, options, runner);
    search->scheduler = seam_scheduler_new(&search->core, seam_schedule_for(options.constraints));
    return search;
}

void seam_search_offer(seam_search *search, const seam_conversation *conversation,
                       seam_origin origin)
{
    if (origin != SEAM_ORIGIN_NEW && seam_scheduler_begin(search->scheduler))
        seam_core_restart(&search->core, SEAM_RESTART_SAVED_CORPUS);
    search->core.origin = "corpus";
    seam_core_offer(&search->core, conversation, origin);
}

bool seam_search_advance(seam_search *search)
{
    const uint64_t before = search->core.calls;
    seam_scheduler_advance(search->scheduler);
    search->idle_turns = search->core.calls > before ? 0 : search->idle_turns + 1;
    return !search->core.over && search->idle_turns < MOST_IDLE_TURNS;
}

const char *seam_search_origin(const seam_search *search)
{
    return search->core.origin;
}

const seam_lessons *seam_search_lessons(const seam_search *search)
{
    return search->core.lessons;
}

const seam_uniques *seam_search_uniques(const seam_search *search)
{
    return &search->core.uniques;
}

size_t seam_search_edges(const seam_search *search)
{
    return search->core.novelty.edge_count;
}

size_t seam_search_corpus_size(const seam_search *search)
{
    return search->core.corpus.count;
}

void seam_search_free(seam_search *search)
{
    seam_scheduler_free(search->scheduler);
    seam_core_free(&search->core);
    free(search);
}
