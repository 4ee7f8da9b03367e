/* A hash map from 64-bit keys to numbers or pointers. A zeroed map is empty and ready for use. */
#ifndef SEAM_BASE_MAP_H
#define SEAM_BASE_MAP_H

#include "base/bytes.h"

typedef struct {
    uint64_t key;
    union {
        uint64_t number;
        void *pointer;
    };
    bool used;
} seam_map_slot;

typedef struct {
    seam_map_slot *slots; /* to visit every entry, walk `capacity` slots and test `used` */
    size_t count, capacity;
} seam_map;

/* The slot of `key`, added with a zero value if new. Valid until the map next changes. */
seam_map_slot *seam_map_put(seam_map *map, uint64_t key) __attribute__((returns_nonnull));

/* NULL when absent. */
seam_map_slot *seam_map_find(const seam_map *map, uint64_t key);
void *seam_map_pointer(const seam_map *map, uint64_t key);

/* 0 when absent. */
uint64_t seam_map_number(const seam_map *map, uint64_t key);

void seam_map_remove(seam_map *map, uint64_t key);
void seam_map_clear(seam_map *map);
void seam_map_free(seam_map *map);

#endif
