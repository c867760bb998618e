/* Raising errors and inspecting error objects, for compiled code. Helpers use heap/fail.h.
 *
 * An error costs nothing until it happens: all that compiled code keeps up is the current site, in
 * scm_call. The operation's name and its position come from there, and the backtrace from the sites
 * of the pending frames. The origin of a condition is the innermost site in the user's code that
 * led to it.
 */
#ifndef SCM_ERROR_ERROR_H
#define SCM_ERROR_ERROR_H

#include "heap/fail.h"

#pragma GCC visibility push(hidden)

/* A check in compiled code failed; the site holds the cause. */
SCM_NORETURN SCM_COLD void scm_fail_check(uint32_t site, Value given);
SCM_NORETURN SCM_COLD void scm_fail_check2(uint32_t site, Value first, Value second);
/* The current call gave `procedure` a wrong number of arguments. The `cause` of the procedure's
 * own site tells what it takes, as in "2", "at least 1" or "1 or 3". */
SCM_NORETURN SCM_COLD void scm_fail_arity(Value procedure, size_t given);
/* The same, with the count of the current call's arguments. */
SCM_NORETURN SCM_COLD void scm_fail_call(Value procedure);
SCM_NORETURN SCM_COLD void scm_fail_uninitialized(Value name);

/* If a host sets this, scm_die calls it instead, while the calls that failed are still pending
 * (see error/backtrace.h). It must not return. */
extern void (*scm_die_hook)(Value condition, uint32_t origin);
/* Sets a host's hooks aside, so that output, errors and exit act as an executable's do. With #f,
 * brings them back. */
void scm_own_process(Value owns);

/* Sets a host's hooks aside, so that output, errors and exit act as an executable's do. With #f,
 * brings them back. */
void scm_own_process(Value owns);

/* The helpers of the primitives in schemeopt/primitives/errors.py. */

SCM_NORETURN SCM_COLD void scm_error(size_t count, const Value *all);
SCM_NORETURN SCM_COLD void scm_error_with_list(Value message, Value irritants);
SCM_NORETURN SCM_COLD void scm_fail_json(Value message, Value irritants);
SCM_NORETURN SCM_COLD void scm_fail_in(Value who, Value cause, Value first, Value second,
                                       Value third, Value fourth);
SCM_NORETURN SCM_COLD void scm_fail_type_in(Value who, Value expected, Value given);

bool scm_is_file_error(Value value);
bool scm_is_read_error(Value value);
bool scm_is_json_error(Value value);
Value scm_error_object_message(Value error);
Value scm_error_object_irritants(Value error);

Value scm_current_origin(void);
Value scm_fault_origin(void);
SCM_NORETURN SCM_COLD void scm_unhandled(Value condition, Value origin);
SCM_NORETURN SCM_COLD void scm_handler_returned(Value condition, Value origin);

#pragma GCC visibility pop

#endif
