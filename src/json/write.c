#include "json/write.h"

#include "model/print.h"

static void write_string(seam_buffer *out, seam_bytes text)
{
    static const char special[] = "\"\\\n\r\t", escaped[] = "\"\\nrt";
    size_t written = 0;
    seam_buffer_add_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = (uint8_t)text.data[i];
        if (byte >= 0x20 && byte != '"' && byte != '\\')
            continue;
        const char *known = memchr(special, byte, sizeof special - 1);
        seam_buffer_add(out, seam_bytes_slice(text, written, i));
        written = i + 1;
        if (known)
            seam_buffer_add(out, (seam_bytes){(char[]){'\\', escaped[known - special]}, 2});
        else
            seam_buffer_printf(out, "\\u%04x", byte);
    }
    seam_buffer_add(out, seam_bytes_slice(text, written, text.size));
    seam_buffer_add_char(out, '"');
}

/* `indent` is negative for no line breaks. */
static void write_value(seam_buffer *out, const seam_value *value, int indent);

static void break_line(seam_buffer *out, int indent)
{
    if (indent >= 0)
        seam_buffer_printf(out, "\n%*s", indent, "");
}

static void write_items(seam_buffer *out, const seam_value *value, int indent)
{
    const bool named = value->kind == SEAM_VALUE_RECORD;
    const int inner = indent < 0 ? indent : indent + 2;
    seam_buffer_add_char(out, named ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        if (i > 0)
            seam_buffer_add_char(out, ',');
        break_line(out, inner);
        if (named) {
            write_string(out, value->names[i]);
            seam_buffer_add_text(out, indent < 0 ? ":" : ": ");
        }
        write_value(out, value->items[i], inner);
    }
    if (value->count > 0)
        break_line(out, indent);
    seam_buffer_add_char(out, named ? '}' : ']');
}

static void write_value(seam_buffer *out, const seam_value *value, int indent)
{
    switch (value->kind) {
    case SEAM_VALUE_BOOL:
    case SEAM_VALUE_INTEGER:
    case SEAM_VALUE_NUMBER:
        seam_print_value(out, value);
        break;
    case SEAM_VALUE_TEXT:
    case SEAM_VALUE_BYTES:
    case SEAM_VALUE_SYMBOL:
        write_string(out, value->bytes);
        break;
    case SEAM_VALUE_LIST:
    case SEAM_VALUE_RECORD:
        write_items(out, value, indent);
        break;
    default:
        seam_buffer_add_text(out, "null");
    }
}

void seam_json_write(seam_buffer *out, const seam_value *value)
{
    write_value(out, value, -1);
}

void seam_json_write_pretty(seam_buffer *out, const seam_value *value)
{
    write_value(out, value, 0);
    seam_buffer_add_char(out, '\n');
}
