/* The byte-level harness: an input is the lines that a client sends to a fresh tracker. */
#include "bugs.h"
#include "service.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *seed = getenv("PLANTED_SEED"), *bugs = getenv("PLANTED_BUGS");
    draw_magic(seed ? strtoull(seed, NULL, 10) : 1);
    char *names = strdup(bugs ? bugs : "");
    for (const char *name = strtok(names, ","); name; name = strtok(NULL, ","))
        if (!plant(name)) {
            fprintf(stderr, "PLANTED_BUGS: no bug is called '%s'\n", name);
            exit(2);
        }
    free(names);
    json_object_seed(1); /* so that an input takes the same path in every process */
    return 0;
}

static void drop(const json_t *message)
{
    (void)message;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store s = {.ids = magic.ids, .send = drop};
    while (size) {
        const uint8_t *end = memchr(data, '\n', size);
        const size_t length = end ? (size_t)(end - data) + 1 : size;
        serve(&s, (const char *)data, length);
        data += length;
        size -= length;
    }
    store_clear(&s);
    return 0;
}
