/* The records are those of PKWARE's APPNOTE.TXT, section 4.3. */
#include "base/zip.h"

#include "base/text.h"

enum {
    VERSION_STORED = 10,
    VERSION_ZIP64 = 45,
    FLAG_UTF8_NAME = 1 << 11,
    FIRST_DOS_DATE = 1 << 5 | 1, /* 1 January 1980 */
    ZIP64_END_REST = 44,
};

static void put(seam_buffer *out, uint64_t number, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        seam_buffer_add_char(out, (char)(number >> 8 * i));
}

static uint32_t crc32_of(seam_bytes bytes)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes.size; i++) {
        crc ^= (uint8_t)bytes.data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
    }
    return ~crc;
}

/* What a member's header and its entry in the directory have in common. */
static void put_facts(seam_buffer *out, seam_bytes name, size_t size, uint32_t crc)
{
    put(out, VERSION_STORED, 2);
    put(out, seam_utf8_valid(name) ? FLAG_UTF8_NAME : 0, 2);
    seam_buffer_extend(out, 4); /* no compression; midnight */
    put(out, FIRST_DOS_DATE, 2);
    put(out, crc, 4);
    put(out, size, 4);
    put(out, size, 4);
    put(out, name.size, 2);
    put(out, 0, 2); /* no extra field */
}

void seam_zip_add(seam_zip *zip, seam_bytes name, seam_bytes contents)
{
    const uint32_t crc = crc32_of(contents);
    seam_buffer_add_text(&zip->directory, "PK\1\2");
    put(&zip->directory, VERSION_STORED, 2);
    put_facts(&zip->directory, name, contents.size, crc);
    seam_buffer_extend(&zip->directory, 10); /* no comment; disk 0; no attributes */
    put(&zip->directory, zip->members.size, 4);
    seam_buffer_add(&zip->directory, name);

    seam_buffer_add_text(&zip->members, "PK\3\4");
    put_facts(&zip->members, name, contents.size, crc);
    seam_buffer_add(&zip->members, name);
    seam_buffer_add(&zip->members, contents);
    zip->count++;
}

/* The plain end record counts members in 16 bits. */
static void put_zip64_end(seam_zip *zip, size_t directory_start)
{
    seam_buffer *out = &zip->members;
    const size_t start = out->size;
    seam_buffer_add_text(out, "PK\6\6");
    put(out, ZIP64_END_REST, 8);
    put(out, VERSION_ZIP64, 2);
    put(out, VERSION_ZIP64, 2);
    put(out, 0, 8); /* disk 0, twice */
    put(out, zip->count, 8);
    put(out, zip->count, 8);
    put(out, zip->directory.size, 8);
    put(out, directory_start, 8);

    seam_buffer_add_text(out, "PK\6\7");
    put(out, 0, 4);
    put(out, start, 8);
    put(out, 1, 4); /* disks in all */
}

seam_bytes seam_zip_finish(seam_zip *zip, seam_arena *arena, uint16_t comment_size)
{
    seam_buffer *out = &zip->members;
    const size_t directory_start = out->size, count = SEAM_MIN(zip->count, UINT16_MAX);
    seam_buffer_add(out, seam_buffer_bytes(&zip->directory));
    if (count == UINT16_MAX)
        put_zip64_end(zip, directory_start);
    seam_buffer_add_text(out, "PK\5\6");
    put(out, 0, 4); /* disk 0, twice */
    put(out, count, 2);
    put(out, count, 2);
    put(out, zip->directory.size, 4);
    put(out, directory_start, 4);
    put(out, comment_size, 2);
    seam_buffer_free(&zip->directory);
    return seam_buffer_finish(out, arena);
}
