/* Checks: what in a play is a failure. They read only the play. */
#ifndef SEAM_CHECK_CHECK_H
#define SEAM_CHECK_CHECK_H

#include "exec/executor.h"

typedef struct {
    const char *check;   /* "crash", "hang", ... */
    const char *message; /* one line for people */
    /* Equal for failures with one cause, whatever the arguments and addresses. */
    const char *cause;
    const seam_call *call; /* the one to blame, or NULL */
    bool at_exit;          /* it shows only when the target is asked to exit */
    /* It can come of memory that piled up over many conversations, and then is no fault. */
    bool needs_own_proof;
} seam_failure;

typedef struct {
    seam_failure *items;
    size_t count;
} seam_failures;

/* The failures live in the play's arena. */
seam_failures seam_check(const seam_play *play);

/* Names a cause, in 64 bits. */
uint64_t seam_failure_key(const seam_failure *failure);

#endif
