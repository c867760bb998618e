/* Numbers to and from text, for the reader and the printer. */
#ifndef SCM_NUMBERS_NUMBER_TEXT_H
#define SCM_NUMBERS_NUMBER_TEXT_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* The number that `text` spells, prefixes included, or #f. */
Value scm_parse_number(const char *text, size_t size, int radix);
/* Would `text` be a number in radix 10, were it not for a denominator of zero? */
bool scm_has_zero_denominator(const char *text, size_t size);

/* ASCII with a final zero byte, valid until the next call. It allocates nothing in the heap, but
 * fails if malloc has no room for a huge number. */
const char *scm_format_number(Value number, int radix, size_t *size);

#pragma GCC visibility pop

#endif
