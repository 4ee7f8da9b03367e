/* ops_ingress: the service with its gate off, and the methods of probes.c. */
#include <err.h>
#include <seam/harness.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"
#include "service.h"

static service ungated;

static void handle(const char *request, size_t size, seam_reply *reply)
{
    char *answer = service_answer(&ungated, (span){request, size});
    seam_reply_write(reply, answer, strlen(answer));
    free(answer);
}

void seam_setup(seam_harness *harness)
{
    const char *name = getenv("PLANTED_BUG");
    if (name && !plant(name))
        errx(2, "PLANTED_BUG: there is no bug '%s'", name);
    service_init(&ungated, false, 0);
    seam_harness_config(harness, CONFIG);
    seam_harness_function(harness, handle);
}
