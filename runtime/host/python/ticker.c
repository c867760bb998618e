/* Making a running module notice signals and its deadline. Python's signal handlers only set a
 * flag, and a handler of ours would last only until the next signal.signal. So a thread asks Scheme
 * to poll now and then. The thread ends when the module is idle.
 *
 * It leaves short calls alone. A poll collects, which would promote what the call was lent, and a
 * full collection would then be needed to give that back. */
#include "host/python/embed.h"

#include "platform/threads.h"

enum { PERIOD_NANOSECONDS = 25 * 1000 * 1000 };

static atomic_bool wanted, alive;
/* The outermost call now, and as it was at the last tick; or zero if that tick interrupted it. */
static atomic_size_t call, call_seen;
/* The latest thread that scm_python_takes_signals was asked about. */
static unsigned long known_thread;

static void *tick(void *unused)
{
    for (;;) {
        scm_sleep(PERIOD_NANOSECONDS);
        if (!wanted) {
            alive = false;
            /* A call that began just now may have seen this thread still alive. */
            if (!wanted || atomic_exchange(&alive, true)) return unused;
        }
        if (atomic_exchange(&call_seen, call) != call) continue;
        call_seen = 0;
        scm.interrupted = 1;
        scm_request_poll();
    }
}

static void after_fork(void)
{
    alive = false;
    known_thread = 0;
}

/* Python's own idea of its main thread is wrong after gevent's patches, and out of date after a
 * fork. It counts for a Python that some other program has started in a later thread. */
bool scm_python_takes_signals(void)
{
    static bool forks_are_watched, takes_signals;
    if (known_thread == scm_this_thread()) return takes_signals;
    if (!forks_are_watched) forks_are_watched = scm_watch_forks(after_fork);
    known_thread = scm_this_thread();
    return takes_signals = known_thread == scm_python.main_thread || scm_is_first_thread();
}

void scm_python_start_ticks(void)
{
    /* The top level is call 0. */
    atomic_store_explicit(&call, scm_python.outermost_call + 1, memory_order_relaxed);
    wanted = true;
    /* Signals must keep going to Python's threads. */
    if (!alive && !atomic_exchange(&alive, true) && !scm_start_background_thread(tick))
        alive = false;
}

void scm_python_stop_ticks(void) { atomic_store_explicit(&wanted, false, memory_order_release); }
