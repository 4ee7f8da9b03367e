#include "till.h"

#include <seam/harness.h>
#include <stdlib.h>
#include <string.h>

static void handle(const char *request, size_t size, seam_reply *reply)
{
    char *answer = till_answer(request, size);
    if (answer)
        seam_reply_write(reply, answer, strlen(answer));
    free(answer);
}

void seam_setup(seam_harness *harness)
{
    seam_harness_config(harness, "till.lua");
    seam_harness_function(harness, handle);
    seam_harness_reset(harness, till_reset);
}
