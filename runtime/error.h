/* Failing. The operation and its position come from the current site, so a helper gives only
 * the cause. None of these returns: release what malloc gave you first. */
#ifndef SCM_ERROR_H
#define SCM_ERROR_H

#include "value.h"

#pragma GCC visibility push(hidden)

typedef enum { SCM_PLAIN_ERROR, SCM_FILE_ERROR, SCM_READ_ERROR, SCM_MEMORY_ERROR } ScmErrorKind;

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

#pragma GCC visibility pop

#endif
