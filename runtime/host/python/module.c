/* Opening and closing a module, and what it needs of the Runtime. */
#include "host/python/embed.h"

#include "host/python/module.h"
#include "io/ports.h"
#include "io/process.h"

#include <setjmp.h>

ScmPython scm_python;

bool scm_python_allocating(void (*step)(void *), void *argument)
{
    /* Python's collector would only walk the growing copy again and again. */
    bool was_collecting = PyGC_Disable();
    if (!scm_with_registers(step, argument)) scm_python_raise_exhausted();
    if (was_collecting) PyGC_Enable();
    return !PyErr_Occurred();
}

static struct {
    int descriptor;
    const uint8_t *bytes;
    size_t size;
} output;

static void pass_output(void)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *result = PyObject_CallMethod(scm_python.runtime, "write", "iy#", output.descriptor,
                                           output.bytes, output.size);
    if (!result) scm_python_fail_soon();
    Py_XDECREF(result);
    PyGILState_Release(gil);
}

static void write_output(int descriptor, const uint8_t *bytes, size_t size)
{
    output.descriptor = descriptor, output.bytes = bytes, output.size = size;
    scm_call_host(pass_output);
}

static PyObject *start(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    /* No other thread knows of the module yet. */
    return scm_python_start();
}

static bool add_start(PyObject *runtime)
{
    static PyMethodDef definition = {"start", start, METH_NOARGS, NULL};
    PyObject *function = PyCFunction_New(&definition, NULL);
    bool is_added = function && PyObject_SetAttrString(runtime, "start", function) == 0;
    Py_XDECREF(function);
    return is_added;
}

static bool learn_types(PyObject *runtime)
{
    ScmPython *python = &scm_python;
    /* Never released: the types are few, and outlive any module. */
    PyObject *facts = PyObject_CallMethod(runtime, "facts", NULL);
    return facts && PyArg_ParseTuple(facts, "OOOOk", &python->symbol_type, &python->fraction_type,
                                     &python->error_type, &python->escape_type,
                                     &python->main_thread);
}

static jmp_buf refusal;

static void refuse_to_start(int Py_UNUSED(status)) { longjmp(refusal, 1); }

/* A bad setting or a lack of memory, which would end an executable. */
static bool start_machine(void)
{
    scm_exit_hook = refuse_to_start;
    if (setjmp(refusal)) return false;
    static char *command_line[] = {"python"};
    scm_set_command_line(1, command_line);
    scm_start();
    return true;
}

bool scm_python_open(void *runtime)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    bool is_open =
        learn_types(runtime) && scm_python_make_types() && add_start(runtime) && start_machine();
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
    scm_release_slots();
    scm_python_release_dead_guests();
    PyGILState_Release(gil);
}
