/* Keeping a module usable in the child of a fork, where only the forking thread survives.
 *
 * If another thread is in the module, the fork first waits for it to stop where the heap is in
 * order: in a callback, or at a poll. The child then forgets that thread's calls. Both threads wait
 * only for a while, as one may be blocked in a primitive, or hold a lock that the other needs. If
 * the fork comes at a bad moment after all, the child refuses to use the module. */
#include "host/python/embed.h"

#include "platform/threads.h"

enum { NAP_NANOSECONDS = 200 * 1000 };
static const double PATIENCE_SECONDS = 1;

atomic_int scm_python_forks_pending;
static unsigned long forking_thread;
/* The lock's owner is waiting in scm_python_give_way_to_fork. */
static bool is_giving_way;

static void nap(void)
{
    PyThreadState *thread = PyEval_SaveThread();
    scm_sleep(NAP_NANOSECONDS);
    PyEval_RestoreThread(thread);
}

void scm_python_give_way_to_fork(void)
{
    if (!scm_python_forks_pending || forking_thread == scm_this_thread()) return;
    is_giving_way = true;
    double deadline = scm_python_now() + PATIENCE_SECONDS;
    while (scm_python_forks_pending && !scm_python_is_past(deadline)) nap();
    is_giving_way = false;
}

static bool is_in_flux(void)
{
    return scm_python_is_locked_by_other() && scm_python.busy && !is_giving_way;
}

static PyObject *before_fork(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    scm_python_forks_pending++;
    forking_thread = scm_this_thread();
    double deadline = scm_python_now() + PATIENCE_SECONDS;
    while (is_in_flux() && !scm_python_is_past(deadline)) {
        scm.interrupted = 1;
        scm_request_poll();
        nap();
    }
    return Py_NewRef(Py_None);
}

static PyObject *in_parent(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    /* A module that was loaded during the fork has not been told of its start. */
    if (scm_python_forks_pending) scm_python_forks_pending--;
    return Py_NewRef(Py_None);
}

static bool forget_orphans(void)
{
    scm_python.busy = true;
    scm.stack_pointer = scm.stack_bottom;
    scm.older_frames = SCM_FALSE;
    for (size_t i = 0; i < SCM_CALLEE_SAVES; i++) scm.callee_saves[i] = SCM_FALSE;
    bool is_done = scm_python_drop_all_tasks();
    scm_python.busy = false;
    return is_done;
}

static PyObject *in_child(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    bool has_orphans = scm_python_is_locked_by_other() && !scm_python.breakage;
    bool is_torn = is_in_flux();
    scm_python_forks_pending = 0;
    is_giving_way = false;
    scm_python_renew_lock();
    if (has_orphans && (is_torn || !forget_orphans())) {
        PyErr_Clear();
        scm_python.breakage = "the process was forked while another thread was blocked in it";
    }
    return Py_NewRef(Py_None);
}

PyMethodDef scm_python_fork_methods[] = {
    {"before_fork", before_fork, METH_NOARGS, NULL},
    {"after_fork_in_parent", in_parent, METH_NOARGS, NULL},
    {"after_fork_in_child", in_child, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};
