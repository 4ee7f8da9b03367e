#include "report/markup.h"

#include "base/text.h"

void seam_markup_add(seam_buffer *out, seam_bytes text)
{
    static const char *const entities[UINT8_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    seam_buffer visible = {0};
    seam_text_add_visible(&visible, text);
    for (size_t i = 0; i < visible.size; i++) {
        const char *entity = entities[(uint8_t)visible.data[i]];
        if (entity)
            seam_buffer_add_text(out, entity);
        else
            seam_buffer_add_char(out, visible.data[i]);
    }
    seam_buffer_free(&visible);
}

void seam_markup_wrap(seam_buffer *out, const char *before, const char *text, const char *after)
{
    seam_buffer_add_text(out, before);
    seam_markup_add(out, seam_bytes_of(text));
    seam_buffer_add_text(out, after);
}
