#include "base/map.h"

#include "base/arena.h"

#include <stdlib.h>

static size_t home_of(const seam_map *map, uint64_t key)
{
    return (size_t)seam_hash_mix(0, key) & (map->capacity - 1);
}

/* The slot that holds `key`, or the free one where it belongs. */
static seam_map_slot *probe(const seam_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static void grow(seam_map *map)
{
    const seam_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = seam_resize(NULL, map->capacity, sizeof *map->slots);
    memset(map->slots, 0, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

seam_map_slot *seam_map_put(seam_map *map, uint64_t key)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    seam_map_slot *slot = probe(map, key);
    if (!slot->used) {
        *slot = (seam_map_slot){.key = key, .used = true};
        map->count++;
    }
    return slot;
}

seam_map_slot *seam_map_find(const seam_map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    seam_map_slot *slot = probe(map, key);
    return slot->used ? slot : NULL;
}

void *seam_map_pointer(const seam_map *map, uint64_t key)
{
    const seam_map_slot *slot = seam_map_find(map, key);
    return slot ? slot->pointer : NULL;
}

uint64_t seam_map_number(const seam_map *map, uint64_t key)
{
    const seam_map_slot *slot = seam_map_find(map, key);
    return slot ? slot->number : 0;
}

void seam_map_remove(seam_map *map, uint64_t key)
{
    const seam_map_slot *slot = seam_map_find(map, key);
    if (!slot)
        return;
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);
    /* Pull back the entries that probed past the gap, so that they can still be found. */
    for (size_t at = (gap + 1) & mask; map->slots[at].used; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].used = false;
    map->count--;
}

void seam_map_clear(seam_map *map)
{
    if (map->count > 0)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void seam_map_free(seam_map *map)
{
    free(map->slots);
    *map = (seam_map){0};
}
