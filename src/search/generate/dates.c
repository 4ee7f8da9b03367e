#include "search/generate/dates.h"

#include "search/generate/sites.h"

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

const seam_value *seam_date_after(seam_arena *arena, const seam_value *date, unsigned weeks)
{
    time_t moment;
    struct tm parts;
    if (!read_date(date, &moment))
        return NULL;
    gmtime_r(&(time_t){moment + (time_t)weeks * 7 * DAY}, &parts);
    const seam_bytes text = seam_bytes_of(seam_arena_printf(
        arena, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday));
    return text.size == DATE_SIZE ? seam_value_patch(arena, date, 0, DATE_SIZE, text) : NULL;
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
                                          ? seam_date_after(arena, old, weeks)
                                          : NULL;
            if (!moved || !seam_site_takes(&sites.items[i], moved))
                continue;
            *step = seam_sites_set(arena, &sites, i, moved);
            sites = seam_sites_of(arena, step, ITEMS_SEEN);
        }
    }
    conversation.steps = steps;
    return conversation;
}
