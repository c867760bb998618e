/* The buffer for arguments that fit in no register. */
#ifndef SCM_CONTROL_ARGUMENTS_H
#define SCM_CONTROL_ARGUMENTS_H

#include "value.h"

#pragma GCC visibility push(hidden)

/* False if there is no memory for so many. */
bool scm_reserve_arguments(size_t count);
void scm_release_arguments(void);

#pragma GCC visibility pop

#endif
