#include "till.h"

#include <seam/harness.h>

void seam_setup(seam_harness *harness)
{
    seam_harness_config(harness, "till.lua");
    seam_harness_socket(harness, till_serve);
    seam_harness_reset(harness, till_reset);
}
