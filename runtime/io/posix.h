/* The helpers of SRFI 170. Their rows, in schemeopt/primitives/posix.py, describe the arguments. */
#ifndef SCM_IO_POSIX_H
#define SCM_IO_POSIX_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* Raises a file error for this errno. */
SCM_NORETURN SCM_COLD void scm_fail_system(int error, Value irritants);
/* An argument or a variable as a C string, which lasts until the next collection. */
const char *scm_system_text(Value string);

Value scm_posix_error_name(Value value);

Value scm_open_file(Value name, Value use, Value options, Value mode);
void scm_set_port_flushing(Value port, Value flushing);
bool scm_port_is_terminal(Value port);

void scm_create_directory(Value name, Value mode);
void scm_create_fifo(Value name, Value mode);
void scm_create_hard_link(Value old, Value name);
void scm_create_symlink(Value target, Value name);
Value scm_create_temp_file(Value pattern);
void scm_rename_file(Value old, Value name);
void scm_delete_directory(Value name);
void scm_set_file_mode(Value name, Value mode);
void scm_set_file_owner(Value name, Value user, Value group);
void scm_set_file_times(Value name, Value accessed, Value modified);
void scm_truncate_file(Value file, Value size);

Value scm_read_symlink(Value name);
Value scm_real_path(Value name);
Value scm_file_status(Value file, Value follow);
Value scm_file_space(Value file);
Value scm_directory_names(Value name);

void scm_set_directory(Value name);
Value scm_swap_umask(Value mask);
Value scm_process_identity(Value which);
void scm_set_variable(Value name, Value value);
Value scm_calendar_time(void);

#pragma GCC visibility pop

#endif
