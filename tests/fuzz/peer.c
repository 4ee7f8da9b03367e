#include "fuzz/peer.h"

#include "fuzz/harness.h"

typedef struct {
    seam_target target; /* first, so that its callback can find the rest */
    const seam_bytes *parts;
    size_t count, next;
} reciter;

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

seam_target fuzz_bare_target(void)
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

static seam_link_status recite(seam_target *target, seam_buffer *out, seam_buffer *in,
                               int64_t *budget, // NOLINT(readability-non-const-parameter)
                               bool until_idle)
{
    (void)budget;
    reciter *self = (reciter *)target;
    out->size = 0;
    if (self->next == self->count)
        return until_idle ? SEAM_LINK_IDLE : SEAM_LINK_TIMEOUT;
    const seam_bytes part = self->parts[self->next++];
    seam_buffer_add(in, part);
    return until_idle && part.size == 0 ? SEAM_LINK_IDLE : SEAM_LINK_READY;
}

seam_target *fuzz_reciter(seam_arena *arena, const seam_bytes *parts, size_t count)
{
    reciter *self = SEAM_NEW(arena, reciter);
    *self = (reciter){.target = fuzz_bare_target(), .parts = parts, .count = count};
    self->target.reconnects = false;
    self->target.exchange = recite;
    return &self->target;
}

static bool went_well(const seam_transcript *transcript)
{
    bool succeeded = false;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        const seam_value *heard = call->incoming ? call->args : call->result;
        seam_error err;
        REQUIRE(call->outcome != SEAM_OUTCOME_PENDING, call->method->name);
        REQUIRE(!heard ||
                    seam_shape_fits(call->incoming ? call->method->params : call->method->results,
                                    heard, &err),
                err.message);
        succeeded |= call->outcome == SEAM_OUTCOME_OK;
    }
    return succeeded && !seam_transcript_find(transcript, SEAM_EVENT_VIOLATION);
}

bool fuzz_play(seam_arena *arena, seam_executor executor, const char *steps)
{
    const seam_conversation conversation = fuzz_conversation(arena, executor.schema, steps);
    const seam_play_options options = {.timeout = 1000000};
    bool well[2];
    executor.start_timeout = options.timeout;
    for (size_t i = 0; i < SEAM_COUNT(well); i++) {
        /* Its own arena, so that ASan sees what a driver keeps of an earlier conversation. */
        seam_arena scratch = {0};
        seam_play play;
        seam_error err;
        well[i] = seam_executor_play(&executor, &scratch, &conversation, options, &play, &err) &&
                  went_well(&play.transcript);
        seam_arena_free(&scratch);
    }
    seam_executor_free(&executor);
    return well[0];
}
