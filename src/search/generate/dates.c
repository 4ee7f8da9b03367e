#include "search/generate/dates.h"

#include "model/judge.h"

#include <stdlib.h>
#include <time.h>

enum { DATE_SIZE = 10, DAY = 86400, ITEMS_SEEN = 4 };

static bool read_date(const seam_value *value, time_t *moment)
{
    char text[DATE_SIZE + 1] = "";
    struct tm parts = {0};
    if (!value || value->kind != SEAM_VALUE_TEXT || value->times != 1 ||
        value->bytes.size < DATE_SIZE)
        return false;
    memcpy(text, value->bytes.data, DATE_SIZE);
    if (strptime(text, "%F", &parts) != text + DATE_SIZE)
        return false;
    *moment = timegm(&parts);
    return true;
}

bool seam_is_date(const seam_value *value)
{
    return read_date(value, &(time_t){0});
}

const seam_value *seam_date_after(seam_arena *arena, const seam_site *site, unsigned weeks)
{
    time_t moment;
    struct tm parts;
    if (!read_date(site->value, &moment))
        return NULL;
    gmtime_r(&(time_t){moment + (time_t)weeks * 7 * DAY}, &parts);
    const seam_bytes text = seam_bytes_of(seam_arena_printf(
        arena, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday));
    const seam_value *later = seam_value_patch(arena, site->value, 0, DATE_SIZE, text);
    return text.size == DATE_SIZE && seam_site_takes(site, later) &&
                   seam_judge(arena, site->shape, later).validity == SEAM_VALID
               ? later
               : NULL;
}

seam_conversation seam_dates_move(seam_arena *arena, seam_conversation conversation,
                                  const seam_value *near, unsigned weeks)
{
    seam_step *steps =
        seam_arena_copy_array(arena, conversation.steps, conversation.count, sizeof *steps);
    time_t middle = 0, moment;
    read_date(near, &middle);
    for (seam_step *step = steps; step < SEAM_END(steps, conversation.count); step++) {
        seam_sites sites = seam_sites_of(arena, step, ITEMS_SEEN);
        for (size_t i = 0; i < sites.count; i++) {
            const seam_value *old = sites.items[i].value;
            const seam_value *moved = read_date(old, &moment) && llabs(moment - middle) / DAY <= 366
                                          ? seam_date_after(arena, &sites.items[i], weeks)
                                          : NULL;
            if (!moved)
                continue;
            *step = seam_sites_set(arena, &sites, i, moved);
            sites = seam_sites_of(arena, step, ITEMS_SEEN);
        }
    }
    conversation.steps = steps;
    return conversation;
}
