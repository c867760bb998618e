/* The process and its clocks. */
#ifndef SCM_IO_PROCESS_H
#define SCM_IO_PROCESS_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* The host calls this before the program starts. The strings are not copied. */
void scm_set_command_line(int count, char **arguments);
Value scm_command_line(void);
Value scm_get_environment_variable(Value name);
Value scm_get_environment_variables(void);

/* Ends the program with the status that the argument of `exit` stands for. */
SCM_NORETURN void scm_exit_with(Value status);
/* The same if there is a host, and otherwise nothing. */
void scm_exit_to_host(Value status);
/* If a host sets this, scm_exit calls it in place of ending the process. It must not return. */
extern void (*scm_exit_hook)(int status);

Value scm_current_second(void);
Value scm_current_jiffy(void);
Value scm_processor_nanoseconds(void);
#define scm_jiffies_per_second() scm_fixnum(1000000000)

/* Does the value stand for an object of the host's? */
#define scm_is_foreign(value) scm_is_kind(value, SCM_FOREIGN)

#pragma GCC visibility pop

#endif
