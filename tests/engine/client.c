#include "till.h"

#include <seam/harness.h>

void seam_setup(seam_harness *harness)
{
    seam_harness_config(harness, "customer.lua");
    seam_harness_socket(harness, till_visit);
}
