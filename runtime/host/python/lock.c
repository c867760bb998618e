/* One thread at a time uses a module. It keeps the lock through its callbacks, since parameters
 * and the state of `dynamic-wind` belong to the whole module. */
#include "embed/embed.h"

#include <pthread.h>

/* How long a waiting thread goes without looking for signals. */
enum { PATIENCE_NANOSECONDS = 50 * 1000 * 1000 };

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool wait_for_lock(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += PATIENCE_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    PyThreadState *thread = PyEval_SaveThread();
    bool is_locked = pthread_mutex_timedlock(&mutex, &deadline) == 0;
    PyEval_RestoreThread(thread);
    return is_locked;
}

bool scm_python_lock(void)
{
    if (pthread_mutex_trylock(&mutex) == 0) return true;
    while (!wait_for_lock())
        if (PyErr_CheckSignals() < 0) return false;
    return true;
}

void scm_python_unlock(void) { pthread_mutex_unlock(&mutex); }
