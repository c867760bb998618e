/* A Python callable as a Scheme procedure. */
#ifndef SCM_HOST_PYTHON_CALLABLE_H
#define SCM_HOST_PYTHON_CALLABLE_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* The procedures of lib/schemeopt/internal/embed.sld, in the order of $%embed's vector. scm_entries
 * holds them, and is a root. */
typedef enum {
    SCM_ENTER,
    SCM_ABORT,
    SCM_CALL_BACK,
    SCM_ANSWER,
    SCM_ANSWER_RAISING,
    SCM_CONTINUE_ESCAPE,
    SCM_ENTRY_COUNT,
} ScmEntry;

extern Value scm_entries[SCM_ENTRY_COUNT];

Value scm_make_callable(Value guest);
/* The guest that a procedure calls, or #f for a procedure of Scheme's. */
Value scm_callable_guest(Value procedure);

#pragma GCC visibility pop

#endif
