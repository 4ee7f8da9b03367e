#include "target/sandbox.h"

#include "target/landlock.h"
#include "target/proc.h"

#include <errno.h>
#include <stdio.h>

/* Correct programs write to these. Pipes and memory files need no rule, whatever path leads to
 * them. */
static const char *const always_writable[] = {
    "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom",
    "/dev/tty",  "/dev/ptmx", "/dev/pts",  "/dev/shm",
};

/* Why there can be no private network, or NULL. It is tried once, so that all get one answer. */
static const char *network_refusal(void)
{
    static seam_error refusal;
    static bool tried, works;
    if (!tried) {
        seam_network network;
        works = seam_network_open(&network, &refusal);
        seam_network_close(&network);
        tried = true;
    }
    return works ? NULL : refusal.message;
}

seam_sandbox_gaps seam_sandbox_find_gaps(const seam_sandbox_options *options)
{
    seam_sandbox_gaps gaps = {0};
    if (options->off)
        return gaps;
    const int abi = seam_landlock_abi();
    const char *files = abi < 0 ? "write to any file of yours (this kernel gives no Landlock)"
                        : abi < SEAM_LANDLOCK_TRUNCATE_ABI
                            ? "truncate any file of yours (Landlock denies that from Linux 6.2)"
                            : NULL;
    const char *network = options->allow_net ? NULL : network_refusal();
    gaps.unconfined = abi < 0 || network;
    if (network)
        snprintf(gaps.note, sizeof gaps.note,
                 "the target is not fully confined: it can %s%sreach the network (%.120s)",
                 files ? files : "", files ? " and " : "", network);
    else if (files)
        snprintf(gaps.note, sizeof gaps.note, "the target is not fully confined: it can %s", files);
    return gaps;
}

static bool make_rules(seam_sandbox *sandbox, const seam_sandbox_options *options,
                       const char *scratch, seam_error *err)
{
    sandbox->rules = seam_landlock_open(!options->allow_net);
    if (sandbox->rules < 0 || !seam_landlock_allow(sandbox->rules, scratch))
        return SEAM_FAIL(err, "cannot confine the target: %s; --no-sandbox runs it unconfined",
                         strerror(errno));
    for (size_t i = 0; i < SEAM_COUNT(always_writable); i++)
        seam_landlock_allow(sandbox->rules, always_writable[i]); /* a container may lack one */
    for (size_t i = 0; i < options->writable_count; i++)
        if (!seam_landlock_allow(sandbox->rules, options->writable[i]))
            return SEAM_FAIL(err, "--allow-write %s: %s", options->writable[i], strerror(errno));
    return true;
}

bool seam_sandbox_open(seam_sandbox *sandbox, const seam_sandbox_options *options,
                       const char *scratch, seam_error *err)
{
    *sandbox = (seam_sandbox){.rules = -1};
    return options->off ||
           ((seam_landlock_abi() < 0 || make_rules(sandbox, options, scratch, err)) &&
            (options->allow_net || network_refusal() || seam_network_open(&sandbox->network, err)));
}

void seam_sandbox_close(seam_sandbox *sandbox)
{
    seam_fd_close(&sandbox->rules);
    seam_network_close(&sandbox->network);
}

static bool mentions(seam_bytes log, const char *const *signs)
{
    for (; *signs; signs++)
        if (seam_bytes_find(log, seam_bytes_of(*signs)) != SIZE_MAX)
            return true;
    return false;
}

const char *seam_sandbox_advice(const seam_sandbox *sandbox, seam_bytes log)
{
    /* Go writes the C library's texts in lower case. */
    static const char *const denied[] = {"ermission denied", "EACCES", "readonly database", NULL};
    static const char *const cut_off[] = {
        "etwork is unreachable", "ENETUNREACH",     "onnection refused",
        "ECONNREFUSED",          "name resolution", "EAI_AGAIN",
        "not resolve",           "ENOTCACHED",      NULL};
    const bool files = sandbox->rules >= 0, network = sandbox->network.helper.pid != 0;
    if (network && mentions(log, cut_off))
        return "the target has a private network; --allow-net lets it reach the real one";
    if (files && mentions(log, denied))
        return "the target may write only to {dir}; --allow-write DIR adds a folder";
    return files || network
               ? "the target is confined; if that is the cause, see --allow-write DIR, "
                 "--allow-net and --no-sandbox"
               : NULL;
}
