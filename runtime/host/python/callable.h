/* A Python callable as a Scheme procedure. */
#ifndef SCM_HOST_PYTHON_CALLABLE_H
#define SCM_HOST_PYTHON_CALLABLE_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* What lib/schemeopt/internal/embed.sld hands over, in the order of $%embed's vector. scm_entries
 * holds them, and is a root. */
typedef enum {
    SCM_ENTER,
    SCM_ABORT,
    SCM_ABANDON,
    SCM_SWITCH,
    SCM_CALL_BACK,
    SCM_ANSWER,
    SCM_ANSWER_RAISING,
    SCM_CONTINUE_ESCAPE,
    SCM_EMPTY_TABLE,
    SCM_INSPECT_TABLE,
    SCM_ENTRY_COUNT,
} ScmEntry;

extern Value scm_entries[SCM_ENTRY_COUNT];

/* A procedure that calls Python back. Its one free variable is still to be filled. */
Value scm_make_callable(void);
bool scm_is_callable(Value value);
/* Where the user's code made the latest such call, or 0. A tail call leaves no other trace. */
uint32_t scm_take_callback_site(void);

#pragma GCC visibility pop

#endif
