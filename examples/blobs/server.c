/* The command line, and the two ways to connect. */
#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "bugs.h"
#include "framing.h"

typedef struct {
    bool gated;
    framing framing;
    uint64_t seed;
    const char *path; /* of a Unix socket; NULL for stdin and stdout */
} settings;

static volatile sig_atomic_t listener = -1, connection = -1, stopping;

/* Ends the wait in accept() or read(), so that the exit is a clean one and leaks are reported. */
static void stop(int signal_number)
{
    (void)signal_number;
    stopping = 1;
    shutdown(listener, SHUT_RDWR);
    shutdown(connection, SHUT_RDWR);
}

/* One connection at a time. */
static void serve_socket(service *s, framing kind, const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path)
        errx(2, "%s: too long for a socket's path", path);
    memcpy(address.sun_path, path, strlen(path) + 1);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = stop}, NULL);
    listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 16))
        err(2, "%s", path);
    while (!stopping && (connection = accept(listener, NULL, NULL)) >= 0 && !stopping) {
        FILE *in = allocated(fdopen(connection, "r"));
        FILE *out = allocated(fdopen(dup(connection), "w"));
        framing_serve(s, kind, in, out);
        fclose(out);
        fclose(in);
    }
    unlink(path);
}

static _Noreturn void usage(void)
{
    fputs("usage: blobs-server [--bug NAME]... [--no-gate] [--seed N] [--content-length] [SOCKET]\n"
          "       blobs-server --list-bugs\n",
          stderr);
    exit(2);
}

static _Noreturn void list_bugs(void)
{
    for (size_t i = 0; i < BUG_COUNT; i++)
        puts(bug_names[i]);
    exit(0);
}

static uint64_t parse_seed(const char *text)
{
    char *end = NULL;
    const uint64_t seed = strtoull(text, &end, 10);
    if (end == text || *end)
        errx(2, "--seed takes a number, not '%s'", text);
    return seed;
}

static settings parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        {"bug", required_argument, NULL, 'b'},      {"list-bugs", no_argument, NULL, 'l'},
        {"no-gate", no_argument, NULL, 'n'},        {"seed", required_argument, NULL, 's'},
        {"content-length", no_argument, NULL, 'c'}, {NULL, 0, NULL, 0},
    };
    settings chosen = {.gated = true, .framing = FRAMING_LINES};
    if (getrandom(&chosen.seed, sizeof chosen.seed, 0) < 0)
        err(2, "getrandom");
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'b' && !plant(optarg))
            errx(2, "there is no bug '%s'; try --list-bugs", optarg);
        else if (option == 'l')
            list_bugs();
        else if (option == 'n')
            chosen.gated = false;
        else if (option == 's')
            chosen.seed = parse_seed(optarg);
        else if (option == 'c')
            chosen.framing = FRAMING_CONTENT_LENGTH;
        else if (option == '?')
            usage();
    }
    if (argc - optind > 1)
        usage();
    chosen.path = argv[optind];
    return chosen;
}

int main(int argc, char **argv)
{
    const settings chosen = parse_arguments(argc, argv);
    service s;
    signal(SIGPIPE, SIG_IGN);
    service_init(&s, chosen.gated, chosen.seed);
    if (chosen.path)
        serve_socket(&s, chosen.framing, chosen.path);
    else
        framing_serve(&s, chosen.framing, stdin, stdout);
    service_free(&s);
    return 0;
}
