/* Near misses of JSON. Private to this folder. */
#ifndef SEAM_PAYLOAD_JSON_MISSES_H
#define SEAM_PAYLOAD_JSON_MISSES_H

#include "model/format.h"

seam_values seam_json_near_misses(const seam_format *format, seam_arena *arena,
                                  const seam_value *value);

#endif
