/* Confinement (docs/confinement.md): a target writes only to its scratch folder, and has a network
 * of its own. A half that the kernel refuses is left out: ask `seam_sandbox_gaps` beforehand. */
#ifndef SEAM_TARGET_SANDBOX_H
#define SEAM_TARGET_SANDBOX_H

#include "target/network.h"

/* Zeroed, it confines all that it can. */
typedef struct {
    bool off, allow_net;
    const char *const *writable; /* further files and folders */
    size_t writable_count;
} seam_sandbox_options;

/* What the options ask for and this kernel does not give. */
typedef struct {
    bool unconfined; /* a whole half is missing */
    char note[320];  /* for the user; empty if there is no gap */
} seam_sandbox_gaps;

seam_sandbox_gaps seam_sandbox_find_gaps(const seam_sandbox_options *options);

typedef struct {
    int rules; /* for seam_landlock_enforce, or -1 */
    seam_network network;
} seam_sandbox;

/* Close it even if this fails. */
bool seam_sandbox_open(seam_sandbox *sandbox, const seam_sandbox_options *options,
                       const char *scratch, seam_error *err);
void seam_sandbox_close(seam_sandbox *sandbox);

/* For a target that failed to start and printed `log`: the flag that may help, or NULL. */
const char *seam_sandbox_advice(const seam_sandbox *sandbox, seam_bytes log);

#endif
