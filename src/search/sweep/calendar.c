/* Arithmetic on a date overflows only if the date is at an end of the calendar and the amount that
 * is added is not the least, which no sweep of one field at a time brings about. */
#include "search/sweep/emitter.h"

#include "search/generate/dates.h"

enum { LARGE_AMOUNT = 1000 };

static seam_step with_large_amounts(seam_arena *arena, seam_step call)
{
    seam_sites sites = seam_sites_of(arena, &call, 1);
    for (size_t i = 0; i < sites.count; i++) {
        const seam_site *site = &sites.items[i];
        if (!site->value || site->value->kind != SEAM_VALUE_INTEGER ||
            site->matched->kind != SEAM_SHAPE_INTEGER)
            continue;
        const seam_int large = SEAM_MIN(site->matched->max, (seam_int)LARGE_AMOUNT);
        call = seam_sites_set(arena, &sites, i,
                              seam_value_integer(arena, SEAM_MAX(large, site->value->integer)));
        sites = seam_sites_of(arena, &call, 1);
    }
    return call;
}

void seam_sweep_calendar(const seam_draft *draft, seam_sweeper sweeper)
{
    static const char *const ends[] = {"0001-01-01", "9999-12-31"};
    seam_emitter e = {.sweeper = sweeper};
    const seam_step call = with_large_amounts(draft->arena, seam_draft_step(draft));
    const seam_sites sites = seam_sites_of(draft->arena, &call, 1);
    for (size_t i = 0; i < sites.count; i++) {
        const seam_value *date = sites.items[i].value;
        for (size_t k = 0; k < SEAM_COUNT(ends) && seam_is_date(date); k++) {
            const seam_bytes end = seam_bytes_of(ends[k]);
            const seam_draft variant = seam_draft_with_step(
                *draft, seam_sites_set(draft->arena, &sites, i,
                                       seam_value_patch(draft->arena, date, 0, end.size, end)));
            seam_sweep_emit(&e, &variant, "calendar-%zu-%zu", i, k);
        }
    }
}
