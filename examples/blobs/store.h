/* The blobs and their pins, in tables of a fixed size. Time is counted in puts, not by a clock. */
#ifndef BLOBS_STORE_H
#define BLOBS_STORE_H

#include "token.h"

/* There are fewer pins than blobs, so some blob can always make room. */
enum { HASH_DIGITS = 64, MAX_BLOBS = 64, MAX_PINS = 32, MAX_BLOB_SIZE = 16384 };

typedef struct {
    char hash[HASH_DIGITS + 1]; /* SHA-256; empty in a free slot */
    uint8_t *data;
    size_t size;
    uint64_t touched;
} blob;

typedef struct {
    pin_token token;
    const blob *blob;
    uint64_t lease; /* the puts that it will still last for; 0 in a free slot */
    uint64_t touched;
} pin;

typedef struct {
    blob blobs[MAX_BLOBS];
    pin pins[MAX_PINS];
    uint64_t seed, ticks, tokens;
} store;

/* Tokens follow from the seed. */
void store_init(store *s, uint64_t seed);
void store_free(store *s);

/* Copies the data. In a full store, the unpinned blob that was put longest ago gives way. */
const blob *store_put(store *s, span data);
const blob *store_find(const store *s, span hash);
size_t store_count_pins(const store *s, const blob *b);
uint32_t store_checksum(const store *s, const blob *b);

/* If there are too many, the pin that was made or renewed longest ago gives way. */
const pin *store_pin(store *s, const blob *b, uint64_t lease);
pin *store_find_pin(store *s, const pin_token *token);
void store_renew(store *s, pin *p, uint64_t lease);
void store_release(pin *p);

#endif
