/* One thread at a time uses a module. It keeps the lock through its callbacks, since parameters
 * and the state of `dynamic-wind` belong to the whole module. */
#include "host/python/embed.h"

#include "platform/threads.h"

/* How long a waiting thread goes without looking for signals. */
enum { PATIENCE_NANOSECONDS = 50 * 1000 * 1000 };

static ScmLock lock = SCM_FREE_LOCK;
/* The GIL guards these. The owner means nothing while the count is zero. */
static unsigned long owner;
static size_t count;

static bool wait_for_lock(void)
{
    PyThreadState *thread = PyEval_SaveThread();
    bool is_locked = scm_lock_within(&lock, PATIENCE_NANOSECONDS);
    PyEval_RestoreThread(thread);
    return is_locked;
}

bool scm_python_check_health(void)
{
    if (!scm_python.breakage) return true;
    PyErr_Format(PyExc_RuntimeError, "this Scheme module must be loaded again, because %s",
                 scm_python.breakage);
    return false;
}

bool scm_python_lock(void)
{
    if (!scm_try_lock(&lock))
        while (!wait_for_lock())
            if (PyErr_CheckSignals() < 0) return false;
    owner = scm_this_thread();
    count++;
    if (!scm_python.busy) scm_python_give_way_to_fork();
    if (scm_python_check_health()) return true;
    scm_python_unlock();
    return false;
}

void scm_python_unlock(void)
{
    count--;
    scm_unlock(&lock);
}

bool scm_python_enter(void)
{
    if (!scm_python_lock()) return false;
    if (scm_python.busy) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a Scheme module that is running can be called only from its callbacks, "
                        "not from a signal handler or another greenlet that has interrupted it");
        scm_python_unlock();
        return false;
    }
    scm_python.busy = true;
    scm_free_dropped_slots();
    return true;
}

bool scm_python_is_locked_by_other(void) { return count > 0 && owner != scm_this_thread(); }

/* A lock knows its owner by a number that changes in a fork, so even the survivor takes it anew. */
void scm_python_renew_lock(void)
{
    if (scm_python_is_locked_by_other()) count = 0;
    lock = (ScmLock)SCM_FREE_LOCK;
    for (size_t i = 0; i < count; i++) scm_try_lock(&lock);
}
