/* Running other programs, and waiting. The rows are in schemeopt/primitives/posix.py. */
#ifndef SCM_IO_CHILDREN_H
#define SCM_IO_CHILDREN_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

Value scm_spawn(Value arguments, Value piped);
Value scm_exchange(Value to, Value bytes, Value from);
Value scm_wait_for_child(Value id);
void scm_signal_child(Value id, Value signal);
void scm_sleep(Value nanoseconds);

#pragma GCC visibility pop

#endif
