#include "json.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base.h"
#include "strict.h"

enum { BLOCK_SIZE = 4096 };

struct json_block {
    struct json_block *next;
    size_t used, size;
    alignas(json) char bytes[];
};

typedef struct {
    json_tree tree;
    yajl_handle parser;
    const char *input;
    size_t token_end; /* of the latest token that yajl reported */
    json *open;
    span key;
} builder;

static void *reserve(json_tree *tree, size_t size)
{
    struct json_block *block = tree->blocks;
    size = (size / alignof(json) + 1) * alignof(json);
    if (!block || size > block->size - block->used) {
        const size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        block = allocated(malloc(sizeof *block + room));
        *block = (struct json_block){.next = tree->blocks, .size = room};
        tree->blocks = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

static span keep(builder *b, const void *data, size_t size)
{
    char *copy = memcpy(reserve(&b->tree, size + 1), data, size);
    copy[size] = '\0';
    return (span){copy, size};
}

/* The token that yajl has just read, without the white space and punctuation before it. */
static span take_token(builder *b)
{
    size_t start = b->token_end;
    b->token_end = yajl_get_bytes_consumed(b->parser);
    while (start < b->token_end && strchr(" \t\r\n,:", b->input[start]))
        start++;
    return (span){b->input + start, b->token_end - start};
}

static json *add(builder *b, json_kind kind)
{
    json *value = reserve(&b->tree, sizeof *value), *parent = b->open;
    *value = (json){.kind = kind, .source = take_token(b), .parent = parent};
    if (!parent) {
        b->tree.root = value;
        return value;
    }
    if (parent->kind == JSON_OBJECT)
        value->key = b->key;
    *(parent->last ? &parent->last->next : &parent->first) = value;
    parent->last = value;
    parent->count++;
    return value;
}

static int add_scalar(builder *b, json_kind kind, const void *text, size_t size)
{
    add(b, kind)->text = keep(b, text, size);
    return 1;
}

static int on_null(void *b)
{
    return add_scalar(b, JSON_NULL, "null", 4);
}

static int on_boolean(void *b, int truth)
{
    return add_scalar(b, JSON_BOOLEAN, truth ? "true" : "false", truth ? 4 : 5);
}

static int on_number(void *b, const char *text, size_t size)
{
    return add_scalar(b, JSON_NUMBER, text, size);
}

static int on_string(void *b, const unsigned char *text, size_t size)
{
    return add_scalar(b, JSON_STRING, text, size);
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    builder *b = context;
    take_token(b);
    b->key = keep(b, text, size);
    return 1;
}

static int on_object(void *context)
{
    builder *b = context;
    b->open = add(b, JSON_OBJECT);
    return 1;
}

static int on_array(void *context)
{
    builder *b = context;
    b->open = add(b, JSON_ARRAY);
    return 1;
}

static int on_end(void *context)
{
    builder *b = context;
    take_token(b);
    b->open = b->open->parent;
    return 1;
}

json_tree json_parse(const char *text, size_t size)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    /* The space ends a last number, so that every token's offset is within this one piece. */
    char *copy = memcpy(allocated(malloc(size + 1)), text, size);
    copy[size] = ' ';
    builder b = {.input = text};
    b.parser = allocated(yajl_alloc(&callbacks, NULL, &b));
    if (!strict_prepare(copy, size) ||
        yajl_parse(b.parser, (const unsigned char *)copy, size + 1) != yajl_status_ok ||
        yajl_complete_parse(b.parser) != yajl_status_ok)
        b.tree.root = NULL;
    yajl_free(b.parser);
    free(copy);
    return b.tree;
}

void json_free(json_tree *tree)
{
    while (tree->blocks) {
        struct json_block *block = tree->blocks;
        tree->blocks = block->next;
        free(block);
    }
    tree->root = NULL;
}

bool span_is(span bytes, const char *text)
{
    return bytes.size == strlen(text) && memcmp(bytes.data, text, bytes.size) == 0;
}

bool json_is(const json *value, json_kind kind)
{
    return value && value->kind == kind;
}

bool json_is_text(const json *value, const char *text)
{
    return json_is(value, JSON_STRING) && span_is(value->text, text);
}

const json *json_get(const json *object, const char *key)
{
    const json *found = NULL;
    if (json_is(object, JSON_OBJECT))
        for (const json *member = object->first; member; member = member->next)
            if (span_is(member->key, key))
                found = member;
    return found;
}

static bool append_digit(uint64_t *number, char digit)
{
    return !__builtin_mul_overflow(*number, 10, number) &&
           !__builtin_add_overflow(*number, digit - '0', number);
}

bool json_whole(const json *value, uint64_t *number)
{
    if (!json_is(value, JSON_NUMBER))
        return false;
    const bool negative = value->text.data[0] == '-';
    const char *digits = value->text.data + negative, *end = digits + strcspn(digits, "eE");
    /* How many digits stand before the point once the exponent has moved it. */
    double places = (double)strcspn(digits, ".eE") + (*end ? strtod(end + 1, NULL) : 0);
    *number = 0;
    for (; digits < end; digits++)
        if (*digits != '.' && (places-- > 0 ? !append_digit(number, *digits) : *digits != '0'))
            return false;
    while (*number != 0 && places-- > 0)
        if (!append_digit(number, '0'))
            return false;
    return !negative || *number == 0;
}
