#include "target/secrets.h"

/* So much of a secret's start gives it away. */
enum { TELLING_LENGTH = 12, MOST_PASSING = 4096 };

static bool lists(const seam_buffer *list, seam_bytes secret)
{
    for (seam_bytes rest = seam_buffer_bytes(list); rest.size > 0;)
        if (seam_bytes_equal(seam_bytes_take_line(&rest), secret))
            return true;
    return false;
}

static void add_line(seam_buffer *list, seam_bytes secret)
{
    if (secret.size < SEAM_SHORTEST_SECRET || lists(list, secret))
        return;
    seam_buffer_add(list, secret);
    seam_buffer_add_char(list, '\n');
}

void seam_secrets_add(seam_secrets *secrets, seam_bytes text, bool lasting)
{
    while (text.size > 0)
        add_line(lasting ? &secrets->lasting : &secrets->passing, seam_bytes_take_line(&text));
}

void seam_secrets_age(seam_secrets *secrets)
{
    seam_bytes rest = seam_buffer_bytes(&secrets->passing);
    while (rest.size > MOST_PASSING)
        seam_bytes_take_line(&rest);
    seam_buffer_consume(&secrets->passing, secrets->passing.size - rest.size);
}

/* Sets `hidden`, unless it is NULL, for each byte of the secret. */
static bool mark_one(seam_bytes secret, seam_bytes text, bool *hidden)
{
    const seam_bytes start = {secret.data, SEAM_MIN(secret.size, (size_t)TELLING_LENGTH)};
    size_t at = 0;
    for (size_t ahead;
         at < text.size &&
         (ahead = seam_bytes_find(seam_bytes_slice(text, at, text.size), start)) != SIZE_MAX;) {
        if (!hidden)
            return true;
        at += ahead;
        for (size_t i = 0; i < secret.size && at < text.size && text.data[at] == secret.data[i];
             i++)
            hidden[at++] = true;
    }
    return at > 0;
}

static bool mark(const seam_secrets *secrets, seam_bytes text, bool *hidden)
{
    const seam_buffer *const both[] = {&secrets->lasting, &secrets->passing};
    bool found = false;
    for (size_t i = 0; i < SEAM_COUNT(both); i++)
        for (seam_bytes rest = seam_buffer_bytes(both[i]); rest.size > 0;)
            found |= mark_one(seam_bytes_take_line(&rest), text, hidden);
    return found;
}

bool seam_secrets_occur(const seam_secrets *secrets, seam_bytes text)
{
    return secrets && text.size >= SEAM_SHORTEST_SECRET && mark(secrets, text, NULL);
}

seam_bytes seam_secrets_mask(const seam_secrets *secrets, seam_arena *arena, seam_bytes text)
{
    if (!seam_secrets_occur(secrets, text))
        return text;
    bool *hidden = seam_arena_alloc(arena, text.size, sizeof *hidden);
    mark(secrets, text, hidden);
    seam_buffer out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (!hidden[i])
            seam_buffer_add_char(&out, text.data[i]);
        else if (i == 0 || !hidden[i - 1])
            seam_buffer_add_text(&out, "***");
    }
    return seam_buffer_finish(&out, arena);
}

const char *seam_secrets_mask_text(const seam_secrets *secrets, seam_arena *arena, const char *text)
{
    return text ? seam_secrets_mask(secrets, arena, seam_bytes_of(text)).data : NULL;
}

void seam_secrets_free(seam_secrets *secrets)
{
    seam_buffer_free(&secrets->lasting);
    seam_buffer_free(&secrets->passing);
}
