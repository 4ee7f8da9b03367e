#include "search/unique.h"

#include "model/judge.h"
#include "model/names.h"
#include "search/generate/dates.h"

#include <ctype.h>

enum {
    ITEMS_SEEN = 4,
    LONGEST_RENEWED = 256,
    ROOMY_LENGTH = 5,
    SHORTEST_SERIAL = 3,
    MOST_TAKEN = 100000,
    DRAWS = 12,
    LONGEST_MARK = 24,
    WEEKS_APART = 5,
    MOST_WEEKS = 1024
};

/* Of the same class. Hex digits pass for letters wherever letters do. */
static char like(seam_rng *rng, char c, bool hex)
{
    if (c >= '0' && c <= '9')
        return (char)('1' + seam_rng_below(rng, 9));
    const bool lower = c >= 'a' && c <= 'z', upper = c >= 'A' && c <= 'Z';
    return (char)(lower || upper ? (lower ? 'a' : 'A') + (int)seam_rng_below(rng, hex ? 6 : 26)
                                 : c);
}

static uint64_t mark_key(const seam_site *site, seam_bytes mark)
{
    return seam_hash_bytes(mark, seam_site_key(site));
}

void seam_uniques_spare(seam_uniques *uniques, const seam_site *site, seam_bytes mark)
{
    seam_map_put(&uniques->marks, seam_site_key(site));
    seam_map_put(&uniques->marks, mark_key(site, mark));
}

/* The drawn text with the marks that the site's own has, in the same places. */
static const seam_value *with_marks(const seam_uniques *uniques, seam_arena *arena,
                                    const seam_site *site, const seam_value *drawn)
{
    const seam_bytes old = site->value->bytes;
    if (!seam_map_find(&uniques->marks, seam_site_key(site)))
        return drawn;
    for (size_t at = 0; at < old.size; at++)
        for (size_t end = at + 1; end <= SEAM_MIN(old.size, at + LONGEST_MARK); end++) {
            const seam_bytes part = seam_bytes_slice(old, at, end);
            if (seam_map_find(&uniques->marks, mark_key(site, part)))
                drawn = seam_value_patch(arena, drawn, at ? at + drawn->bytes.size - old.size : 0,
                                         part.size, part);
        }
    return drawn;
}

/* What comes before a serial number may have to stay as it is. 0 if the text ends in none. */
static size_t prefix_of_serial(const seam_value *text)
{
    size_t size = text->bytes.size;
    while (size > 0 && isdigit((uint8_t)text->bytes.data[size - 1]))
        size--;
    return text->kind == SEAM_VALUE_TEXT && text->bytes.size >= ROOMY_LENGTH &&
                   text->bytes.size - size >= SHORTEST_SERIAL
               ? size
               : 0;
}

/* Later attempts change less: no growth, then only hex digits, then only the end. */
static const seam_value *draw_string(seam_arena *arena, seam_rng *rng, const seam_site *site,
                                     unsigned attempt)
{
    const seam_bytes old = site->value->bytes.size ? site->value->bytes : seam_bytes_of("a");
    const size_t roomy = (size_t)SEAM_MIN((seam_int)ROOMY_LENGTH, site->matched->max);
    const size_t size = SEAM_MAX(old.size, roomy - SEAM_MIN(roomy, attempt));
    const size_t kept = attempt == 0          ? prefix_of_serial(site->value)
                        : attempt < DRAWS / 2 ? 0
                                              : size - SEAM_MIN(size, DRAWS - attempt);
    char *data = seam_arena_alloc(arena, size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        data[i] = old.data[i - SEAM_MIN(i, size - old.size)];
        if (i >= kept && site->value->kind == SEAM_VALUE_BYTES)
            data[i] = (char)seam_rng_next(rng);
        else if (i >= kept)
            data[i] = like(rng, data[i], attempt >= ROOMY_LENGTH);
    }
    return seam_value_string(arena, site->value->kind, (seam_bytes){data, size});
}

static bool is_renewable(const seam_site *site)
{
    const seam_value *value = site->value;
    if (!value || value->times != 1 || (site->field && site->field->off_schema))
        return false;
    const seam_shape_kind kind = site->matched->kind;
    return value->kind == SEAM_VALUE_INTEGER
               ? kind == SEAM_SHAPE_INTEGER
               : seam_value_is_string(value) && value->bytes.size <= LONGEST_RENEWED &&
                     (kind == SEAM_SHAPE_TEXT || kind == SEAM_SHAPE_BYTES) &&
                     (!site->matched->format || seam_is_date(value));
}

unsigned seam_uniques_draw_weeks(seam_uniques *uniques)
{
    return 1 + ++uniques->moves * WEEKS_APART % MOST_WEEKS;
}

const seam_value *seam_uniques_draw(seam_uniques *uniques, seam_arena *arena, const seam_site *site)
{
    if (seam_is_date(site->value))
        return seam_date_after(arena, site, seam_uniques_draw_weeks(uniques));
    seam_rng rng = {seam_hash_mix(0, ++uniques->draws)};
    for (unsigned attempt = 0; attempt < DRAWS && is_renewable(site); attempt++) {
        const seam_int least = SEAM_MIN(SEAM_MAX(site->matched->min, 1), site->matched->max);
        const size_t range = (size_t)SEAM_MIN(site->matched->max - least, INT32_MAX / 2) + 1;
        const seam_value *value =
            site->value->kind == SEAM_VALUE_INTEGER
                ? seam_value_integer(arena, least + seam_rng_below(&rng, range))
                : draw_string(arena, &rng, site, attempt);
        if (value->kind == SEAM_VALUE_TEXT && attempt < DRAWS / 3)
            value = with_marks(uniques, arena, site, value);
        if (!seam_value_equal(value, site->value) &&
            !seam_map_find(&uniques->taken, seam_value_hash(value, seam_site_key(site))) &&
            seam_judge(arena, site->shape, value).validity == SEAM_VALID)
            return value;
    }
    return NULL;
}

static uint64_t taken_key(const seam_site *site)
{
    return seam_value_hash(site->value, seam_site_key(site));
}

void seam_uniques_add(seam_uniques *uniques, const seam_site *site)
{
    seam_map_put(&uniques->fields, seam_site_key(site));
    seam_map_put(&uniques->methods, site->method->index);
    seam_map_put(&uniques->taken, taken_key(site));
}

bool seam_uniques_is_taken(const seam_uniques *uniques, const seam_site *site)
{
    return site->value && seam_map_find(&uniques->taken, taken_key(site));
}

static seam_sites sites_if_unique(const seam_uniques *uniques, seam_arena *arena,
                                  const seam_step *step)
{
    return step->method && seam_map_find(&uniques->methods, step->method->index)
               ? seam_sites_of(arena, step, ITEMS_SEEN)
               : (seam_sites){0};
}

void seam_uniques_learn(seam_uniques *uniques, seam_arena *arena, const seam_step *step)
{
    const seam_sites sites = sites_if_unique(uniques, arena, step);
    if (uniques->taken.count > MOST_TAKEN)
        seam_map_clear(&uniques->taken);
    for (size_t i = 0; i < sites.count; i++) {
        const seam_site *site = &sites.items[i];
        if (is_renewable(site) && seam_map_find(&uniques->fields, seam_site_key(site)))
            seam_map_put(&uniques->taken, taken_key(site));
    }
}

/* `owner: "a"` or `name: "a"` may mean what `createOwner(name: "a")` made; `title: "a"` does not.
 */
static bool may_name(const seam_site *site, const seam_site *original)
{
    const uint64_t words = seam_name_words(site->name);
    return seam_value_equal(site->value, original->value) &&
           (seam_words_overlap(words, seam_name_words(original->name)) ||
            seam_words_overlap(words,
                               seam_name_words(seam_bytes_of(original->method->short_name))));
}

static void replace_everywhere(seam_arena *arena, seam_step *steps, size_t count,
                               const seam_site *original, const seam_value *value)
{
    for (seam_step *step = steps; step < SEAM_END(steps, count); step++) {
        seam_sites sites = seam_sites_of(arena, step, ITEMS_SEEN);
        for (size_t i = 0; i < sites.count; i++) {
            if (!may_name(&sites.items[i], original) || !seam_site_takes(&sites.items[i], value))
                continue;
            *step = seam_sites_set(arena, &sites, i, value);
            sites = seam_sites_of(arena, step, ITEMS_SEEN);
        }
    }
}

seam_conversation seam_uniques_renew(seam_uniques *uniques, seam_arena *arena,
                                     seam_conversation conversation)
{
    seam_step *steps = NULL;
    const seam_value *taken_date = NULL;
    for (size_t place = 0; uniques->methods.count > 0 && place < conversation.count; place++) {
        const seam_sites sites = sites_if_unique(uniques, arena, &conversation.steps[place]);
        for (size_t i = 0; i < sites.count; i++) {
            const seam_site *site = &sites.items[i];
            if (!seam_uniques_is_taken(uniques, site))
                continue;
            if (seam_is_date(site->value)) {
                taken_date = site->value;
                continue;
            }
            const seam_value *value = seam_uniques_draw(uniques, arena, site);
            if (value && !steps) {
                steps = seam_arena_copy_array(arena, conversation.steps, conversation.count,
                                              sizeof *steps);
                conversation.steps = steps;
            }
            if (value)
                replace_everywhere(arena, steps + place, conversation.count - place, site, value);
        }
    }
    return taken_date
               ? seam_dates_move(arena, conversation, taken_date, seam_uniques_draw_weeks(uniques))
               : conversation;
}

void seam_uniques_free(seam_uniques *uniques)
{
    seam_map_free(&uniques->fields);
    seam_map_free(&uniques->methods);
    seam_map_free(&uniques->taken);
    seam_map_free(&uniques->marks);
}
