/* How many arguments a call passed, and the buffer for those that fit in no register. */
#ifndef SCM_CONTROL_ARGUMENTS_H
#define SCM_CONTROL_ARGUMENTS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

/* The low byte of scm_call is the count, or SCM_MANY_ARGUMENTS if that is in scm.argument_count. */
enum { SCM_REGISTER_ARGUMENTS = 5, SCM_MANY_ARGUMENTS = 255 };
#define scm_has_arguments(count) ((uint8_t)scm_call == (count))
#define scm_argument_count() \
    (scm_has_arguments(SCM_MANY_ARGUMENTS) ? scm.argument_count : (size_t)(uint8_t)scm_call)

/* Makes scm.arguments hold `count` words. False if there is no memory for so many. */
bool scm_reserve_arguments(size_t count);
void scm_release_arguments(void);

#pragma GCC visibility pop

#endif
