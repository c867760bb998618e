/* What the parts of a Python module's runtime share. Include it first.
 *
 * - Each instance of a module is a fresh copy of the shared object, so all statics are its own.
 * - The module's lock guards them and the heap. The GIL is held except while Scheme runs.
 * - A Value in a C variable is good until Scheme runs, the heap is collected or `busy` is cleared.
 * - No static points into the C stack across a callback, since greenlets swap that stack.
 * - A function that "allocates" uses the heap's registers and may fail by a jump, so it must run
 *   inside scm_python_allocating or scm_run.
 * - A function that returns NULL or false has set a Python exception.
 *
 * A handle is a Python object that stands for a Scheme value, and a guest is a Python object that
 * Scheme holds. The Runtime is the object of schemeopt/embed/runtime.py that serves this code.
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
#include "platform/clocks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

typedef struct {
    /* Borrowed: every handle keeps it alive, and it owns the Runtime and the guests. */
    PyObject *instance;
    PyObject *runtime;

    /* What the Runtime's `describe` gave. The timeout and the limit are zero if there is none. */
    PyObject *symbol_type, *fraction_type, *error_type;
    PyObject *escape_type; /* the exception that unwinds Python's frames for a continuation */
    PyObject *kinds;       /* borrowed: the Runtime's table of how each type is converted */
    unsigned long main_thread;
    double timeout;
    Py_ssize_t heap_limit;
    _Atomic(void *) *reserve; /* see memory.c */

    /* Set during a call, except during its callbacks. Other Python code, such as a signal handler
     * or a finalizer, can run while it is set, and must not call the module. */
    bool busy;
    /* Why the heap can never be used again, or NULL. */
    const char *breakage;
    /* Calls are numbered from 1. These are the latest to have begun, the one that is busy, and the
     * latest to have begun when no other was under way. */
    size_t latest_call, current_call, outermost_call;
    /* The calls under way. All but one are waiting for a callback. */
    size_t depth;
} ScmPython;

extern ScmPython scm_python;

#define scm_python_now() scm_clock_seconds(SCM_STEADY_CLOCK)
#define scm_python_ask(method, ...) PyObject_CallMethod(scm_python.runtime, method, __VA_ARGS__)

/* calls.c */

/* Runs the module's top level, and returns its exports. */
PyObject *scm_python_start(void);
/* Calls the procedure that a slot holds. */
PyObject *scm_python_call(size_t slot, PyObject *arguments);
/* Calls the `inspect` of lib/schemeopt/internal/embed-tables.sld. */
PyObject *scm_python_inspect_table(PyObject *arguments);

/* run.c. A deadline is a time by scm_python_now, or zero for none. */

void scm_python_set_hooks(void);
/* Runs a procedure on at most four arguments, without the GIL, and flushes its output. False if it
 * was interrupted, raised, lost output, called `exit` or passed the deadline. */
bool scm_python_run(Value procedure, size_t count, const Value *arguments, double deadline,
                    Value *result);
/* Runs one of the module's short procedures, which nothing may interrupt, on the value in `place`,
 * and leaves the result there. */
bool scm_python_run_whole(Value procedure, Value *place);
#define scm_python_is_past(deadline) ((deadline) != 0 && scm_python_now() >= (deadline))
void scm_python_raise_timeout(void);
/* For hooks, with the GIL: the current exception ends the call at Scheme's next poll. */
void scm_python_fail_soon(void);
/* For hooks: ends the run, or the step that allocates, with MemoryError. No handler sees it. */
SCM_NORETURN void scm_python_leave_exhausted(void);

/* tasks.c */

/* A number for the current greenlet. */
bool scm_python_find_task(size_t *task);
/* Says whose call the innermost one is. */
void scm_python_claim_scheme(size_t task);
/* Gives Scheme the calls and the parameters of this task, and sets those of any other aside. */
bool scm_python_switch_to(size_t task);
/* Forgets the calls of a task that was set aside. Needs only the GIL. */
void scm_python_drop_task(size_t task);
/* Forgets every call under way. */
bool scm_python_drop_all_tasks(void);

/* lock.c */

/* Waits for the module's lock. False if a signal handler raised an exception meanwhile, or if the
 * module is broken. */
bool scm_python_lock(void);
void scm_python_unlock(void);
/* Takes the lock and sets `busy`. */
bool scm_python_enter(void);
/* Is the module unbroken? */
bool scm_python_check_health(void);
bool scm_python_is_locked_by_other(void);
/* In a forked child: frees the lock, unless the thread that forked holds it. */
void scm_python_renew_lock(void);

/* forks.c */

extern PyMethodDef scm_python_fork_methods[];
extern atomic_int scm_python_forks_pending;
/* Waits while another thread forks. The heap must be in order, as between calls or at a poll. */
void scm_python_give_way_to_fork(void);

/* ticker.c */

/* Between these two, Scheme is interrupted several times a second. */
void scm_python_start_ticks(void);
void scm_python_stop_ticks(void);
/* Is this the thread in which Python runs signal handlers? */
bool scm_python_takes_signals(void);

/* memory.c */

void scm_python_start_memory(void);
void scm_python_renew_reserve(void);
/* Has the system refused the collector memory since this was last asked? */
bool scm_python_was_starved(void);
/* Runs a step that allocates in the heap. If memory runs out, the step is cut short. */
bool scm_python_allocating(void (*step)(void *), void *argument);
/* Collects, if `all` both generations. False, with no exception, if memory is short even then. */
bool scm_python_collect(bool all);
/* After a call: keeps a heap that is far over its limit from growing much more. */
void scm_python_curb_growth(void);

/* errors.c */

/* In scm_run: what scm_python_raise needs to know of an uncaught condition. */
Value scm_python_failure(Value condition, uint32_t origin);
void scm_python_raise(Value failure);
void scm_python_raise_exhausted(void);
/* Takes the current exception out of Python's hands, and puts it back. Either does nothing if
 * there is none. */
PyObject *scm_python_take_exception(void);
void scm_python_restore_exception(PyObject *exception);
/* The condition to raise in Scheme for an exception from a callback, made at `site` or at 0. */
bool scm_python_condition(PyObject *exception, uint32_t site, Value *condition);
void scm_python_forget_exceptions(void);

/* to_python.c, from_python.c */

PyObject *scm_to_python(Value value);
/* How many times that has given one of Python's arrays back. */
extern size_t scm_python_arrays_returned;
/* Collects if there is no room otherwise. */
bool scm_from_python(PyObject *object, Value *value);
/* Converts a tuple of arguments. The vector may be static, and is good only until the next call. */
bool scm_arguments_from_python(PyObject *tuple, Value *vector);
/* The tables that the latest conversion made and left for Scheme to fill, as a list of
 * (table . #(key value ...)). */
Value scm_python_take_new_tables(void);

/* handles.c, contents.c: Scheme's values in Python's hands. */

bool scm_python_make_types(void);
/* Allocates. */
PyObject *scm_python_handle(Value value);
/* False for a handle of another module. */
bool scm_python_is_handle(PyObject *object);
Value scm_python_handle_value(PyObject *handle);
extern PyMethodDef scm_python_handle_methods[];

/* slots.c: the roots that handles hold. */

/* Allocates. */
size_t scm_take_slot(Value value);
Value scm_slot_value(size_t slot);
/* Needs only the GIL. */
void scm_drop_slot(size_t slot);
void scm_free_dropped_slots(void);
void scm_release_slots(void);

#pragma GCC visibility pop

#endif
