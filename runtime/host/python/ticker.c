/* Python's signal handlers only set a flag, and a handler of ours would last only until the next
 * signal.signal. So a thread asks Scheme to poll now and then. It ends when the module is idle. */
#include "embed/embed.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static const struct timespec PERIOD = {.tv_nsec = 50 * 1000 * 1000};

static atomic_bool wanted, alive;

static void *tick(void *unused)
{
    for (;;) {
        nanosleep(&PERIOD, NULL);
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
    if (!forks_are_watched) forks_are_watched = pthread_atfork(NULL, NULL, after_fork) == 0;

    /* Signals must keep going to Python's threads. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread;
    bool launched = pthread_create(&thread, NULL, tick, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (launched) pthread_detach(thread);
    return launched;
}

void scm_python_start_ticks(void)
{
    wanted = true;
    if (!alive && !atomic_exchange(&alive, true) && !launch()) alive = false;
}

void scm_python_stop_ticks(void) { atomic_store_explicit(&wanted, false, memory_order_release); }
