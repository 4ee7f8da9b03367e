/* Arenas: memory that is freed all at once. A zeroed arena is ready for use.
 * Memory arrives zeroed, and exhaustion aborts, so no caller checks for NULL. */
#ifndef SEAM_BASE_ARENA_H
#define SEAM_BASE_ARENA_H

#include "base/bytes.h"

#include <stdarg.h>

typedef struct {
    struct seam_arena_block *newest;
    char *next, *end;
    size_t used; /* bytes handed out since the last reset */
} seam_arena;

void *seam_arena_alloc(seam_arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Forgets every allocation, but keeps one block so that a hot loop does not call malloc. */
void seam_arena_reset(seam_arena *arena);
void seam_arena_free(seam_arena *arena);

/* A copy of an array. `items` may be NULL if `count` is 0. */
void *seam_arena_copy_array(seam_arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* A NUL follows the copy, so `.data` also serves as a C string. */
seam_bytes seam_arena_copy(seam_arena *arena, seam_bytes bytes);
const char *seam_arena_printf(seam_arena *arena, const char *format, ...) SEAM_PRINTF(2, 3);
const char *seam_arena_vprintf(seam_arena *arena, const char *format, va_list args)
    SEAM_PRINTF(2, 0);

/* Returns `items`, moved if need be, with room for item number `count`. The array must have been
 * built by this function alone: its capacity is implied by its count. */
void *seam_arena_grow(seam_arena *arena, const void *items, size_t count, size_t size);

/* Appends to an array that starts as NULL with a count of 0. */
#define SEAM_PUSH(arena, items, count, ...)                                    \
    do {                                                                       \
        (items) = seam_arena_grow((arena), (items), (count), sizeof *(items)); \
        (items)[count] = (__VA_ARGS__);                                        \
        (count)++;                                                             \
    } while (0)

#define SEAM_NEW(arena, type) ((type *)seam_arena_alloc((arena), 1, sizeof(type)))

/* realloc for the few things that outlive arenas; aborts on overflow and exhaustion. */
void *seam_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
