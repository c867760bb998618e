/* Printing values. */
#ifndef SCM_IO_PRINTER_PRINTER_H
#define SCM_IO_PRINTER_PRINTER_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

void scm_display(Value value, Value port);
void scm_write(Value value, Value port);
void scm_write_shared(Value value, Value port);
void scm_write_simple(Value value, Value port);

/* Prints as `write` or `display` does, into `buffer`, with a final zero byte. What does not fit is
 * cut short with "...". It allocates nothing in the heap, and fails only if malloc has no room for
 * the digits of a huge number. */
void scm_describe(Value value, bool as_write, char *buffer, size_t capacity);

#pragma GCC visibility pop

#endif
