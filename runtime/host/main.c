/* The entry point of an executable. */
#include "control/control.h"
#include "heap/fail.h"
#include "io/process.h"

int main(int count, char **arguments)
{
    scm_set_command_line(count, arguments);
    scm_start();
    scm_run(scm_program.main, SCM_NULL);
    scm_exit(0);
}
