/* The ways to give up, which are the only calls that a folder may make to a higher one.
 *
 * Anything can fail, yet failing makes strings, prints and flushes ports. So these functions are
 * declared here at the bottom, and defined near the top. None of them returns, so a caller depends
 * on nothing that they do; it must only release first what it has from malloc.
 */
#ifndef SCM_HEAP_FAIL_H
#define SCM_HEAP_FAIL_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* Raising an error (error/raise.c). The operation's name and its position in the source come from
 * the current site, so the caller gives only the cause. */

/* `cause` is UTF-8, and `irritants` a list. */
SCM_NORETURN SCM_COLD void scm_fail_as(ScmErrorKind kind, const char *cause, Value irritants);
SCM_NORETURN SCM_COLD void scm_fail(const char *cause);
SCM_NORETURN SCM_COLD void scm_fail_on(const char *cause, Value irritant);
/* `expected` reads like "a list". */
SCM_NORETURN SCM_COLD void scm_fail_type(const char *expected, Value given);
/* Works when nothing more can be allocated. */
SCM_NORETURN SCM_COLD void scm_fail_memory(void);

/* Raises an object that exists already. */
SCM_NORETURN void scm_raise_here(Value condition);

/* Ending the program (error/raise.c, io/process.c). */

/* Reports an uncaught condition with a backtrace, flushes output and exits with status 70. */
SCM_NORETURN SCM_COLD void scm_die(Value condition);
/* Flushes output and ends the process. If any output was lost, the status is 70 instead. If it was
 * only lost to a closed pipe, SIGPIPE takes the place of status 0. */
SCM_NORETURN void scm_exit(int status);
/* For a collector that cannot go on, and so cannot raise a condition. */
SCM_NORETURN SCM_COLD void scm_die_of_memory(void);

#pragma GCC visibility pop

#endif
