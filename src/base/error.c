#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void seam_error_set(seam_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void seam_error_prefix(seam_error *err, const char *format, ...)
{
    const seam_error cause = *err;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    const size_t used = strlen(err->message);
    const size_t added = strnlen(cause.message, sizeof err->message - used - 1);
    memcpy(err->message + used, cause.message, added);
    err->message[used + added] = '\0';
}
