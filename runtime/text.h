/* What the rest of the runtime needs of strings, symbols, the printer and the process. */
#ifndef SCM_TEXT_H
#define SCM_TEXT_H

#include "value.h"

#pragma GCC visibility push(hidden)

/* A byte that is not part of valid UTF-8 becomes U+FFFD. */
Value scm_string_from_utf8(const char *bytes, size_t size);
/* A new bytevector, followed by a zero byte that its length does not count. */
Value scm_string_as_utf8(Value string);
Value scm_intern(const char *bytes, size_t size);
/* The name as UTF-8; it lasts as long as the program. */
const char *scm_symbol_name(Value symbol, size_t *size);

/* Prints as `write` or `display` does, into `buffer`, with a final zero byte. What does not fit
 * is cut short with "...". It neither allocates in the heap nor fails. */
void scm_describe(Value value, bool as_write, char *buffer, size_t capacity);

void scm_set_command_line(int count, char **arguments);
/* Flushes every open output port. False, with a message on standard error, if output was lost. */
bool scm_flush_all(void);
/* Flushes and ends the process; lost output turns the status into 70. */
SCM_NORETURN void scm_exit(int status);
/* If a host sets this, scm_exit calls it in place of ending the process. It must not return. */
extern void (*scm_exit_hook)(int status);
/* If a host sets this, it gets what is written to standard output and standard error. */
extern void (*scm_output_hook)(int descriptor, const uint8_t *bytes, size_t size);

#pragma GCC visibility pop

#endif
