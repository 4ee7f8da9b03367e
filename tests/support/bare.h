/* What a target without a process starts from. */
#ifndef SEAM_TESTS_SUPPORT_BARE_H
#define SEAM_TESTS_SUPPORT_BARE_H

#include "exec/target.h"

/* It always starts and connects, and has no coverage. The caller supplies `exchange`. */
seam_target bare_target(void);

#endif
