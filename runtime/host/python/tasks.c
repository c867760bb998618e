/* Calls that take turns in one thread, as those of greenlets do.
 *
 * A task is a greenlet, and the calls of one task nest. Scheme knows of only one task's calls at a
 * time, along with their parameters and handlers. When another task's callback returns, or it makes
 * a call, those are set aside and its own are taken up. */
#include "host/python/embed.h"

#include "host/python/callable.h"

/* The task whose calls Scheme knows of. It means nothing while no call waits for a callback. */
static size_t current_task;
/* A dict from each of the other tasks to what `switch` returned for it. */
static PyObject *waiting;

bool scm_python_find_task(size_t *task)
{
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("greenlet"))) return false;
    *task = 0;
    if (!PyDict_GetItem(PyImport_GetModuleDict(), name)) return true;
    PyObject *number = scm_python_ask("task", NULL);
    if (number) *task = PyLong_AsSize_t(number);
    Py_XDECREF(number);
    return number != NULL;
}

void scm_python_claim_scheme(size_t task) { current_task = task; }

static bool set_aside(size_t task, Value state)
{
    if (state == SCM_FALSE) return true;
    PyObject *key = PyLong_FromSize_t(task), *handle = key ? scm_to_python(state) : NULL;
    bool is_kept = handle && PyDict_SetItem(waiting, key, handle) == 0;
    Py_XDECREF(handle);
    Py_XDECREF(key);
    return is_kept;
}

/* The handle that was set aside for a task, or NULL. It never fails. */
static PyObject *take_up(size_t task)
{
    PyObject *key = waiting ? PyLong_FromSize_t(task) : NULL;
    PyObject *handle = key ? Py_XNewRef(PyDict_GetItem(waiting, key)) : NULL;
    if (handle) PyDict_DelItem(waiting, key);
    Py_XDECREF(key);
    return handle;
}

static bool switch_to(size_t task)
{
    if (!waiting && !(waiting = PyDict_New())) return false;
    PyObject *handle = take_up(task);
    Value state = handle ? scm_python_handle_value(handle) : SCM_FALSE;
    Py_XDECREF(handle);
    size_t former = current_task;
    current_task = task;
    return scm_python_run_whole(scm_entries[SCM_SWITCH], &state) && set_aside(former, state);
}

/* An exception that was set stays set, unless the switch fails. */
bool scm_python_switch_to(size_t task)
{
    if (task == current_task) return true;
    PyObject *exception = scm_python_take_exception();
    if (!switch_to(task)) {
        Py_XDECREF(exception);
        return false;
    }
    scm_python_restore_exception(exception);
    return true;
}

void scm_python_drop_task(size_t task) { Py_XDECREF(take_up(task)); }

bool scm_python_drop_all_tasks(void)
{
    Py_CLEAR(waiting);
    scm_python.depth = 0;
    return scm_python_run_whole(scm_entries[SCM_SWITCH], &(Value){SCM_FALSE});
}
