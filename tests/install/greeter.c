/* A JSON-RPC server for well-behaved peers, with one bug: a long name after a title overflows a
 * buffer. Only the runtime's view of comparisons reveals the title. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *greet(const char *name)
{
    static const char title[] = "Archduke ";
    static char surname[4];
    if (strncmp(name, title, strlen(title)) != 0)
        return "hello";
    name += strlen(title);
    for (size_t i = 0; name[i]; i++)
        surname[i] = name[i];
    return *surname ? "good day" : "hello";
}

static json_t *answer(json_t *request)
{
    json_t *id = json_object_get(request, "id");
    const char *method = json_string_value(json_object_get(request, "method"));
    const char *name =
        json_string_value(json_object_get(json_object_get(request, "params"), "name"));
    const int known = method && strcmp(method, "greet") == 0;
    if (request && !id)
        return NULL;
    if (known && name)
        return json_pack("{ss sO ss}", "jsonrpc", "2.0", "id", id, "result", greet(name));
    const int code = !request ? -32700 : known ? -32602 : -32601;
    return json_pack("{ss sO? s{si ss}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                     "message", "refused");
}

int main(void)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        json_t *request = json_loads(line, JSON_ALLOW_NUL, NULL);
        json_t *reply = answer(request);
        if (reply) {
            json_dumpf(reply, stdout, JSON_COMPACT);
            putchar('\n');
            fflush(stdout);
        }
        json_decref(reply);
        json_decref(request);
    }
    free(line);
    return 0;
}
