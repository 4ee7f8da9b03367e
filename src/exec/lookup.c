#include "exec/player.h"

#include "model/judge.h"
#include "model/print.h"

static const seam_value *no_value(seam_player *player, const seam_reference *reference,
                                  const char *why)
{
    seam_reference path = *reference;
    path.operation = 0;
    seam_buffer text = {0};
    seam_print_reference(&text, &path);
    seam_buffer_printf(&text, " %s", why);
    player->expander.failure = seam_buffer_finish(&text, player->transcript->arena).data;
    return NULL;
}

static bool holds_all(seam_driver *driver, const seam_value *value)
{
    if (value->kind == SEAM_VALUE_HANDLE)
        return driver->holds(driver, value);
    for (size_t i = 0; seam_value_has_items(value) && i < value->count; i++)
        if (!holds_all(driver, value->items[i]))
            return false;
    return true;
}

static const seam_value *promised(seam_player *player, const seam_call *call,
                                  const seam_reference *reference)
{
    seam_driver *driver = player->executor->driver;
    const seam_shape *shape = seam_shape_follow_path(call->method->results, reference);
    if (!shape || shape->kind != SEAM_SHAPE_HANDLE)
        return NULL;
    return driver->promise(driver, call, reference->hops, reference->hop_count);
}

const seam_value *seam_player_look_up(seam_expander *expander, const seam_reference *reference)
{
    static const char *const why_not[] = {
        [SEAM_OUTCOME_PENDING] = "has no value: its call is still waiting",
        [SEAM_OUTCOME_ERROR] = "has no value: its call was refused",
        [SEAM_OUTCOME_CANCELLED] = "has no value: its call was cancelled",
        [SEAM_OUTCOME_TOLD] = "has no value: its call was a notification",
        [SEAM_OUTCOME_DROPPED] = "has no value: the connection ended before its reply",
    };
    seam_player *player = (seam_player *)expander;
    const seam_value *whole = player->root;
    if (reference->label != SEAM_ROOT) {
        const seam_call *call = player->labelled[reference->label];
        if (!call)
            return no_value(player, reference, "has no value: its step was not played");
        if (!call->incoming && call->outcome == SEAM_OUTCOME_PENDING) {
            const seam_value *promise = promised(player, call, reference);
            player->used_promise |= promise != NULL;
            if (promise)
                return promise;
            player->needed = call;
        }
        if (!call->incoming && call->outcome != SEAM_OUTCOME_OK)
            return no_value(player, reference, why_not[call->outcome]);
        whole = call->incoming ? call->args : call->result;
    }
    const seam_value *value =
        seam_value_follow(expander->arena, whole, reference->hops, reference->hop_count);
    if (!value || value->kind == SEAM_VALUE_NULL)
        return no_value(player, reference, value ? "is null" : "is not in the reply");
    if (!holds_all(player->executor->driver, value))
        return no_value(player, reference, "has been released or destroyed");
    return value;
}

const seam_value *seam_player_object(seam_player *player, const seam_reference *reference)
{
    const seam_value *object = seam_player_look_up(&player->expander, reference);
    if (object && object->kind != SEAM_VALUE_HANDLE)
        return no_value(player, reference, "is not one of the target's objects");
    return object;
}

void seam_player_skip(seam_player *player, const seam_step *step, const char *why)
{
    seam_transcript_add(
        player->transcript,
        (seam_event){.kind = SEAM_EVENT_SKIP, .step = step, .text = seam_bytes_of(why)});
}

seam_call *seam_player_call(seam_player *player, const seam_step *step)
{
    player->needed = NULL;
    player->used_promise = false;
    if (!player->executor->connected) {
        player->expander.failure = "there is no connection";
        return NULL;
    }
    const seam_value *object = seam_player_object(player, step->subject->reference);
    const seam_value *args =
        object ? seam_expand(&player->expander, step->method->params, step->args) : NULL;
    if (!args)
        return NULL;
    if (player->options.valid_only &&
        seam_judge(player->transcript->arena, step->method->params, args).validity != SEAM_VALID) {
        player->expander.failure = "it is not valid";
        return NULL;
    }
    seam_call *call =
        seam_transcript_begin(player->transcript, (seam_call){.step = step,
                                                              .method = step->method,
                                                              .pipelined = player->used_promise,
                                                              .object = object,
                                                              .args = args});
    player->executor->driver->call(player->executor->driver, call);
    return call;
}
