/* Entering and leaving compiled code, as the rest of the runtime and a host see it. This header
 * pins no register.
 *
 * The rest of the folder rests on one invariant: all that a pending call needs is in the
 * callee-save registers and in a frame, on the Scheme stack or in the heap. So the C stack may be
 * dropped at any call. compiled.h has the calling convention, stack.h the frames, and driver.c the
 * loop that returns to a frame whose C frame is gone.
 */
#ifndef SCM_CONTROL_CONTROL_H
#define SCM_CONTROL_CONTROL_H

#include "heap/tables.h"

#pragma GCC visibility push(hidden)

/* Sets up the heap and the stack. Once, before anything else. */
void scm_start(void);
/* Releases the stack. The heap is released by scm_heap_stop. */
void scm_stop(void);

/* Calls `procedure` on a list of arguments, with an empty continuation, and returns its value or
 * the one passed to %leave. It saves and restores the caller's registers. It does not nest: to
 * call its host, a program captures its continuation and leaves. */
Value scm_run(Value procedure, Value arguments);

/* For a hook that runs the host's own code during scm_run: calls `function` on the thread's stack,
 * which Scheme leaves if it is small, and whose bounds the host may check. */
void scm_call_host(void (*function)(void));

/* Runs a function that allocates, for a host outside scm_run. False if the function failed,
 * with the condition in scm.result. */
bool scm_with_registers(void (*function)(void *), void *argument);

/* Abandons the current operation and passes `condition` to the fault handler, or to scm_die. */
SCM_NORETURN void scm_raise(Value condition);

/* Visits the site of each pending return, innermost first, until `visit` returns false. */
void scm_walk_returns(bool (*visit)(uint32_t site, void *context), void *context);

#pragma GCC visibility pop

#endif
