#include "params.h"

#include <string.h>

json_t *refuse(call *c, int code, const char *message, const char *detail)
{
    if (!c->code)
        *c = (call){c->id, code, message, detail};
    return NULL;
}

void invalid(params *p, const char *name)
{
    refuse(p->call, INVALID_PARAMS, "Invalid params", name);
}

const char *plain_text(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && strlen(text) == json_string_length(value) ? text : "";
}

bool has(const params *p, const char *name)
{
    return json_object_get(p->object, name) != NULL;
}

json_t *read_any(params *p, const char *name)
{
    json_t *value = json_object_get(p->object, name);
    p->read += value != NULL;
    return value;
}

uint32_t read_integer(params *p, const char *name, uint32_t min, uint32_t max)
{
    const json_t *value = read_any(p, name);
    const double real = json_number_value(value); /* to JSON Schema, 1.0 is an integer */
    if (json_is_number(value) && real >= 0 && real <= UINT32_MAX) {
        const uint32_t whole = (uint32_t)real;
        if (whole == real && whole >= min && whole <= max)
            return whole;
    }
    invalid(p, name);
    return min;
}

bool read_boolean(params *p, const char *name)
{
    const json_t *value = read_any(p, name);
    if (!json_is_boolean(value))
        invalid(p, name);
    return json_is_true(value);
}

json_t *read_text(params *p, const char *name, size_t min, size_t max)
{
    json_t *value = read_any(p, name);
    const char *text = json_string_value(value);
    const size_t size = json_string_length(value);
    size_t length = 0;
    for (size_t i = 0; i < size && length <= max; i++)
        length += (text[i] & 0xc0) != 0x80;
    if (text && length >= min && length <= max)
        return value;
    invalid(p, name);
    return NULL;
}

const char *read_word(params *p, const char *name, const char *alphabet, size_t min, size_t max)
{
    const char *word = plain_text(read_any(p, name));
    const size_t length = strspn(word, alphabet);
    if (word[length] || length < min || length > max)
        invalid(p, name);
    return word;
}

unsigned read_choice(params *p, const char *name, const char *const *choices)
{
    const char *word = plain_text(read_any(p, name));
    for (unsigned i = 0; choices[i]; i++)
        if (strcmp(word, choices[i]) == 0)
            return i;
    invalid(p, name);
    return 0;
}

params read_object(params *p, const char *name)
{
    const json_t *value = read_any(p, name);
    if (!json_is_object(value))
        invalid(p, name);
    return (params){p->call, value, 0};
}

bool complete(params *p)
{
    if (p->read != json_object_size(p->object))
        invalid(p, "unknown member");
    return !p->call->code;
}
