/* What the tracker remembers. Each kind of record has a table of bounded size, oldest first, and
 * adding to a full one evicts the oldest. The store owns the records and their JSON values. */
#ifndef TRACKER_STORE_H
#define TRACKER_STORE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { TABLE_SIZE = 128, MAX_WATCHES = 8, MAX_LABELS = 4, LABEL_LENGTH = 16, HISTORY = 24 };

typedef enum { PROJECTS, SPRINTS, TICKETS, COMMENTS, LABELS, KINDS } kind;
typedef enum { PLANNED, ACTIVE, CLOSED } sprint_state;
typedef enum { OPEN, DOING, DONE } ticket_status;

/* Every record starts with its id. */
typedef struct {
    uint32_t id, last_number;
    char key[6];
    json_t *name;
} project;

typedef struct {
    uint32_t id, capacity;
    sprint_state state;
    project *project;
} sprint;

typedef struct ticket {
    uint32_t id, number, revision, estimate, comments, labels[MAX_LABELS];
    unsigned priority;
    ticket_status status;
    char key[20];
    project *project;
    sprint *sprint, *carried_from;
    struct ticket *parent;
    json_t *assignee, *origin;
    json_t *titles[HISTORY]; /* by age in revisions, so the first is the present one */
} ticket;

typedef struct {
    uint32_t id;
    ticket *ticket;
    json_t *body;
} comment;

typedef struct {
    uint32_t id, colour;
    json_t *name;
} label;

/* A call of ticket.watch that has no reply yet. */
typedef struct {
    json_t *request;
    ticket *ticket;
    uint32_t revision;
} watch;

typedef struct {
    void *records[KINDS][TABLE_SIZE];
    size_t counts[KINDS];
    watch watches[MAX_WATCHES];
    size_t watch_count;
    uint64_t ids;
    void (*send)(const json_t *message);
} store;

/* A zeroed record with a new id. */
void *store_add(store *s, kind k);
void *store_find(const store *s, kind k, uint32_t id);
/* Also removes what belongs to the record, and what points to it. */
void store_remove(store *s, kind k, void *record);
void store_clear(store *s);

void store_watch(store *s, json_t *request, ticket *t);
/* Answers the watches whose tickets have changed. */
void store_wake(store *s);
json_t *watch_result(const char *event, const ticket *t);

#endif
