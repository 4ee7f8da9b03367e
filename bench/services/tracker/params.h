/* Reading the members of an object of parameters. A reader that meets a bad member notes the first
 * such fault in the call and returns a harmless value, so a method reads all that it takes and then
 * asks `complete`. What readers return is borrowed from the request. */
#ifndef TRACKER_PARAMS_H
#define TRACKER_PARAMS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { INVALID_PARAMS = -32602, NOT_FOUND = 404, CONFLICT = 409 };

typedef struct {
    json_t *id; /* NULL if the reply cannot be put off: a notification, or part of a batch */
    int code;   /* 0 while all is well */
    const char *message, *detail;
} call;

typedef struct {
    call *call;
    const json_t *object;
    size_t read; /* how many of its members were asked for */
} params;

/* Returns NULL, for a method to return in turn. */
json_t *refuse(call *c, int code, const char *message, const char *detail);
void invalid(params *p, const char *name);

bool has(const params *p, const char *name);
json_t *read_any(params *p, const char *name);
uint32_t read_integer(params *p, const char *name, uint32_t min, uint32_t max);
bool read_boolean(params *p, const char *name);
/* Lengths count characters. NULL if bad. */
json_t *read_text(params *p, const char *name, size_t min, size_t max);
/* From `min` to `max` characters of `alphabet`. */
const char *read_word(params *p, const char *name, const char *alphabet, size_t min, size_t max);
/* An index into `choices`, which ends with NULL. */
unsigned read_choice(params *p, const char *name, const char *const *choices);
params read_object(params *p, const char *name);
/* Whether the call is free of faults, and `p` of unknown members. */
bool complete(params *p);

/* The string, or "" if the value is none or holds a NUL. */
const char *plain_text(const json_t *value);

#endif
