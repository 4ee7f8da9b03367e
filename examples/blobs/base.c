#include "base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool refuse(refusal *why, error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    why->code = code;
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return false;
}

void hex_print(const uint8_t *bytes, size_t size, char *out)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        *out++ = digits[bytes[i] >> 4];
        *out++ = digits[bytes[i] & 15];
    }
    *out = '\0';
}

int hex_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    if (digit >= 'a' && digit <= 'f')
        return digit - 'a' + 10;
    if (digit >= 'A' && digit <= 'F')
        return digit - 'A' + 10;
    return -1;
}

void *allocated(void *memory)
{
    if (!memory)
        abort();
    return memory;
}
