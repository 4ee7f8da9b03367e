#include "service.h"

#include "methods.h"

#include <string.h>

enum { PARSE_ERROR = -32700, INVALID_REQUEST = -32600, METHOD_NOT_FOUND = -32601 };

static json_t *failure(json_t *id, int code, const char *message, const char *detail)
{
    return json_pack("{ss sO? s{si ss ss*}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                     "message", message, "data", detail);
}

/* From 2^53 up, a double may not be the number that was sent, so it cannot be echoed. */
static bool is_id(const json_t *id)
{
    if (json_is_real(id))
        return json_real_value(id) > -0x1p53 && json_real_value(id) < 0x1p53;
    return json_is_integer(id) || json_is_string(id) || json_is_null(id);
}

/* NULL if no response is due now. */
static json_t *answer(store *s, const json_t *request, bool may_wait)
{
    json_t *id = json_object_get(request, "id");
    const json_t *name = json_object_get(request, "method");
    const json_t *given = json_object_get(request, "params");
    if (id && !is_id(id))
        return failure(NULL, INVALID_REQUEST, "Invalid Request", "id");
    if (strcmp(plain_text(json_object_get(request, "jsonrpc")), "2.0") != 0 ||
        !json_is_string(name) || (given && !json_is_object(given) && !json_is_array(given)))
        return failure(id, INVALID_REQUEST, "Invalid Request", NULL);

    call c = {.id = may_wait ? id : NULL};
    method *run = find_method(plain_text(name));
    json_t *result = NULL;
    if (!run)
        refuse(&c, METHOD_NOT_FOUND, "Method not found", NULL);
    else if (json_is_array(given))
        refuse(&c, INVALID_PARAMS, "Invalid params", "parameters go by name");
    else
        result = run(s, &(params){&c, given, 0});
    store_wake(s);

    if (id && result)
        return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
    json_decref(result);
    return id && c.code ? failure(id, c.code, c.message, c.detail) : NULL;
}

static json_t *answer_batch(store *s, const json_t *batch)
{
    json_t *responses = json_array();
    for (size_t i = 0; i < json_array_size(batch); i++) {
        json_t *response = answer(s, json_array_get(batch, i), false);
        if (response)
            json_array_append_new(responses, response);
    }
    if (json_array_size(responses))
        return responses;
    json_decref(responses);
    return NULL;
}

void serve(store *s, const char *text, size_t size)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_error_t error;
    json_t *message = json_loadb(text, size, flags, &error);
    /* An integer beyond 64 bits is still JSON, and its request is owed a response. */
    if (!message && json_error_code(&error) == json_error_numeric_overflow)
        message = json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, &error);
    json_t *response = !message                   ? failure(NULL, PARSE_ERROR, "Parse error", NULL)
                       : json_array_size(message) ? answer_batch(s, message)
                                                  : answer(s, message, true);
    if (response)
        s->send(response);
    json_decref(response);
    json_decref(message);
}
