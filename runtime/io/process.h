/* The process and its clocks. */
#ifndef SCM_SYSTEM_H
#define SCM_SYSTEM_H

#include "heap.h"

#pragma GCC visibility push(hidden)

Value scm_command_line(void);
Value scm_get_environment_variable(Value name);
Value scm_get_environment_variables(void);

/* Ends the program with the status that the argument of `exit` stands for. */
SCM_NORETURN void scm_exit_with(Value status);
/* The same if there is a host, and otherwise nothing. */
void scm_exit_to_host(Value status);

Value scm_current_second(void);
Value scm_current_jiffy(void);
#define scm_jiffies_per_second() scm_fixnum(1000000000)

#pragma GCC visibility pop

#endif
