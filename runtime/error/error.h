/* Failing. The operation and its position come from the current site, so a helper gives only
 * the cause. None of these returns: release what malloc gave you first. */
#ifndef SCM_ERROR_H
#define SCM_ERROR_H

#include "value.h"

#pragma GCC visibility push(hidden)

typedef enum {
    SCM_PLAIN_ERROR,
    SCM_FILE_ERROR,
    SCM_READ_ERROR,
    SCM_MEMORY_ERROR,
    SCM_PROGRAM_ERROR, /* made by `error` */
} ScmErrorKind;

/* The fields of an error object. Its origin is the innermost site in the user's code at the time
 * it was made. The message of a failed operation reads "operation: cause". */
#define SCM_ERROR_FIELDS 4
#define scm_error_kind(error) (scm_fields(error)[0]) /* a fixnum */
#define scm_error_message(error) (scm_fields(error)[1])
#define scm_error_irritants(error) (scm_fields(error)[2])
#define scm_error_origin(error) (scm_fields(error)[3]) /* a fixnum */

/* `cause` is UTF-8, and `irritants` a list. */
SCM_NORETURN SCM_COLD void scm_fail_as(ScmErrorKind kind, const char *cause, Value irritants);
SCM_NORETURN SCM_COLD void scm_fail(const char *cause);
SCM_NORETURN SCM_COLD void scm_fail_on(const char *cause, Value irritant);
/* `expected` reads like "a list". */
SCM_NORETURN SCM_COLD void scm_fail_type(const char *expected, Value given);
/* Works when nothing more can be allocated. */
SCM_NORETURN SCM_COLD void scm_fail_memory(void);

/* A check in compiled code failed; the site holds the cause. */
SCM_NORETURN SCM_COLD void scm_fail_check(uint32_t site, Value given);
SCM_NORETURN SCM_COLD void scm_fail_check2(uint32_t site, Value first, Value second);
/* The current call gave `procedure` a wrong number of arguments. The `cause` of the procedure's
 * own site tells what it takes, as in "2", "at least 1" or "1 or 3". */
SCM_NORETURN SCM_COLD void scm_fail_arity(Value procedure, size_t given);
SCM_NORETURN SCM_COLD void scm_fail_uninitialized(Value name);

/* Reports an uncaught condition with a backtrace, flushes output and exits with status 70. */
SCM_NORETURN SCM_COLD void scm_die(Value condition);
/* If a host sets this, scm_die calls it instead, while the calls that failed are still pending
 * (see error/backtrace.h). It must not return. */
extern void (*scm_die_hook)(Value condition, uint32_t origin);

/* The functions of rows: see primitives/errors.py. */

SCM_NORETURN void scm_raise_here(Value condition);
SCM_NORETURN SCM_COLD void scm_error(size_t count, const Value *all);
SCM_NORETURN SCM_COLD void scm_error_with_list(Value message, Value irritants);
SCM_NORETURN SCM_COLD void scm_fail_in(Value who, Value cause, Value first, Value second,
                                       Value third, Value fourth);
SCM_NORETURN SCM_COLD void scm_fail_type_in(Value who, Value expected, Value given);

#define scm_is_error(value) scm_is_kind(value, SCM_ERROR)
bool scm_is_file_error(Value value);
bool scm_is_read_error(Value value);
Value scm_error_object_message(Value error);
Value scm_error_object_irritants(Value error);

Value scm_current_origin(void);
Value scm_fault_origin(void);
SCM_NORETURN SCM_COLD void scm_unhandled(Value condition, Value origin);
SCM_NORETURN SCM_COLD void scm_handler_returned(Value condition, Value origin);

#pragma GCC visibility pop

#endif
