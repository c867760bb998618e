/* One thread at a time uses a module. It keeps the lock through its callbacks, since parameters
 * and the state of `dynamic-wind` belong to the whole module. */
#include "host/python/embed.h"

#include "platform/threads.h"

/* How long a waiting thread goes without looking for signals. */
enum { PATIENCE_NANOSECONDS = 50 * 1000 * 1000 };

static ScmLock lock = SCM_FREE_LOCK;

static bool wait_for_lock(void)
{
    PyThreadState *thread = PyEval_SaveThread();
    bool is_locked = scm_lock_within(&lock, PATIENCE_NANOSECONDS);
    PyEval_RestoreThread(thread);
    return is_locked;
}

bool scm_python_lock(void)
{
    if (scm_try_lock(&lock)) return true;
    while (!wait_for_lock())
        if (PyErr_CheckSignals() < 0) return false;
    return true;
}

void scm_python_unlock(void) { scm_unlock(&lock); }
