/* Opening and closing a module.
 *
 * The instance is the Python object that owns the heap. Every handle refers to it, and it shows
 * Python's collector all of the guests. So a cycle that runs through the heap is collected once
 * nothing else leads to any handle. */
#include "host/python/guests.h"

#include "host/python/callable.h"
#include "host/python/module.h"
#include "io/ports.h"
#include "io/process.h"

#include <setjmp.h>

ScmPython scm_python;

/* Output. */

static struct {
    int descriptor;
    const uint8_t *bytes;
    size_t size;
} output;

static void pass_output(void)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *result = scm_python_ask("write", "iy#", output.descriptor, output.bytes, output.size);
    if (!result) scm_python_fail_soon();
    Py_XDECREF(result);
    PyGILState_Release(gil);
}

static void write_output(int descriptor, const uint8_t *bytes, size_t size)
{
    output.descriptor = descriptor, output.bytes = bytes, output.size = size;
    scm_call_host(pass_output);
}

/* The instance. */

static int traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(scm_python.runtime);
    return scm_python_visit_guests(visit, arg);
}

/* Finalizers have run by now, so none of them finds the module closed. */
static int clear(PyObject *Py_UNUSED(self))
{
    if (!scm_python.runtime) return 0;
    /* A broken heap cannot even be walked. */
    if (!scm_python.breakage) scm_heap_stop();
    scm_python.breakage = "it has been closed";
    scm_stop();
    scm_python_release_all_guests();
    Py_CLEAR(scm_python.runtime);
    return 0;
}

static void deallocate(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    clear(self);
    scm_release_slots();
    PyObject_GC_Del(self);
    Py_DECREF(type);
}

static PyObject *make_instance(void)
{
    static PyType_Slot slots[] = {
        {Py_tp_traverse, traverse}, {Py_tp_clear, clear}, {Py_tp_dealloc, deallocate}, {0, NULL},
    };
    static PyType_Spec spec = {"schemeopt.Instance", sizeof(PyObject), 0,
                               Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    PyObject *type = PyType_FromSpec(&spec);
    PyObject *instance = type ? PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    Py_XDECREF(type);
    return instance;
}

/* Opening. */

static PyObject *start(PyObject *Py_UNUSED(instance), PyObject *Py_UNUSED(argument))
{
    return scm_python_start();
}

static PyObject *set_timeout(PyObject *Py_UNUSED(self), PyObject *seconds)
{
    double timeout = PyFloat_AsDouble(seconds);
    if (PyErr_Occurred()) return NULL;
    scm_python.timeout = timeout;
    return Py_NewRef(Py_None);
}

/* Gives the Runtime functions, which keep `owner` alive unless it is NULL. */
static bool add_functions(PyMethodDef *definition, PyObject *owner)
{
    for (; definition->ml_name; definition++) {
        PyObject *function = PyCFunction_New(definition, owner);
        if (!function) return false;
        int status = PyObject_SetAttrString(scm_python.runtime, definition->ml_name, function);
        Py_DECREF(function);
        if (status < 0) return false;
    }
    return true;
}

static bool learn_facts(PyObject *runtime)
{
    ScmPython *python = &scm_python;
    PyObject *facts = PyObject_CallMethod(runtime, "describe", NULL);
    Py_ssize_t reserve;
    if (!facts || !PyArg_ParseTuple(facts, "OOOOOkdnn", &python->symbol_type,
                                    &python->fraction_type, &python->error_type,
                                    &python->escape_type, &python->kinds, &python->main_thread,
                                    &python->timeout, &python->heap_limit, &reserve))
        return false;
    python->reserve = (void *)reserve;
    /* Python's modules and the Runtime keep all of these alive. */
    Py_DECREF(facts);
    return true;
}

static jmp_buf refusal;

static void refuse_to_start(int Py_UNUSED(status)) { longjmp(refusal, 1); }

static bool refuse_for_memory(ScmShortage Py_UNUSED(shortage))
{
    PyErr_NoMemory();
    longjmp(refusal, 1);
}

/* A bad setting or a lack of memory, which would end an executable. */
static bool start_machine(void)
{
    scm_exit_hook = refuse_to_start;
    scm.on_shortage = refuse_for_memory;
    if (setjmp(refusal)) return false;
    static char *command_line[] = {"python"};
    scm_set_command_line(1, command_line);
    scm_start();
    scm_add_roots(scm_entries, SCM_ENTRY_COUNT);
    scm_python_start_memory();
    scm_python_set_hooks();
    scm_output_hook = write_output;
    return true;
}

static bool open_for(PyObject *runtime)
{
    static PyMethodDef starter[] = {{"start", start, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};
    static PyMethodDef setter[] = {
        {"set_timeout", set_timeout, METH_O, NULL},
        {NULL, NULL, 0, NULL},
    };
    if (!learn_facts(runtime) || !start_machine()) return false;
    PyObject *instance = scm_python.instance = make_instance();
    if (!instance) return false;
    scm_python.runtime = Py_NewRef(runtime);
    bool is_open = scm_python_make_types() && add_functions(scm_python_fork_methods, NULL) &&
                   add_functions(setter, NULL) && add_functions(starter, instance);
    Py_DECREF(instance);
    return is_open;
}

int scm_python_open(void *runtime)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    int status = open_for(runtime) ? 1 : PyErr_ExceptionMatches(PyExc_MemoryError) ? -1 : 0;
    PyErr_Clear();
    PyGILState_Release(gil);
    return status;
}
