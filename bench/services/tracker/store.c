#include "store.h"

#include "bugs.h"

#include <stdlib.h>
#include <string.h>

json_t *watch_result(const char *event, const ticket *t)
{
    return json_pack("{ss sI}", "event", event, "revision", (json_int_t)t->revision);
}

static void end_watch(store *s, size_t i, const char *event)
{
    watch *w = &s->watches[i];
    json_t *response = json_pack("{ss so so}", "jsonrpc", "2.0", "id", w->request, "result",
                                 watch_result(event, w->ticket));
    s->send(response);
    json_decref(response);
    memmove(w, w + 1, (--s->watch_count - i) * sizeof *w);
}

void store_watch(store *s, json_t *request, ticket *t)
{
    if (s->watch_count == MAX_WATCHES)
        end_watch(s, 0, "expired");
    s->watches[s->watch_count++] = (watch){json_incref(request), t, t->revision};
}

void store_wake(store *s)
{
    for (size_t i = s->watch_count; i-- > 0;)
        if (s->watches[i].ticket->revision != s->watches[i].revision)
            end_watch(s, i, "changed");
}

static void release_project(store *s, void *record)
{
    project *p = record;
    for (size_t i = s->counts[TICKETS]; i-- > 0;)
        if (((ticket *)s->records[TICKETS][i])->project == p)
            store_remove(s, TICKETS, s->records[TICKETS][i]);
    for (size_t i = s->counts[SPRINTS]; i-- > 0;)
        if (((sprint *)s->records[SPRINTS][i])->project == p)
            store_remove(s, SPRINTS, s->records[SPRINTS][i]);
    json_decref(p->name);
}

static void release_sprint(store *s, void *record)
{
    for (size_t i = 0; i < s->counts[TICKETS]; i++) {
        ticket *t = s->records[TICKETS][i];
        if (t->sprint == record)
            t->sprint = NULL;
        if (!planted(BUG_CARRIED_OVER) && t->carried_from == record)
            t->carried_from = NULL;
    }
}

static void release_ticket(store *s, void *record)
{
    ticket *t = record;
    for (size_t i = 0; i < s->watch_count;) {
        const bool ends = s->watches[i].ticket == t;
        if (ends)
            end_watch(s, i, "deleted");
        if (planted(BUG_SECOND_WATCHER) || !ends)
            i++;
    }
    for (size_t i = s->counts[COMMENTS]; t->comments && i-- > 0;)
        if (((comment *)s->records[COMMENTS][i])->ticket == t)
            store_remove(s, COMMENTS, s->records[COMMENTS][i]);
    for (size_t i = 0; i < s->counts[TICKETS]; i++) {
        ticket *child = s->records[TICKETS][i];
        if (child->parent == t)
            child->parent = NULL;
    }
    for (size_t i = 0; i < HISTORY; i++)
        json_decref(t->titles[i]);
    json_decref(t->assignee);
    json_decref(t->origin);
}

static void release_comment(store *s, void *record)
{
    (void)s;
    comment *c = record;
    c->ticket->comments--;
    json_decref(c->body);
}

/* Tickets hold labels by id, and pass over those that are gone. */
static void release_label(store *s, void *record)
{
    (void)s;
    json_decref(((label *)record)->name);
}

static const struct {
    size_t size, limit;
    void (*release)(store *s, void *record);
} kinds[KINDS] = {
    [PROJECTS] = {sizeof(project), 16, release_project},
    [SPRINTS] = {sizeof(sprint), 16, release_sprint},
    [TICKETS] = {sizeof(ticket), 64, release_ticket},
    [COMMENTS] = {sizeof(comment), TABLE_SIZE, release_comment},
    [LABELS] = {sizeof(label), 16, release_label},
};

void *store_add(store *s, kind k)
{
    if (s->counts[k] == kinds[k].limit)
        store_remove(s, k, s->records[k][0]);
    uint32_t *record = calloc(1, kinds[k].size);
    if (!record)
        abort();
    do
        *record = draw(&s->ids) >> 1;
    while (!*record || store_find(s, k, *record));
    return s->records[k][s->counts[k]++] = record;
}

void *store_find(const store *s, kind k, uint32_t id)
{
    for (size_t i = 0; i < s->counts[k]; i++)
        if (*(const uint32_t *)s->records[k][i] == id)
            return s->records[k][i];
    return NULL;
}

void store_remove(store *s, kind k, void *record)
{
    void **table = s->records[k];
    size_t i = 0;
    while (table[i] != record)
        i++;
    memmove(table + i, table + i + 1, (--s->counts[k] - i) * sizeof *table);
    kinds[k].release(s, record);
    free(record);
}

void store_clear(store *s)
{
    while (s->watch_count)
        json_decref(s->watches[--s->watch_count].request);
    for (kind k = PROJECTS; k < KINDS; k++)
        while (s->counts[k])
            store_remove(s, k, s->records[k][0]);
}
