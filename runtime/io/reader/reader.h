/* Reading data. */
#ifndef SCM_IO_READER_READER_H
#define SCM_IO_READER_READER_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* The next datum, or the end-of-file object. Bad notation raises a read error. */
Value scm_read(Value port);
/* All the data of a port that was just opened, and where their lists and lone symbols start:
 * ((datum ...) (part line column) ...). */
Value scm_read_source(Value port, Value folds_case);

#pragma GCC visibility pop

#endif
