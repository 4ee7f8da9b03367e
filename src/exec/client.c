/* Playing the server to a client. The client leads, so a conversation is one run of it. */
#include "exec/player.h"

/* A client that never stops asking is cut off here, and is none the worse for it. */
enum { MOST_REQUESTS = 2000, LINGER_TIME = 30000 };

/* Serves until the client leaves or falls silent. True if it fell silent. */
static bool serve_client(seam_player *player)
{
    int64_t budget = player->options.timeout;
    size_t heard = 0;
    while (player->executor->connected && player->request_count < MOST_REQUESTS) {
        const bool withholding = player->withheld_count > 0;
        const seam_link_status status = seam_player_turn(player, &budget, withholding);
        if (player->transcript->call_count != heard)
            budget = player->executor->habit == SEAM_CLIENT_LINGERS
                         ? LINGER_TIME
                         : seam_player_timeout(player, NULL);
        heard = player->transcript->call_count;
        if (status == SEAM_LINK_TIMEOUT && !withholding)
            return true;
        /* With only stalled calls left, a client may rightly wait for ever. */
        if ((status == SEAM_LINK_IDLE || status == SEAM_LINK_TIMEOUT) &&
            !seam_player_answer_withheld(player, SEAM_ANSWER_LATE))
            break;
    }
    return false;
}

void seam_player_serve_client(seam_player *player)
{
    seam_executor *executor = player->executor;
    const bool silent = serve_client(player);
    if (silent && executor->habit == SEAM_CLIENT_LEAVES)
        seam_player_note_hang(player, NULL, "the client neither calls nor exits");
    seam_player_disconnect(player);
    if (executor->habit == SEAM_CLIENT_UNKNOWN && player->rule_count == 0 &&
        !player->transcript->interrupted)
        executor->habit = silent && !player->over ? SEAM_CLIENT_LINGERS : SEAM_CLIENT_LEAVES;
}
