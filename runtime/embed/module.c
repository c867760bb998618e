/* Opening and closing a module, its lock, its output, and the functions that Python calls. */
#include "embed/embed.h"

#include "embed/module.h"
#include "equivalence.h"
#include "text.h"

#include <pthread.h>
#include <setjmp.h>

enum { LOCK_PATIENCE_NANOSECONDS = 50 * 1000 * 1000, DESCRIPTION_BYTES = 1 << 16 };

ScmPython scm_python;

/* Held through a call's callbacks too, since parameters and `dynamic-wind` belong to the module. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static bool wait_for_lock(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += LOCK_PATIENCE_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    PyThreadState *thread = PyEval_SaveThread();
    bool is_locked = pthread_mutex_timedlock(&mutex, &deadline) == 0;
    PyEval_RestoreThread(thread);
    return is_locked;
}

static bool lock(void)
{
    /* Only a finalizer, in the collection that finds the module dead, can get this far. */
    if (!scm_python.runtime) {
        PyErr_SetString(PyExc_RuntimeError, "the Scheme module has been released");
        return false;
    }
    if (pthread_mutex_trylock(&mutex) == 0) return true;
    while (!wait_for_lock())
        if (PyErr_CheckSignals() < 0) return false;
    return true;
}

static PyObject *unlock(PyObject *result)
{
    pthread_mutex_unlock(&mutex);
    return result;
}

bool scm_python_allocating(void (*step)(void *), void *argument)
{
    /* Python's collector would only walk the growing copy again and again. */
    bool was_collecting = PyGC_Disable();
    if (!scm_with_registers(step, argument)) scm_python_raise_exhausted();
    if (was_collecting) PyGC_Enable();
    return !PyErr_Occurred();
}

static void write_output(int descriptor, const uint8_t *bytes, size_t size)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *result =
        PyObject_CallMethod(scm_python.runtime, "write", "iy#", descriptor, bytes, size);
    if (!result) scm_python_fail_soon();
    Py_XDECREF(result);
    PyGILState_Release(gil);
}

/* The Runtime's native functions. Their arguments come from embed/, never from a user. */

static PyObject *start(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    return lock() ? unlock(scm_python_start()) : NULL;
}

static PyObject *call(PyObject *Py_UNUSED(self), PyObject *const *given,
                      Py_ssize_t Py_UNUSED(count))
{
    return lock() ? unlock(scm_python_call(given[0], given[1])) : NULL;
}

static PyObject *describe(PyObject *Py_UNUSED(self), PyObject *reference)
{
    static char text[DESCRIPTION_BYTES];
    Value value;
    if (!lock()) return NULL;
    if (!scm_python_dereference(reference, &value)) return unlock(NULL);
    scm_describe(value, true, text, sizeof text);
    return unlock(PyUnicode_DecodeUTF8(text, strlen(text), "replace"));
}

/* Equal for two references exactly if their values are eq?. */
static PyObject *identify(PyObject *Py_UNUSED(self), PyObject *reference)
{
    Value value;
    if (!lock()) return NULL;
    if (!scm_python_dereference(reference, &value)) return unlock(NULL);
    return unlock(PyLong_FromSize_t(scm_is_pointer(value) ? scm_identity(value) << 1 | 1 : value));
}

static PyMethodDef functions[] = {
    {"start", start, METH_NOARGS, NULL},
    {"call", (PyCFunction)(void (*)(void))call, METH_FASTCALL, NULL},
    {"describe", describe, METH_O, NULL},
    {"identify", identify, METH_O, NULL},
};

static bool add_functions(PyObject *runtime)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        PyObject *function = PyCFunction_New(&functions[i], NULL);
        bool added = function && !PyObject_SetAttrString(runtime, functions[i].ml_name, function);
        Py_XDECREF(function);
        if (!added) return false;
    }
    return true;
}

static bool learn_types(PyObject *runtime)
{
    ScmPython *python = &scm_python;
    /* Never released: the types are few, and outlive any module. */
    PyObject *facts = PyObject_CallMethod(runtime, "facts", NULL);
    return facts && PyArg_ParseTuple(facts, "OOOOOOk", &python->handle_type,
                                     &python->procedure_type, &python->symbol_type,
                                     &python->fraction_type, &python->error_type,
                                     &python->escape_type, &python->main_thread);
}

static jmp_buf refusal;

static void refuse_to_start(int Py_UNUSED(status)) { longjmp(refusal, 1); }

/* A bad setting or a lack of memory, which would end an executable. */
static bool start_machine(void)
{
    scm_exit_hook = refuse_to_start;
    if (setjmp(refusal)) return false;
    scm_start();
    return true;
}

bool scm_python_open(void *runtime)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    bool is_open = learn_types(runtime) && add_functions(runtime) && start_machine();
    PyErr_Clear();
    if (is_open) scm_python.runtime = runtime;
    scm_output_hook = write_output;
    PyGILState_Release(gil);
    return is_open;
}

void scm_python_close(void)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    scm_python.runtime = NULL;
    scm_heap_stop();
    scm_stop();
    scm_python_close_handles();
    scm_python_release_dead_guests();
    PyGILState_Release(gil);
}
