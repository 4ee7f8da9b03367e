/* A target that is a process which Seam starts. */
#ifndef SEAM_TARGET_PROCESS_H
#define SEAM_TARGET_PROCESS_H

#include "exec/target.h"
#include "target/sandbox.h"

#include <signal.h>

typedef struct {
    /* Ends with NULL. {socket}, {fd} or {port} chooses the connection, and with none it is stdin
     * and stdout; {dir} is a scratch folder. */
    const char *const *command;
    /* The command is the client: Seam listens, and `start` returns once it has connected. A client
     * that runs and exits instead is no error of `start`; the next exchange is ENDED. */
    bool client;
    int64_t start_timeout;                    /* in microseconds */
    uint64_t max_rss;                         /* in bytes, for each process; 0 for no limit */
    const volatile sig_atomic_t *interrupted; /* may be NULL */
    seam_sandbox_options sandbox;
} seam_process_options;

/* Starts nothing yet. The options are copied. Every run gets the environment, current directory
 * and cores that Seam has now. NULL if the command or the sandbox is unusable. */
seam_target *seam_process_target(const seam_process_options *options, seam_error *err);

#endif
