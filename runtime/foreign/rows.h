/* The helpers of the rows in schemeopt/primitives/foreign.py.
 *
 * Scheme holds a C type, or a call that is under way, as a fixnum of its address. `held` is a pair
 * whose cdr lists a call's arguments. Its car keeps alive whatever else C was lent.
 */
#ifndef SCM_FOREIGN_ROWS_H
#define SCM_FOREIGN_ROWS_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

#define scm_foreign_true() true
#define scm_foreign_false() false

void scm_foreign_open(Value types);
Value scm_foreign_type(Value types, Value index);
/* From now on, no new bytevector or numeric vector ever moves. */
void scm_foreign_pin_buffers(void);

Value scm_foreign_new(Value type, Value count);
Value scm_foreign_cast(Value type, Value value);
Value scm_foreign_sizeof(Value type);
Value scm_foreign_ref(Value pointer, Value key);
void scm_foreign_set(Value pointer, Value key, Value value);
Value scm_foreign_errno(void);

bool scm_foreign_never_calls_back(Value function);
/* Calls a function that cannot call back. */
Value scm_foreign_call(Value function, Value held);

/* Starts a call on a stack of its own, and runs it until it calls back or returns. */
Value scm_foreign_start(Value function, Value held);
/* (procedure argument ...) if the call waits for a callback, and #f if it has returned. */
Value scm_foreign_request(Value call, Value held);
/* Gives C the callback's result, and runs the call further. */
void scm_foreign_answer(Value call, Value held, Value result);
/* Either of these ends the call. The second first lets it run to its end, with no callbacks. */
Value scm_foreign_finish(Value call, Value held);
void scm_foreign_abandon(Value call, Value held);

#pragma GCC visibility pop

#endif
