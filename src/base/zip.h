/* Zip archives with no compression and no dates, so that the same members give the same bytes. */
#ifndef SEAM_BASE_ZIP_H
#define SEAM_BASE_ZIP_H

#include "base/buffer.h"

/* A zeroed archive is empty. It must stay below 4 GiB, and each name below 64 KiB. */
typedef struct {
    seam_buffer members, directory;
    size_t count;
} seam_zip;

void seam_zip_add(seam_zip *zip, seam_bytes name, seam_bytes contents);

/* Moves the archive into `arena`. The caller appends its comment, of `comment_size` bytes. */
seam_bytes seam_zip_finish(seam_zip *zip, seam_arena *arena, uint16_t comment_size);

#endif
