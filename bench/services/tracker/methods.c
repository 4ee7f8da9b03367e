#include "methods.h"

#include "bugs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"

static const char *const priorities[] = {"normal", "low", "high", "urgent", NULL};
static const char *const statuses[] = {"open", "doing", "done", NULL};
static const char *const sprint_states[] = {"planned", "active", "closed"};

static void *read_record(store *s, params *p, const char *name, kind k)
{
    void *record = store_find(s, k, read_integer(p, name, 1, INT32_MAX));
    return record ? record : refuse(p->call, NOT_FOUND, "Not found", name);
}

static ticket *read_ticket(store *s, params *p, const char *name)
{
    const char *key = read_word(p, name, UPPER DIGITS "-", 4, 16);
    for (size_t i = 0; i < s->counts[TICKETS]; i++) {
        ticket *t = s->records[TICKETS][i];
        if (strcmp(t->key, key) == 0)
            return t;
    }
    refuse(p->call, NOT_FOUND, "Not found", name);
    return NULL;
}

static json_t *conflict(params *p, const char *why)
{
    return refuse(p->call, CONFLICT, "Conflict", why);
}

static json_t *delete_record(store *s, params *p, kind k, void *record)
{
    if (!complete(p))
        return NULL;
    store_remove(s, k, record);
    return json_true();
}

/* Projects */

static json_t *show_project(const project *it)
{
    return json_pack("{si ss sO}", "id", it->id, "key", it->key, "name", it->name);
}

static json_t *project_create(store *s, params *p)
{
    const char *key = read_word(p, "key", UPPER, 2, 5);
    json_t *name = has(p, "name") ? read_text(p, "name", 1, 40) : json_null();
    if (!complete(p))
        return NULL;
    for (size_t i = 0; i < s->counts[PROJECTS]; i++)
        if (strcmp(((project *)s->records[PROJECTS][i])->key, key) == 0)
            return conflict(p, "the key is taken");
    project *it = store_add(s, PROJECTS);
    snprintf(it->key, sizeof it->key, "%s", key);
    it->name = json_incref(name);
    return show_project(it);
}

static json_t *project_list(store *s, params *p)
{
    if (!complete(p))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < s->counts[PROJECTS]; i++)
        json_array_append_new(list, show_project(s->records[PROJECTS][i]));
    return list;
}

static json_t *project_delete(store *s, params *p)
{
    return delete_record(s, p, PROJECTS, read_record(s, p, "project", PROJECTS));
}

/* Tickets */

static json_t *show_ticket(const ticket *t)
{
    return json_pack("{ss sI sO ss ss si}", "key", t->key, "revision", (json_int_t)t->revision,
                     "title", t->titles[0], "status", statuses[t->status], "priority",
                     priorities[t->priority], "estimate", t->estimate);
}

static void revise(ticket *t, json_t *title)
{
    json_incref(title);
    json_decref(t->titles[HISTORY - 1]);
    memmove(t->titles + 1, t->titles, (HISTORY - 1) * sizeof *t->titles);
    t->titles[0] = title;
    t->revision++;
}

static ticket *add_ticket(store *s, project *owner, json_t *title)
{
    ticket *t = store_add(s, TICKETS);
    t->project = owner;
    t->number = ++owner->last_number;
    t->revision = HISTORY + (draw(&s->ids) >> 2);
    snprintf(t->key, sizeof t->key, "%s-%" PRIu32, owner->key, t->number);
    revise(t, title);
    return t;
}

static json_t *ticket_create(store *s, params *p)
{
    project *owner = read_record(s, p, "project", PROJECTS);
    json_t *title = read_text(p, "title", 1, 80);
    const unsigned priority = has(p, "priority") ? read_choice(p, "priority", priorities) : 0;
    const uint32_t estimate = has(p, "estimate") ? read_integer(p, "estimate", 0, 40) : 0;
    if (!complete(p))
        return NULL;
    ticket *t = add_ticket(s, owner, title);
    t->priority = priority;
    t->estimate = estimate;
    return show_ticket(t);
}

static json_t *ticket_import(store *s, params *p)
{
    project *owner = read_record(s, p, "project", PROJECTS);
    json_t *title = read_text(p, "title", 1, 80);
    params source = read_object(p, "source");
    const char *system = read_word(&source, "system", LOWER, 1, 12);
    const uint32_t number = read_integer(&source, "number", 0, UINT32_MAX);
    if (!complete(&source) || !complete(p))
        return NULL;
    ticket *t = add_ticket(s, owner, title);
    t->origin = json_sprintf("%s#%" PRIu32, system, number);
    /* Left from a migration, in which this one ticket was imported below an epic. */
    if (planted(BUG_LEGACY_IMPORT) && number == magic.legacy_id &&
        strcmp(system, magic.legacy_system) == 0)
        t->priority = t->parent->priority;
    return show_ticket(t);
}

/* The keys from the topmost ancestor down to the ticket. */
static json_t *show_path(const ticket *t)
{
    json_t *path = t->parent ? show_path(t->parent) : json_array();
    json_array_append_new(path, json_string(t->key));
    return path;
}

static json_t *show_label(const label *it)
{
    return json_pack("{si sO so}", "id", it->id, "name", it->name, "colour",
                     json_sprintf("#%06" PRIx32, it->colour));
}

static json_t *show_labels(const store *s, const ticket *t)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MAX_LABELS; i++) {
        const label *it = store_find(s, LABELS, t->labels[i]);
        if (it)
            json_array_append_new(list, show_label(it));
    }
    return list;
}

static json_t *show_sprint(const sprint *it)
{
    return it ? json_pack("{si ss si}", "id", it->id, "state", sprint_states[it->state], "capacity",
                          it->capacity)
              : NULL;
}

static json_t *ticket_get(store *s, params *p)
{
    const ticket *t = read_ticket(s, p, "ticket");
    if (!complete(p))
        return NULL;
    return json_pack("{so so so sO* sO* so* so*}", "ticket", show_ticket(t), "path", show_path(t),
                     "labels", show_labels(s, t), "assignee", t->assignee, "origin", t->origin,
                     "sprint", show_sprint(t->sprint), "carriedFrom", show_sprint(t->carried_from));
}

static json_t *ticket_update(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    const uint32_t revision =
        has(p, "ifRevision") ? read_integer(p, "ifRevision", 1, UINT32_MAX) : 0;
    params set = read_object(p, "set");
    if (!t)
        return NULL;
    json_t *title = has(&set, "title") ? read_text(&set, "title", 1, 80) : t->titles[0];
    const unsigned priority =
        has(&set, "priority") ? read_choice(&set, "priority", priorities) : t->priority;
    const uint32_t estimate =
        has(&set, "estimate") ? read_integer(&set, "estimate", 0, 40) : t->estimate;
    const json_t *assignee = json_object_get(set.object, "assignee");
    if (json_is_null(assignee))
        read_any(&set, "assignee");
    else if (assignee)
        read_word(&set, "assignee", LOWER, 1, 12);
    if (!complete(&set) || !complete(p))
        return NULL;
    if (revision && revision != t->revision)
        return conflict(p, "the ticket has changed");
    if (assignee) {
        const char *user = json_string_value(assignee);
        json_decref(t->assignee);
        t->assignee = planted(BUG_NULL_ASSIGNEE) || user ? json_stringn(user, strlen(user)) : NULL;
    }
    t->priority = priority;
    t->estimate = estimate;
    revise(t, title);
    return show_ticket(t);
}

static json_t *ticket_revert(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    const uint32_t revision = read_integer(p, "revision", 1, UINT32_MAX);
    if (!complete(p))
        return NULL;
    const uint32_t age = t->revision - revision;
    if ((planted(BUG_OLDEST_REVISION) ? age > HISTORY : age >= HISTORY) || !t->titles[age])
        return refuse(p->call, NOT_FOUND, "Not found", "revision");
    revise(t, t->titles[age]);
    return show_ticket(t);
}

static json_t *ticket_transition(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    const ticket_status status = read_choice(p, "status", statuses);
    if (!complete(p))
        return NULL;
    if (status == t->status || (t->status == DONE && status != OPEN))
        return conflict(p, "no such transition");
    t->status = status;
    revise(t, t->titles[0]);
    return show_ticket(t);
}

static json_t *ticket_set_parent(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    ticket *parent = has(p, "parent") ? read_ticket(s, p, "parent") : NULL;
    if (!complete(p))
        return NULL;
    for (const ticket *up = parent; up; up = planted(BUG_PARENT_CYCLE) ? NULL : up->parent)
        if (up == t)
            return conflict(p, "a ticket cannot be below itself");
    t->parent = parent;
    return show_path(t);
}

static json_t *ticket_label(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    const label *it = read_record(s, p, "label", LABELS);
    const bool off = has(p, "remove") && read_boolean(p, "remove");
    if (!complete(p))
        return NULL;
    uint32_t *vacant = NULL;
    for (uint32_t *slot = t->labels; slot < t->labels + MAX_LABELS; slot++)
        if (*slot == it->id || !store_find(s, LABELS, *slot)) {
            *slot = 0;
            vacant = slot;
        }
    if (!off && !vacant)
        return conflict(p, "too many labels");
    if (!off)
        *vacant = it->id;
    return show_labels(s, t);
}

static json_t *ticket_delete(store *s, params *p)
{
    return delete_record(s, p, TICKETS, read_ticket(s, p, "ticket"));
}

/* A cursor is the number of the first ticket of its page, masked with the project's id. */
static json_t *ticket_query(store *s, params *p)
{
    const project *owner = read_record(s, p, "project", PROJECTS);
    const uint32_t limit = has(p, "limit") ? read_integer(p, "limit", 1, 20) : 10;
    const char *cursor = has(p, "cursor") ? read_word(p, "cursor", HEX, 8, 8) : NULL;
    params where = has(p, "where") ? read_object(p, "where") : (params){p->call, NULL, 0};
    const bool by_status = has(&where, "status");
    const ticket_status status = by_status ? read_choice(&where, "status", statuses) : OPEN;
    const uint32_t least =
        has(&where, "minEstimate") ? read_integer(&where, "minEstimate", 0, 40) : 0;
    if (!complete(&where) || !complete(p))
        return NULL;
    const uint32_t first = cursor ? (uint32_t)strtoul(cursor, NULL, 16) ^ owner->id : 0;
    json_t *page = json_array(), *next = NULL;
    for (size_t i = 0; i < s->counts[TICKETS] && !next; i++) {
        const ticket *t = s->records[TICKETS][i];
        if (t->project != owner || t->number < first || t->estimate < least ||
            (by_status && t->status != status))
            continue;
        const size_t size = json_array_size(page);
        if (planted(BUG_LONG_PAGE) ? size > limit : size >= limit)
            next = json_sprintf("%08" PRIx32, t->number ^ owner->id);
        else
            json_array_append_new(page, show_ticket(t));
    }
    return json_pack("{so so*}", "tickets", page, "cursor", next);
}

static json_t *ticket_watch(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    const uint32_t seen = has(p, "seen") ? read_integer(p, "seen", 1, UINT32_MAX) : 0;
    if (!complete(p))
        return NULL;
    if (seen && seen != t->revision)
        return watch_result("changed", t);
    if (!p->call->id)
        return watch_result("expired", t);
    store_watch(s, p->call->id, t);
    return NULL;
}

/* Comments and labels */

static json_t *comment_add(store *s, params *p)
{
    ticket *t = read_ticket(s, p, "ticket");
    json_t *body = read_text(p, "body", 1, 200);
    if (!complete(p))
        return NULL;
    comment *it = store_add(s, COMMENTS);
    it->ticket = t;
    it->body = json_incref(body);
    t->comments++;
    char badge[sizeof "99"];
    const bool fits = planted(BUG_COMMENT_BADGE) || t->comments < 100;
    if (fits)
        sprintf(badge, "%" PRIu32, t->comments);
    return json_pack("{si ss}", "id", it->id, "badge", fits ? badge : "99+");
}

static json_t *comment_list(store *s, params *p)
{
    const ticket *t = read_ticket(s, p, "ticket");
    if (!complete(p))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < s->counts[COMMENTS]; i++) {
        const comment *it = s->records[COMMENTS][i];
        if (it->ticket == t)
            json_array_append_new(list, json_pack("{si sO}", "id", it->id, "body", it->body));
    }
    return list;
}

static json_t *comment_delete(store *s, params *p)
{
    return delete_record(s, p, COMMENTS, read_record(s, p, "comment", COMMENTS));
}

static uint32_t read_colour(params *p)
{
    const char *text = plain_text(read_any(p, "colour"));
    if (text[0] == '#' && strspn(text + 1, HEX) >= 6 && (planted(BUG_LONG_COLOUR) || !text[7]))
        return (uint32_t)strtoul(text + 1, NULL, 16) & 0xffffff;
    invalid(p, "colour");
    return 0;
}

static json_t *label_create(store *s, params *p)
{
    const json_t *name = read_text(p, "name", 1, LABEL_LENGTH);
    const uint32_t colour = has(p, "colour") ? read_colour(p) : 0x808080;
    if (!complete(p))
        return NULL;
    const char *text = json_string_value(name);
    const size_t size = json_string_length(name);
    char *folded = malloc(planted(BUG_WIDE_LABEL) ? LABEL_LENGTH : size);
    if (!folded)
        abort();
    for (size_t i = 0; i < size; i++)
        folded[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    label *it = store_add(s, LABELS);
    it->name = json_stringn(folded, size);
    it->colour = colour;
    free(folded);
    return show_label(it);
}

/* Sprints */

static json_t *sprint_create(store *s, params *p)
{
    project *owner = read_record(s, p, "project", PROJECTS);
    const uint32_t capacity = has(p, "capacity") ? read_integer(p, "capacity", 1, 200) : 30;
    if (!complete(p))
        return NULL;
    sprint *it = store_add(s, SPRINTS);
    it->project = owner;
    it->capacity = capacity;
    return show_sprint(it);
}

static json_t *sprint_add(store *s, params *p)
{
    sprint *it = read_record(s, p, "sprint", SPRINTS);
    ticket *t = read_ticket(s, p, "ticket");
    if (!complete(p))
        return NULL;
    if (it->project != t->project)
        return conflict(p, "the ticket is in another project");
    if (it->state == CLOSED)
        return conflict(p, "the sprint is closed");
    t->sprint = it;
    return show_sprint(it);
}

static json_t *sprint_start(store *s, params *p)
{
    sprint *it = read_record(s, p, "sprint", SPRINTS);
    if (!complete(p))
        return NULL;
    if (it->state != PLANNED)
        return conflict(p, "the sprint has been started");
    it->state = ACTIVE;
    return show_sprint(it);
}

static json_t *sprint_close(store *s, params *p)
{
    sprint *it = read_record(s, p, "sprint", SPRINTS);
    if (!complete(p))
        return NULL;
    if (it->state != ACTIVE)
        return conflict(p, "the sprint is not active");
    it->state = CLOSED;
    for (size_t i = 0; i < s->counts[TICKETS]; i++) {
        ticket *t = s->records[TICKETS][i];
        if (t->sprint == it && t->status != DONE) {
            t->sprint = NULL;
            t->carried_from = it;
        }
    }
    return show_sprint(it);
}

static json_t *sprint_report(store *s, params *p)
{
    const sprint *it = read_record(s, p, "sprint", SPRINTS);
    if (!complete(p))
        return NULL;
    int points = 0, done = 0;
    for (size_t i = 0; i < s->counts[TICKETS]; i++) {
        const ticket *t = s->records[TICKETS][i];
        if (t->sprint == it) {
            points += (int)t->estimate;
            done += t->status == DONE ? (int)t->estimate : 0;
        }
    }
    const int spare = (int)it->capacity - points;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the planted bug */
    const int percent = planted(BUG_EMPTY_SPRINT) || points ? 100 * done / points : 0;
    return json_pack("{si si si}", "points", points, "percentDone", percent, "spare",
                     planted(BUG_OVERBOOKED) || spare > 0 ? spare : 0);
}

static json_t *sprint_delete(store *s, params *p)
{
    return delete_record(s, p, SPRINTS, read_record(s, p, "sprint", SPRINTS));
}

method *find_method(const char *name)
{
    static const struct {
        const char *name;
        method *run;
    } methods[] = {
        {"project.create", project_create},
        {"project.list", project_list},
        {"project.delete", project_delete},
        {"ticket.create", ticket_create},
        {"ticket.import", ticket_import},
        {"ticket.get", ticket_get},
        {"ticket.update", ticket_update},
        {"ticket.revert", ticket_revert},
        {"ticket.transition", ticket_transition},
        {"ticket.setParent", ticket_set_parent},
        {"ticket.label", ticket_label},
        {"ticket.delete", ticket_delete},
        {"ticket.query", ticket_query},
        {"ticket.watch", ticket_watch},
        {"comment.add", comment_add},
        {"comment.list", comment_list},
        {"comment.delete", comment_delete},
        {"label.create", label_create},
        {"sprint.create", sprint_create},
        {"sprint.add", sprint_add},
        {"sprint.start", sprint_start},
        {"sprint.close", sprint_close},
        {"sprint.report", sprint_report},
        {"sprint.delete", sprint_delete},
    };
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(name, methods[i].name) == 0)
            return methods[i].run;
    return NULL;
}
