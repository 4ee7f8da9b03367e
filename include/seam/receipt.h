/* Receipts: tell Seam what this program decoded, so that it can compare that with what it sent.
 *
 *     seam_receipt_u64("Shop.pay", "amount", amount);
 *
 * For C99 and C++11 on, with no library to link. Every function does nothing outside Seam, leaves
 * errno as it was, and may be called from any thread, though not from a signal handler. `method`,
 * `field` and `kind` hold no spaces. A receipt whose line would pass 16 MiB is left out.
 *
 * Names that end in an underscore are not part of the interface. */
#ifndef SEAM_RECEIPT_H
#define SEAM_RECEIPT_H

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Writing a receipt is no behaviour of the program's, so it stays out of the coverage. */
#if defined(__clang__) && __clang_major__ >= 13
#define SEAM_RECEIPT_API_ static inline __attribute__((unused, no_sanitize("coverage")))
#elif !defined(__clang__) && __GNUC__ >= 12
#define SEAM_RECEIPT_API_ static inline __attribute__((unused, no_sanitize_coverage))
#else
#define SEAM_RECEIPT_API_ static inline __attribute__((unused))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A pipe keeps only short writes whole. Weak, so that all files of a program share one lock. */
extern __attribute__((weak, visibility("default"))) pthread_mutex_t seam_receipt_lock_;
pthread_mutex_t seam_receipt_lock_ = PTHREAD_MUTEX_INITIALIZER;

enum { SEAM_RECEIPT_MAX_LINE_ = 16 << 20 };
typedef enum { SEAM_RECEIPT_PLAIN_, SEAM_RECEIPT_QUOTED_, SEAM_RECEIPT_HEX_ } seam_receipt_form_;

/* Negative outside Seam. */
SEAM_RECEIPT_API_ int seam_receipt_descriptor_(void)
{
    const char *text = getenv("SEAM_RECEIPT_FD");
    int number = 0;
    if (!text || !*text)
        return -1;
    for (; *text; text++) {
        if (*text < '0' || *text > '9' || number >= INT_MAX / 10)
            return -1;
        number = number * 10 + (*text - '0');
    }
    return number;
}

/* Returns the end of what it wrote: at most four characters a byte, and five more. */
SEAM_RECEIPT_API_ char *seam_receipt_spell_(char *out, seam_receipt_form_ form, const char *data,
                                            size_t size)
{
    static const char digits[] = "0123456789abcdef";
    if (form == SEAM_RECEIPT_HEX_)
        out += snprintf(out, sizeof "hex", "hex");
    if (form != SEAM_RECEIPT_PLAIN_)
        *out++ = '"';
    for (size_t i = 0; i < size; i++) {
        const int byte = data[i] & 0xff;
        const bool printable = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        if (form == SEAM_RECEIPT_PLAIN_ && (byte == '\n' || byte == '\r')) {
            *out++ = ' ';
        } else if (form == SEAM_RECEIPT_PLAIN_ || (form == SEAM_RECEIPT_QUOTED_ && printable)) {
            *out++ = data[i];
        } else {
            if (form == SEAM_RECEIPT_QUOTED_) {
                *out++ = '\\';
                *out++ = 'x';
            }
            *out++ = digits[byte >> 4];
            *out++ = digits[byte & 15];
        }
    }
    if (form != SEAM_RECEIPT_PLAIN_)
        *out++ = '"';
    return out;
}

SEAM_RECEIPT_API_ void seam_receipt_send_(int descriptor, const char *line, const char *end)
{
    struct pollfd room = {descriptor, POLLOUT, 0};
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&seam_receipt_lock_);
    while (line < end) {
        const ssize_t written = write(descriptor, line, (size_t)(end - line));
        if (written >= 0)
            line += written;
        else if (errno == EAGAIN)
            poll(&room, 1, -1);
        else if (errno != EINTR)
            break;
    }
    pthread_mutex_unlock(&seam_receipt_lock_);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

SEAM_RECEIPT_API_ void seam_receipt_line_(const char *verb, const char *method, const char *word,
                                          seam_receipt_form_ form, const void *data, size_t size)
{
    const int descriptor = seam_receipt_descriptor_();
    if (descriptor >= 0 && size < SEAM_RECEIPT_MAX_LINE_) {
        const int saved_errno = errno;
        const size_t head = strlen(verb) + strlen(method) + strlen(word) + 3;
        char *line = (char *)malloc(head + 4 * size + sizeof "hex\"\"\n");
        if (line) {
            char *end = line + snprintf(line, head + 1, "%s %s %s ", verb, method, word);
            end = seam_receipt_spell_(end, form, (const char *)data, size);
            *end++ = '\n';
            if (end - line <= SEAM_RECEIPT_MAX_LINE_)
                seam_receipt_send_(descriptor, line, end);
        }
        free(line);
        errno = saved_errno;
    }
}

/* Whether anything reads receipts, for skipping work that only they need. */
SEAM_RECEIPT_API_ bool seam_receipt_enabled(void)
{
    return seam_receipt_descriptor_() >= 0;
}

/* Any value, written as in a conversation (without comments) or as JSON. */
SEAM_RECEIPT_API_ void seam_receipt_value(const char *method, const char *field, const char *text)
{
    seam_receipt_line_("got", method, field, SEAM_RECEIPT_PLAIN_, text, strlen(text));
}

/* Any bytes, NUL too. `data` may be null if `size` is 0. */
SEAM_RECEIPT_API_ void seam_receipt_text(const char *method, const char *field, const char *data,
                                         size_t size)
{
    seam_receipt_line_("got", method, field, SEAM_RECEIPT_QUOTED_, data, size);
}

/* Also for a payload, encoded again from what was decoded. `data` may be null if `size` is 0. */
SEAM_RECEIPT_API_ void seam_receipt_bytes(const char *method, const char *field, const void *data,
                                          size_t size)
{
    seam_receipt_line_("got", method, field, SEAM_RECEIPT_HEX_, data, size);
}

SEAM_RECEIPT_API_ void seam_receipt_bool(const char *method, const char *field, bool value)
{
    seam_receipt_value(method, field, value ? "true" : "false");
}

SEAM_RECEIPT_API_ void seam_receipt_i64(const char *method, const char *field, int64_t value)
{
    const int saved_errno = errno;
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)value);
    errno = saved_errno;
    seam_receipt_value(method, field, text);
}

SEAM_RECEIPT_API_ void seam_receipt_u64(const char *method, const char *field, uint64_t value)
{
    const int saved_errno = errno;
    char text[24];
    snprintf(text, sizeof text, "%llu", (unsigned long long)value);
    errno = saved_errno;
    seam_receipt_value(method, field, text);
}

SEAM_RECEIPT_API_ void seam_receipt_real(const char *method, const char *field, double value)
{
    const int saved_errno = errno;
    char text[48];
    snprintf(text, sizeof text, "%.16e", value);
    const char *exponent = strrchr(text, 'e');
    if (exponent) {
        /* The locale may have put a comma here, or several bytes. */
        char *point = text + (text[0] == '-' ? 2 : 1);
        *point = '.';
        memmove(point + 1, exponent - 16, strlen(exponent - 16) + 1);
    }
    errno = saved_errno;
    seam_receipt_value(method, field, strstr(text, "nan") ? "nan" : text);
}

/* What Seam sent was refused. `kind` is a word of the program's choice, for contracts to check. */
SEAM_RECEIPT_API_ void seam_receipt_refusal(const char *method, const char *kind, const char *text)
{
    seam_receipt_line_("refused", method, kind, SEAM_RECEIPT_QUOTED_, text, strlen(text));
}

#ifdef __cplusplus
}
#endif

#undef SEAM_RECEIPT_API_

#endif
