#include "framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_MESSAGE = 4 << 20 };

typedef struct {
    FILE *in;
    size_t size; /* may pass MAX_MESSAGE, but no more than that is kept */
    char *data;
} reader;

static void append(reader *r, int byte)
{
    if (r->size < MAX_MESSAGE)
        r->data[r->size] = (char)byte;
    r->size++;
}

/* Without its line end, and with a NUL after it. */
static bool read_line(reader *r)
{
    int byte = 0;
    r->size = 0;
    while ((byte = getc_unlocked(r->in)) != EOF && byte != '\n')
        append(r, byte);
    if (r->size > 0 && r->size <= MAX_MESSAGE && r->data[r->size - 1] == '\r')
        r->size--;
    r->data[r->size < MAX_MESSAGE ? r->size : MAX_MESSAGE] = '\0';
    return byte != EOF || r->size > 0;
}

static bool read_filled_line(reader *r)
{
    while (read_line(r))
        if (r->size > 0)
            return true;
    return false;
}

static bool read_headers(reader *r, size_t *length)
{
    static const char name[] = "Content-Length:";
    bool found = false;
    while (read_line(r) && r->size > 0) {
        if (!strchr(r->data, ':'))
            return false;
        if (strncasecmp(r->data, name, strlen(name)) != 0)
            continue;
        const char *digits = r->data + strlen(name) + strspn(r->data + strlen(name), " \t");
        char *end = NULL;
        *length = strtoull(digits, &end, 10);
        found = *digits >= '0' && *digits <= '9' && *end == '\0';
    }
    return found;
}

static bool read_counted(reader *r)
{
    size_t length = 0;
    int byte = 0;
    if (!read_headers(r, &length))
        return false;
    r->size = 0;
    while (r->size < length && (byte = getc_unlocked(r->in)) != EOF)
        append(r, byte);
    return r->size == length;
}

void framing_serve(service *s, framing kind, FILE *in, FILE *out)
{
    reader r = {.in = in, .data = allocated(malloc(MAX_MESSAGE + 1))};
    while (!ferror(out) && (kind == FRAMING_LINES ? read_filled_line(&r) : read_counted(&r))) {
        char *reply = service_answer(s, (span){r.data, r.size <= MAX_MESSAGE ? r.size : 0});
        if (*reply && kind == FRAMING_LINES)
            fprintf(out, "%s\n", reply);
        else if (*reply)
            fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(reply), reply);
        fflush(out);
        free(reply);
    }
    free(r.data);
}
