/* Making a running module notice signals. Python's signal handlers only set a flag, and a handler
 * of ours would last only until the next signal.signal. So a thread asks Scheme to poll now and
 * then. The thread ends when the module is idle. */
#include "host/python/embed.h"

#include "platform/threads.h"

#include <stdatomic.h>

enum { PERIOD_NANOSECONDS = 50 * 1000 * 1000 };

static atomic_bool wanted, alive;

static void *tick(void *unused)
{
    for (;;) {
        scm_sleep(PERIOD_NANOSECONDS);
        if (!wanted) {
            alive = false;
            /* A call that began just now may have seen this thread still alive. */
            if (!wanted || atomic_exchange(&alive, true)) return unused;
        }
        scm.interrupted = 1;
        scm_request_poll();
    }
}

static void after_fork(void) { alive = false; }

static bool launch(void)
{
    static bool forks_are_watched;
    if (!forks_are_watched) forks_are_watched = scm_watch_forks(after_fork);
    /* Signals must keep going to Python's threads. */
    return scm_start_background_thread(tick);
}

void scm_python_start_ticks(void)
{
    wanted = true;
    if (!alive && !atomic_exchange(&alive, true) && !launch()) alive = false;
}

void scm_python_stop_ticks(void) { atomic_store_explicit(&wanted, false, memory_order_release); }
