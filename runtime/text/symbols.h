/* Symbols. A symbol is a number in a table of names, and stays the only one of its name for as
 * long as a root leads to it. */
#ifndef SCM_TEXT_SYMBOLS_H
#define SCM_TEXT_SYMBOLS_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

SCM_INLINE bool scm_symbol_equal(Value left, Value right) { return left == right; }
Value scm_symbol_to_string(Value symbol);
Value scm_string_to_symbol(Value string);

/* The symbol whose name is this valid UTF-8. */
Value scm_intern(const char *bytes, size_t size);
/* The name as UTF-8 with a final zero byte; it lasts until the next collection. */
const char *scm_symbol_name(Value symbol, size_t *size);

#pragma GCC visibility pop

#endif
