/* The tracker on standard input and output, one message a line. */
#include "bugs.h"
#include "service.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_line(const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    puts(text);
    free(text);
}

static void serve_lines(void)
{
    store s = {.ids = magic.ids, .send = print_line};
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size; (size = getline(&line, &room, stdin)) > 0; fflush(stdout))
        serve(&s, line, (size_t)size);
    free(line);
    store_clear(&s);
}

static bool parse_seed(const char *text, uint64_t *seed)
{
    char *end;
    *seed = strtoull(text, &end, 10);
    return end != text && !*end;
}

int main(int argc, char **argv)
{
    uint64_t seed = 1;
    bool list_bugs = false, print_magic = false;
    for (int i = 1; i < argc; i++) {
        const char *option = argv[i];
        bool good = true;
        if (strcmp(option, "--list-bugs") == 0)
            list_bugs = true;
        else if (strcmp(option, "--print-magic") == 0)
            print_magic = true;
        else if (strcmp(option, "--bug") == 0 && i + 1 < argc)
            good = plant(argv[++i]);
        else
            good = strcmp(option, "--seed") == 0 && i + 1 < argc && parse_seed(argv[++i], &seed);
        if (!good) {
            fprintf(
                stderr,
                "bad argument '%s'\n"
                "usage: tracker-server [--bug BUG]... [--seed N] [--list-bugs] [--print-magic]\n",
                argv[i]);
            return 2;
        }
    }
    draw_magic(seed);
    if (list_bugs)
        for (size_t i = 0; i < BUG_COUNT; i++)
            puts(bug_names[i]);
    else if (print_magic)
        printf("legacy_id=%" PRIu32 "\nlegacy_system=%s\n", magic.legacy_id, magic.legacy_system);
    else
        serve_lines();
    return 0;
}
