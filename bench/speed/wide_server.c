/* A JSON-RPC server that does next to nothing, for the documents that scaling.py makes. Every call
 * succeeds, and itemN.create returns a new id. A `room` that is a multiple of STRIDE reaches code
 * of its own, so a saved conversation that has one earns a place in the corpus. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STRIDE = 1000003 };

static volatile int visited;

#define ROOM(number) \
    case number:     \
        visited = 1; \
        break;
#define ROOMS_4(first) ROOM(first) ROOM((first) + 1) ROOM((first) + 2) ROOM((first) + 3)
#define ROOMS_16(first) \
    ROOMS_4(first) ROOMS_4((first) + 4) ROOMS_4((first) + 8) ROOMS_4((first) + 12)
#define ROOMS_64(first) \
    ROOMS_16(first) ROOMS_16((first) + 16) ROOMS_16((first) + 32) ROOMS_16((first) + 48)
#define ROOMS_256(first) \
    ROOMS_64(first) ROOMS_64((first) + 64) ROOMS_64((first) + 128) ROOMS_64((first) + 192)
#define ROOMS_1024(first) \
    ROOMS_256(first) ROOMS_256((first) + 256) ROOMS_256((first) + 512) ROOMS_256((first) + 768)
#define ROOMS_4096 ROOMS_1024(1) ROOMS_1024(1025) ROOMS_1024(2049) ROOMS_1024(3073)

/* NOLINTBEGIN(bugprone-branch-clone, readability-function-size): each case is one edge. */
static void visit(long room)
{
    switch (room) {
    default:
        break;
        ROOMS_4096
    }
}
/* NOLINTEND(bugprone-branch-clone, readability-function-size) */

static const char *after(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    return at ? at + strlen(label) : "";
}

static void answer(const char *line)
{
    static unsigned long made;
    const long room = strtol(after(line, "\"room\":"), NULL, 10);
    if (room % STRIDE == 0)
        visit(room / STRIDE);
    const char *id = after(line, "\"id\":");
    char *verb;
    const long kind = strtol(after(line, "\"method\":\"item"), &verb, 10);
    printf("{\"jsonrpc\":\"2.0\",\"id\":%.*s,\"result\":{", (int)strcspn(id, ",}"), id);
    if (strncmp(verb, ".create", strlen(".create")) == 0)
        printf("\"item%ldId\":\"id-%lu\"", kind, ++made);
    puts("}}");
}

int main(void)
{
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0; fflush(stdout))
        answer(line);
    free(line);
    return 0;
}
