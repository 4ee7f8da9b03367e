/* A JSON tree, read with yajl. Numbers keep their spelling, and nesting has no limit. */
#ifndef BLOBS_JSON_H
#define BLOBS_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_kind;

typedef struct {
    const char *data;
    size_t size;
} span;

typedef struct json json;

struct json {
    json_kind kind;
    span text;   /* a string's bytes or another scalar's spelling; a NUL follows it */
    span source; /* a scalar as it was written, within the input */
    span key;    /* its name in an object; a NUL follows it */
    size_t count;
    json *first, *last, *next, *parent;
};

/* Owns the values of one text. */
typedef struct {
    const json *root; /* NULL if the text is not JSON */
    struct json_block *blocks;
} json_tree;

/* The tree borrows `text`, and needs json_free() even with no root. Half a surrogate pair is read
 * as U+FFFD. */
json_tree json_parse(const char *text, size_t size);
void json_free(json_tree *tree);

/* The last member of that name. NULL if there is none, or `object` is NULL or no object. */
const json *json_get(const json *object, const char *key);

/* Whether `value`, which may be NULL, is of that kind; is that string. */
bool json_is(const json *value, json_kind kind);
bool json_is_text(const json *value, const char *text);

bool span_is(span bytes, const char *text);

/* Whether `value` is a number equal to an integer from 0 to 2^64-1, however it is spelled: JSON
 * Schema counts 1.0 and 1e2 as integers. */
bool json_whole(const json *value, uint64_t *number);

#endif
