/* How an executable that has output meets signals. A module leaves them to its host. */
#ifndef SCM_IO_SIGNALS_H
#define SCM_IO_SIGNALS_H

#include "platform/compiler.h"

#pragma GCC visibility push(hidden)

/* From now on, SIGINT, SIGTERM and SIGHUP write out the buffers before they end the process. */
SCM_COLD void scm_watch_signals(void);

/* Between these two, such a signal waits. They do not nest. */
void scm_put_off_signals(void);
void scm_resume_signals(void);

/* Ends the process so that its parent sees that this signal killed it. */
SCM_NORETURN SCM_COLD void scm_die_of_signal(int number);

#pragma GCC visibility pop

#endif
