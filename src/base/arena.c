#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_BLOCK = 4096, LARGEST_KEPT_BLOCK = 1 << 20, FIRST_CAPACITY = 4 };

/* Under ASan a poisoned gap follows each allocation, or an overflow would land in the next. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { GAP = 2 * alignof(max_align_t) };
#else
enum { GAP = 0 };
#endif

struct seam_arena_block {
    struct seam_arena_block *older;
    size_t size;
    alignas(max_align_t) char data[];
};

static _Noreturn void out_of_memory(void)
{
    fputs("seam: out of memory\n", stderr);
    abort();
}

static size_t checked_size(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
        out_of_memory();
    return total;
}

void *seam_resize(void *memory, size_t count, size_t size)
{
    const size_t total = checked_size(count, size);
    void *resized = realloc(memory, total ? total : 1);
    if (!resized)
        out_of_memory();
    return resized;
}

static void use_block(seam_arena *arena, struct seam_arena_block *block)
{
    arena->newest = block;
    arena->next = block->data;
    arena->end = block->data + block->size;
    ASAN_POISON_MEMORY_REGION(block->data, block->size);
}

static void add_block(seam_arena *arena, size_t needed)
{
    const size_t doubled = arena->newest ? arena->newest->size * 2 : FIRST_BLOCK;
    const size_t size = SEAM_MAX(needed, SEAM_MIN(doubled, (size_t)LARGEST_KEPT_BLOCK));
    struct seam_arena_block *block = seam_resize(NULL, 1, sizeof *block + size);
    block->older = arena->newest;
    block->size = size;
    use_block(arena, block);
}

void *seam_arena_alloc(seam_arena *arena, size_t count, size_t size)
{
    const size_t wanted = checked_size(count, size);
    const size_t padded = (wanted + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || padded + GAP > (size_t)(arena->end - arena->next))
        add_block(arena, padded + GAP);
    char *memory = arena->next;
    arena->next += padded + GAP;
    arena->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
    return memset(memory, 0, wanted);
}

static void free_blocks(struct seam_arena_block *block)
{
    while (block) {
        struct seam_arena_block *older = block->older;
        /* Under an engine the block goes back past the sanitizer (engine/libc.c). */
        ASAN_UNPOISON_MEMORY_REGION(block->data, block->size);
        free(block);
        block = older;
    }
}

void seam_arena_reset(seam_arena *arena)
{
    struct seam_arena_block *kept = arena->newest;
    if (!kept || kept->size > LARGEST_KEPT_BLOCK) {
        seam_arena_free(arena);
        return;
    }
    free_blocks(kept->older);
    kept->older = NULL;
    arena->used = 0;
    use_block(arena, kept);
}

void seam_arena_free(seam_arena *arena)
{
    free_blocks(arena->newest);
    *arena = (seam_arena){0};
}

void *seam_arena_copy_array(seam_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = seam_arena_alloc(arena, count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

seam_bytes seam_arena_copy(seam_arena *arena, seam_bytes bytes)
{
    char *copy = seam_arena_alloc(arena, bytes.size + 1, 1);
    if (bytes.size > 0)
        memcpy(copy, bytes.data, bytes.size);
    return (seam_bytes){copy, bytes.size};
}

const char *seam_arena_vprintf(seam_arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(NULL, 0, format, args);
    const size_t size = (size_t)SEAM_MAX(length, 0) + 1;
    char *text = seam_arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

const char *seam_arena_printf(seam_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = seam_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void *seam_arena_grow(seam_arena *arena, const void *items, size_t count, size_t size)
{
    char *array = (char *)items;
    if (count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)) {
        const size_t capacity = count ? count * 2 : FIRST_CAPACITY;
        array = seam_arena_alloc(arena, capacity, size);
        if (count > 0)
            memcpy(array, items, count * size);
        ASAN_POISON_MEMORY_REGION(array + count * size, (capacity - count) * size);
    }
    ASAN_UNPOISON_MEMORY_REGION(array + count * size, size);
    return array;
}
