/* Where yajl departs from RFC 8259. */
#ifndef BLOBS_STRICT_H
#define BLOBS_STRICT_H

#include <stdbool.h>
#include <stddef.h>

/* False for what yajl would wrongly accept: bad UTF-8, a form feed or vertical tab as white space,
 * and an open string after the value. Rewrites the escape of half a surrogate pair, which yajl
 * would corrupt, as that of U+FFFD. */
bool strict_prepare(char *text, size_t size);

#endif
