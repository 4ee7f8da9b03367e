/* cmocka, after the headers that it needs. */
#ifndef SEAM_TESTS_SUPPORT_TEST_H
#define SEAM_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The exit status with which a whole test program tells CTest that it was skipped. */
enum { TEST_SKIPPED = 77 };

#endif
