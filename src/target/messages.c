#include "target/messages.h"

#include "target/excerpt.h"
#include "target/frame.h"

#include <assert.h>
#include <regex.h>
#include <stdlib.h>

enum { WINDOW = 32768, MESSAGE_SIZE = 8192, MOST_PLACES = 96 };
enum {
    ABORTING = SEAM_DIED_ABORTING,
    FAILING = SEAM_DIED_FAILING,
    UNCAUGHT = SEAM_DIED_UNCAUGHT,
};

/* Not kj's "(remote):0", which is no place. */
#define C_PLACE "([^: \n]*[^: \n)]):([0-9]+): "
#define AFTER_C_PLACE ":[0-9]+: (.*)"
#define RUST_PLACE "([^ ]+\\.rs):([0-9]+):[0-9]+:?$"
#define GO_PLACE "^\t(.+\\.go):([0-9]+)"
#define PYTHON_PLACE "File \"(.+)\", line ([0-9]+)"
#define WHOLE_LINE "(.*)"

/* The patterns are matched from the start of the line that holds the mark. */
static const struct message {
    const char *mark;
    const char *sequel; /* must come later, if not NULL */
    unsigned deaths;
    const char *family; /* NULL for running out of memory */
    const char *title;  /* a pattern whose group is the title */
    const char *place;  /* a pattern whose first two groups are a file and a line, or NULL */
} messages[] = {
    {": Assertion ", NULL, ABORTING, "assertion", "(Assertion .*[^.\n])", C_PLACE},
    {"std::bad_alloc", NULL, ABORTING, NULL, "(std::bad_alloc)", NULL},
    {"throwing an instance of 'kj::", NULL, ABORTING, "exception", AFTER_C_PLACE, C_PLACE},
    {"terminate called", "what():", ABORTING, "exception", "what\\(\\): +(.*)", NULL},
    {"terminate called", NULL, ABORTING, "exception", WHOLE_LINE, NULL},
    {"libc++abi: terminating", NULL, ABORTING, "exception", WHOLE_LINE, NULL},
    {"*** Fatal uncaught kj::", NULL, ABORTING | FAILING, "exception", AFTER_C_PLACE, C_PLACE},
    {"*** Uncaught exception ***", NULL, UNCAUGHT, "exception", AFTER_C_PLACE, C_PLACE},
    {"*** Received signal #", NULL, FAILING, "signal", "#[0-9]+: (.*)", NULL},
    {": fatal: ", NULL, ABORTING, "fatal error", AFTER_C_PLACE, C_PLACE},
    {" detected ***: terminated", NULL, ABORTING, SEAM_FAMILY_MEMORY, "\\* (.*) detected", NULL},
    {"free(): ", NULL, ABORTING, SEAM_FAMILY_MEMORY, WHOLE_LINE, NULL},
    {"malloc(): ", NULL, ABORTING, SEAM_FAMILY_MEMORY, WHOLE_LINE, NULL},
    {"double free or corruption", NULL, ABORTING, SEAM_FAMILY_MEMORY, WHOLE_LINE, NULL},
    /* Rust before 1.73, and since. */
    {" panicked at '", NULL, ABORTING | FAILING, "panic", "(panicked at '.*'),", RUST_PLACE},
    {" panicked at ", NULL, ABORTING | FAILING, "panic", "\n(.*)", RUST_PLACE},
    {"has overflowed its stack", NULL, ABORTING, SEAM_FAMILY_STACK, WHOLE_LINE, NULL},
    {"memory allocation of ", " failed", ABORTING, NULL, WHOLE_LINE, NULL},
    {"panic: ", "\ngoroutine ", FAILING, "panic", WHOLE_LINE, GO_PLACE},
    {"fatal error: ", "\ngoroutine ", FAILING, "fatal error", WHOLE_LINE, GO_PLACE},
    {"JavaScript heap out of memory", NULL, ABORTING, NULL, "(JavaScript.*)", NULL},
    {"Error: ", "\nNode.js v", UNCAUGHT, "exception", WHOLE_LINE,
     "([^ ()]+\\.[cm]?[jt]s):([0-9]+):"},
    {"Traceback (most recent call last):", NULL, UNCAUGHT, "exception", "\n([^ ].*)", PYTHON_PLACE},
};

/* Fills in the first two groups, and moves `*text` past the match. */
static bool match(const char *pattern, const char **text, seam_bytes groups[2])
{
    regex_t compiled;
    const int failure = regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE);
    assert(failure == 0);
    (void)failure;
    regmatch_t found[3];
    const bool matched = regexec(&compiled, *text, SEAM_COUNT(found), found, 0) == 0;
    regfree(&compiled);
    if (!matched)
        return false;
    for (size_t i = 0; i < 2 && found[i + 1].rm_so >= 0; i++)
        groups[i] = (seam_bytes){*text + found[i + 1].rm_so,
                                 (size_t)(found[i + 1].rm_eo - found[i + 1].rm_so)};
    *text += found[0].rm_eo;
    return true;
}

/* The innermost place in the program's own code, or else the innermost. Python lists that last. */
static void read_place(const char *pattern, const char *text, seam_fault *fault)
{
    const bool inwards = strcmp(pattern, PYTHON_PLACE) == 0;
    seam_bytes groups[2] = {SEAM_LITERAL(""), SEAM_LITERAL("")};
    bool has_own = false;
    for (int i = 0; i < MOST_PLACES && (inwards || !has_own) && match(pattern, &text, groups);
         i++) {
        const bool own = seam_file_is_own(groups[0]);
        if (own || i == 0 || (inwards && !has_own)) {
            fault->file = groups[0];
            fault->line = strtoul(groups[1].data, NULL, 10);
        }
        has_own |= own;
    }
}

static const struct message *message_opened_by(seam_bytes line, seam_bytes rest, unsigned death)
{
    for (const struct message *row = messages; row < messages + SEAM_COUNT(messages); row++)
        if ((row->deaths & death) && seam_bytes_find(line, seam_bytes_of(row->mark)) != SIZE_MAX &&
            (!row->sequel || seam_bytes_find(rest, seam_bytes_of(row->sequel)) != SIZE_MAX))
            return row;
    return NULL;
}

bool seam_message_read(seam_arena *arena, seam_bytes log, unsigned death, seam_fault *fault)
{
    const struct message *last = NULL;
    seam_bytes words = {0};
    for (seam_bytes rest = seam_last_lines(log, SIZE_MAX, WINDOW); rest.size > 0;) {
        const seam_bytes from = rest;
        const struct message *row = message_opened_by(seam_bytes_take_line(&rest), from, death);
        if (row) {
            last = row;
            words = from;
        }
    }
    if (!last)
        return false;
    words.size = SEAM_MIN(words.size, (size_t)MESSAGE_SIZE);
    const char *text = seam_arena_copy(arena, words).data;
    *fault = (seam_fault){.kind = last->family ? SEAM_ENDING_CRASH : SEAM_ENDING_MEMORY,
                          .family = last->family ? last->family : "out of memory",
                          .start = (size_t)(words.data - log.data)};
    if (last->place)
        read_place(last->place, text, fault);
    seam_bytes title[2] = {seam_bytes_of(fault->family)};
    match(last->title, &text, title);
    fault->title = seam_arena_copy(arena, title[0]).data;
    return true;
}
