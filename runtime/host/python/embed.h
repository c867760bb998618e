/* What the parts of a Python module's runtime share. Include it first.
 *
 * - Each instance of a module is a fresh copy of the shared object, so all statics are its own.
 * - The module's lock guards them and the heap. The GIL is held except while Scheme runs.
 * - A Value in a C variable is good until Scheme runs, the heap is collected or `busy` is cleared.
 * - A function that "allocates" uses the heap's registers and may fail by a jump, so it must run
 *   inside scm_python_allocating or scm_run.
 * - A function that returns NULL or false has set a Python exception.
 *
 * A handle is a Python object that stands for a Scheme value, and a guest is a Python object that
 * Scheme holds.
 */
#ifndef SCM_HOST_PYTHON_EMBED_H
#define SCM_HOST_PYTHON_EMBED_H

#define _GNU_SOURCE 1
#include "platform/registers.h"

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include "control/control.h"
#include "heap/heap.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

typedef struct {
    /* The Runtime of schemeopt/embed/runtime.py. Borrowed: every handle keeps it alive. */
    PyObject *runtime;
    PyObject *symbol_type, *fraction_type, *error_type;
    /* The exception that unwinds Python's frames for a continuation. */
    PyObject *escape_type;
    unsigned long main_thread;
    /* Set during a call, except during its callbacks. Other Python code, such as a signal handler
     * or a finalizer, can run while it is set, and must not call the module. */
    bool busy;
} ScmPython;

extern ScmPython scm_python;

/* calls.c */

/* Runs the module's top level, and returns its exports. */
PyObject *scm_python_start(void);
PyObject *scm_python_call(PyObject *procedure, PyObject *arguments);
/* For hooks, with the GIL: the current exception ends the call at Scheme's next poll. */
void scm_python_fail_soon(void);

/* errors.c */

/* In scm_run: what scm_python_raise needs to know of an uncaught condition. */
Value scm_python_failure(Value condition, uint32_t origin);
void scm_python_raise(Value failure);
void scm_python_raise_exhausted(void);
/* Takes the current exception out of Python's hands, and puts it back. */
PyObject *scm_python_take_exception(void);
void scm_python_restore_exception(PyObject *exception);
/* The condition to raise in Scheme for an exception from a callback. */
bool scm_python_condition(PyObject *exception, Value *condition);
void scm_python_forget_exceptions(void);

/* ticker.c */

/* Between these two, Scheme is interrupted several times a second to look for signals. */
void scm_python_start_ticks(void);
void scm_python_stop_ticks(void);

/* to_python.c, from_python.c */

PyObject *scm_to_python(Value value);
/* Collects if there is no room otherwise. */
bool scm_from_python(PyObject *object, Value *value);
/* Converts a tuple of arguments. The vector may be static, and is good only until the next call. */
bool scm_arguments_from_python(PyObject *tuple, Value *vector);

/* Runs a step that allocates in the heap. If memory runs out, the step is cut short. */
bool scm_python_allocating(void (*step)(void *), void *argument);

/* lock.c */

/* Waits for the module's lock. False if a signal handler raised an exception meanwhile. */
bool scm_python_lock(void);
void scm_python_unlock(void);

/* handles.c: Scheme's values in Python's hands. */

bool scm_python_make_types(void);
/* Allocates. */
PyObject *scm_python_handle(Value value);
/* False for a handle of another module. */
bool scm_python_is_handle(PyObject *object);
Value scm_python_handle_value(PyObject *handle);

/* slots.c: the roots that handles hold. */

/* Allocates. */
size_t scm_take_slot(Value value);
Value scm_slot_value(size_t slot);
/* Needs only the GIL. */
void scm_drop_slot(size_t slot);
void scm_free_dropped_slots(void);
void scm_release_slots(void);

/* guests.c: Python's objects in Scheme's hands. Those that make a value allocate. */

Value scm_python_guest(PyObject *object);
PyObject *scm_python_guest_object(Value guest);
/* `view` is a memoryview of `owner`, whose layout and format the Runtime has checked. */
bool scm_python_lend_buffer(PyObject *owner, PyObject *view, Value *vector);
/* Borrowed; NULL, with no exception, for any other value. */
PyObject *scm_python_buffer_owner(Value value);
/* Runs arbitrary Python code, so `busy` must be clear. */
void scm_python_release_dead_guests(void);
/* After a call: collects, if that may give back what the call was lent. */
void scm_python_find_dead_guests(void);

#pragma GCC visibility pop

#endif
