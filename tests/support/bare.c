#include "support/bare.h"

static bool start(seam_target *target, seam_error *err)
{
    (void)target, (void)err;
    return true;
}

static seam_link_status connect_again(seam_target *target, int64_t budget)
{
    (void)target, (void)budget;
    return SEAM_LINK_READY;
}

static seam_link_status disconnect(seam_target *target, int64_t budget)
{
    (void)target, (void)budget;
    return SEAM_LINK_IDLE;
}

static void stop(seam_target *target, bool gently)
{
    (void)target, (void)gently;
}

static seam_ending ending(seam_target *target, seam_arena *arena)
{
    (void)target, (void)arena;
    return (seam_ending){.summary = "", .cause = "", .log = {"", 0}, .report = {"", 0}};
}

static void take_receipts(seam_target *target, seam_buffer *lines)
{
    (void)target, (void)lines;
}

static seam_features take_features(seam_target *target)
{
    (void)target;
    return (seam_features){0};
}

static void destroy(seam_target *target)
{
    (void)target;
}

seam_target bare_target(void)
{
    return (seam_target){.reconnects = true,
                         .start = start,
                         .connect = connect_again,
                         .disconnect = disconnect,
                         .stop = stop,
                         .ending = ending,
                         .take_receipts = take_receipts,
                         .take_features = take_features,
                         .destroy = destroy};
}
