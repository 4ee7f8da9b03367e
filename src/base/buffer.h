/* A growing run of bytes. A zeroed buffer is empty and ready for use. */
#ifndef SEAM_BASE_BUFFER_H
#define SEAM_BASE_BUFFER_H

#include "base/arena.h"

typedef struct {
    char *data;
    size_t size, capacity;
} seam_buffer;

/* Room for `size` more bytes, not yet counted: fill some, then add to `buffer->size`. */
char *seam_buffer_reserve(seam_buffer *buffer, size_t size) __attribute__((returns_nonnull));

/* Appends `size` zero bytes and returns the first. */
char *seam_buffer_extend(seam_buffer *buffer, size_t size) __attribute__((returns_nonnull));

void seam_buffer_add(seam_buffer *buffer, seam_bytes bytes);
void seam_buffer_add_char(seam_buffer *buffer, char c);
void seam_buffer_add_text(seam_buffer *buffer, const char *text);
void seam_buffer_add_hex(seam_buffer *buffer, seam_bytes bytes);
void seam_buffer_printf(seam_buffer *buffer, const char *format, ...) SEAM_PRINTF(2, 3);

/* Removes the first `size` bytes. */
void seam_buffer_consume(seam_buffer *buffer, size_t size);

/* The contents as a C string, valid until the buffer changes. */
const char *seam_buffer_text(seam_buffer *buffer);

/* Moves the contents into `arena`, followed by a NUL, and frees the buffer. */
seam_bytes seam_buffer_finish(seam_buffer *buffer, seam_arena *arena);
void seam_buffer_free(seam_buffer *buffer);

static inline seam_bytes seam_buffer_bytes(const seam_buffer *buffer)
{
    return (seam_bytes){buffer->data, buffer->size};
}

#endif
