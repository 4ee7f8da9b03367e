#include "store.h"

#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"

static void sha256(const void *data, size_t size, uint8_t digest[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, size, data);
    sha256_digest(&context, SHA256_DIGEST_SIZE, digest);
}

void store_init(store *s, uint64_t seed)
{
    *s = (store){.seed = seed};
}

void store_free(store *s)
{
    for (size_t i = 0; i < MAX_BLOBS; i++)
        free(s->blobs[i].data);
}

size_t store_count_pins(const store *s, const blob *b)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_PINS; i++)
        count += s->pins[i].lease > 0 && s->pins[i].blob == b;
    return count;
}

/* The slot that holds that hash, or else the one to give up for it. */
static blob *slot_for(store *s, const char *hash)
{
    blob *oldest = NULL;
    for (blob *b = s->blobs; b < s->blobs + MAX_BLOBS; b++) {
        if (strcmp(b->hash, hash) == 0)
            return b;
        if ((!oldest || b->touched < oldest->touched) && store_count_pins(s, b) == 0)
            oldest = b;
    }
    return oldest;
}

const blob *store_put(store *s, span data)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    blob fresh = {.size = data.size, .touched = ++s->ticks};
    sha256(data.data, data.size, digest);
    hex_print(digest, sizeof digest, fresh.hash);
    fresh.data = memcpy(allocated(malloc(data.size ? data.size : 1)), data.data, data.size);

    blob *slot = slot_for(s, fresh.hash);
    free(slot->data);
    *slot = fresh;
    for (pin *p = s->pins; p < s->pins + MAX_PINS; p++)
        if (p->lease > 0 && --p->lease == 0)
            *p = (pin){0};
    return slot;
}

const blob *store_find(const store *s, span hash)
{
    for (const blob *b = s->blobs; b < s->blobs + MAX_BLOBS; b++)
        if (b->data && span_is(hash, b->hash))
            return b;
    return NULL;
}

/* 32-bit FNV-1a. */
uint32_t store_checksum(const store *s, const blob *b)
{
    uint32_t sum = planted(BUG_SALTED_CHECKSUM) ? (uint32_t)s->seed : 0x811c9dc5;
    for (size_t i = 0; i < b->size; i++) {
        sum ^= planted(BUG_SIGNED_BYTES) ? (uint32_t)(int8_t)b->data[i] : (uint32_t)b->data[i];
        sum *= 0x01000193;
    }
    return sum;
}

const pin *store_pin(store *s, const blob *b, uint64_t lease)
{
    const uint64_t secret[] = {s->seed, s->tokens++};
    pin *slot = s->pins;
    for (pin *p = s->pins; p < s->pins + MAX_PINS; p++)
        if (p->touched < slot->touched)
            slot = p;
    sha256(secret, sizeof secret, slot->token.bytes);
    slot->blob = b;
    store_renew(s, slot, lease);
    return slot;
}

pin *store_find_pin(store *s, const pin_token *token)
{
    for (pin *p = s->pins; p < s->pins + MAX_PINS; p++)
        if (p->blob && memcmp(&p->token, token, sizeof *token) == 0)
            return p;
    return NULL;
}

void store_renew(store *s, pin *p, uint64_t lease)
{
    p->lease = lease;
    p->touched = ++s->ticks;
}

void store_release(pin *p)
{
    p->lease = p->touched = 0;
    if (!planted(BUG_RELEASED_TOKEN))
        p->blob = NULL;
}
