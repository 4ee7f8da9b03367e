/* Each writes `text` as the receipt "M.m f", from a file in another language. */
#ifndef SEAM_TESTS_INCLUDE_WRITERS_H
#define SEAM_TESTS_INCLUDE_WRITERS_H

#ifdef __cplusplus
extern "C" {
#endif

void *write_from_c99(void *text);
void *write_from_cxx(void *text);

#ifdef __cplusplus
}
#endif

#endif
