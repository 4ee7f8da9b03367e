#include "base/buffer.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

char *seam_buffer_reserve(seam_buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        buffer->capacity = SEAM_MAX(buffer->size + size, buffer->capacity * 2 + 256);
        buffer->data = seam_resize(buffer->data, buffer->capacity, 1);
    }
    return buffer->data + buffer->size;
}

char *seam_buffer_extend(seam_buffer *buffer, size_t size)
{
    char *added = memset(seam_buffer_reserve(buffer, size), 0, size);
    buffer->size += size;
    return added;
}

void seam_buffer_add(seam_buffer *buffer, seam_bytes bytes)
{
    if (bytes.size == 0)
        return;
    memcpy(seam_buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

void seam_buffer_add_char(seam_buffer *buffer, char c)
{
    *seam_buffer_reserve(buffer, 1) = c;
    buffer->size++;
}

void seam_buffer_add_text(seam_buffer *buffer, const char *text)
{
    seam_buffer_add(buffer, seam_bytes_of(text));
}

void seam_buffer_add_hex(seam_buffer *buffer, seam_bytes bytes)
{
    static const char digits[] = "0123456789abcdef";
    char *out = seam_buffer_extend(buffer, bytes.size * 2);
    for (size_t i = 0; i < bytes.size; i++) {
        out[2 * i] = digits[(uint8_t)bytes.data[i] >> 4];
        out[2 * i + 1] = digits[(uint8_t)bytes.data[i] & 15];
    }
}

void seam_buffer_printf(seam_buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list args;
        va_start(args, format);
        const int length = vsnprintf(seam_buffer_reserve(buffer, room), room, format, args);
        va_end(args);
        assert(length >= 0);
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

void seam_buffer_consume(seam_buffer *buffer, size_t size)
{
    assert(size <= buffer->size);
    buffer->size -= size;
    if (size > 0 && buffer->size > 0)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

const char *seam_buffer_text(seam_buffer *buffer)
{
    *seam_buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

seam_bytes seam_buffer_finish(seam_buffer *buffer, seam_arena *arena)
{
    const seam_bytes copy = seam_arena_copy(arena, seam_buffer_bytes(buffer));
    seam_buffer_free(buffer);
    return copy;
}

void seam_buffer_free(seam_buffer *buffer)
{
    free(buffer->data);
    *buffer = (seam_buffer){0};
}
