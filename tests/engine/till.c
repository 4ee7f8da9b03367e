#include "till.h"

#include <jansson.h>
#include <seam/receipt.h>

static json_int_t additions;

static bool has_bug(const char *name)
{
    const char *chosen = getenv("TILL_BUG");
    return chosen && strcmp(chosen, name) == 0;
}

void till_reset(void)
{
    additions = 0;
}

static _Noreturn void get_stuck(void)
{
    for (;;)
        pause();
}

static json_t *add(json_int_t amount)
{
    additions++;
    if (amount < 0 && has_bug("stuck"))
        get_stuck();
    seam_receipt_i64("add", "amount", has_bug("receipt") ? (int16_t)amount : amount);
    const bool wrong = has_bug("sign") ? amount < 0 : has_bug("magic") && amount == 0x5eed1e55c0de;
    return json_integer(wrong ? 0 : amount);
}

/* NULL for a refusal. */
static json_t *result_of(const char *method, const json_t *params)
{
    const json_t *amount = json_object_get(params, "amount");
    const char *password = json_string_value(json_object_get(params, "password"));
    if (strcmp(method, "add") == 0 && json_is_integer(amount))
        return add(json_integer_value(amount));
    if (strcmp(method, "close") == 0 && password)
        return json_boolean(has_bug("password") && strcmp(password, "open sesame") == 0);
    return strcmp(method, "count") == 0 && (!params || json_is_object(params))
               ? json_integer(additions)
               : NULL;
}

static json_t *response_to(const json_t *request)
{
    const char *method = json_string_value(json_object_get(request, "method"));
    json_t *id = json_object_get(request, "id");
    if (method &&
        (strcmp(method, "wait") == 0 || (strcmp(method, "count") == 0 && has_bug("mute"))))
        return NULL;
    json_t *result = method ? result_of(method, json_object_get(request, "params")) : NULL;
    if (method && !id) {
        json_decref(result);
        return NULL;
    }
    if (result)
        return json_pack("{sssOso}", "jsonrpc", "2.0", "id", id, "result", result);
    return json_pack("{sssO?s{siss}}", "jsonrpc", "2.0", "id", method ? id : NULL, "error", "code",
                     -32600, "message", "refused");
}

char *till_answer(const char *request, size_t size)
{
    if (has_bug("overread") && strstr(request, "count") && request[size + 1] == '!')
        return NULL;
    json_t *parsed = json_loadb(request, size, 0, NULL);
    json_t *response = response_to(parsed);
    char *answer = response ? json_dumps(response, JSON_COMPACT) : NULL;
    json_decref(response);
    json_decref(parsed);
    return answer;
}

void till_serve(int socket)
{
    FILE *in = fdopen(dup(socket), "r");
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size; (size = getline(&line, &capacity, in)) > 0;) {
        char *answer = till_answer(line, (size_t)size);
        if (answer)
            dprintf(socket, "%s\n", answer);
        free(answer);
    }
    free(line);
    fclose(in);
    if (additions > 0 && has_bug("linger"))
        get_stuck();
}

void till_visit(int socket)
{
    FILE *in = fdopen(dup(socket), "r");
    dprintf(socket, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"count\",\"params\":{}}\n");
    json_t *response = json_loadf(in, JSON_DISABLE_EOF_CHECK, NULL);
    if (has_bug("trusting") && json_object_get(response, "error"))
        abort();
    json_decref(response);
    fclose(in);
}
