/* One call from Python: entering Scheme, serving its callbacks, and unwinding it if it fails.
 *
 * Scheme never calls Python from within scm_run. It saves its continuation and leaves with a
 * request, and is entered again with the answer. lib/schemeopt/internal/embed.sld is the other
 * side.
 */
#include "host/python/embed.h"

#include "control/compiled.h"
#include "error/error.h"
#include "host/python/callable.h"
#include "io/ports.h"
#include "io/process.h"

/* As lib/schemeopt/internal/embed.sld numbers them. */
typedef enum { RETURNED, ABORTED, CALLING_BACK, ESCAPING } Outcome;

/* Why scm_run ended, if it was one of the hooks that ended it. */
typedef enum { NOT_STOPPED, UNCAUGHT, EXITED, INTERRUPTED } Stop;

static Stop stop;
/* Raised by a signal handler or by sys.stdout while Scheme was running. */
static PyObject *pending_exception;
/* The calls under way. Each but the last is waiting for a callback. */
static size_t depth;

static SCM_NORETURN void leave(Stop reason, Value subject)
{
    stop = reason;
    scm_leave(subject);
}

static void on_uncaught(Value condition, uint32_t origin)
{
    leave(UNCAUGHT, scm_python_failure(condition, origin));
}

static void on_exit_request(int status) { leave(EXITED, scm_fixnum(status)); }

static void check_signals(void)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    if (!pending_exception && PyErr_CheckSignals() < 0)
        pending_exception = scm_python_take_exception();
    PyGILState_Release(gil);
}

/* No handler sees an interrupt: a `guard` that catches everything would defeat Ctrl-C. */
static Value on_interrupt(void)
{
    scm_call_host(check_signals);
    if (pending_exception) leave(INTERRUPTED, SCM_FALSE);
    return SCM_FALSE;
}

void scm_python_fail_soon(void)
{
    Py_XDECREF(pending_exception);
    pending_exception = scm_python_take_exception();
    scm.interrupted = 1;
    scm_request_poll();
}

/* Runs a procedure on at most three arguments, without the GIL, and flushes its output. False, with
 * an exception set, if it was interrupted, raised, lost output or called `exit`. */
static bool run(Value procedure, size_t count, const Value *arguments, Value *result)
{
    /* scm_run spreads the list at once, so it need not be in the heap. */
    Value pairs[3][2], list = SCM_NULL;
    while (count-- > 0) {
        pairs[count][0] = arguments[count];
        pairs[count][1] = list;
        list = SCM_TAGGED(pairs[count], SCM_TAG_PAIR);
    }

    /* Python runs signal handlers in the main thread only. */
    bool takes_signals = PyThread_get_thread_ident() == scm_python.main_thread;
    stop = NOT_STOPPED;
    /* An error must not be blamed on an earlier call. */
    scm.library_call_site = 0;
    if (takes_signals) scm_python_start_ticks();
    PyThreadState *thread = PyEval_SaveThread();
    *result = scm_run(procedure, list);
    bool all_written = scm_flush_all();
    PyEval_RestoreThread(thread);
    if (takes_signals) scm_python_stop_ticks();

    if (pending_exception) {
        scm_python_restore_exception(pending_exception);
        pending_exception = NULL;
    } else if (stop == UNCAUGHT) {
        scm_python_raise(*result);
    } else if (!all_written) {
        PyErr_SetString(PyExc_OSError, "output to a file was lost");
    } else if (stop == EXITED) {
        PyObject *status = PyLong_FromLong(scm_fixnum_value(*result));
        if (status) PyErr_SetObject(PyExc_SystemExit, status);
        Py_XDECREF(status);
    } else {
        return true;
    }
    return false;
}

static bool run_entry(ScmEntry entry, Value argument, Value *outcome)
{
    return run(scm_entries[entry], entry == SCM_CONTINUE_ESCAPE ? 0 : 1, &argument, outcome);
}

/* Goes on running Scheme after a callback has raised the current exception. The module's Escape
 * resumes the continuation that was leaving, and an ordinary exception is raised in Scheme. */
static bool answer_with_exception(Value *outcome)
{
    if (PyErr_ExceptionMatches(scm_python.escape_type)) {
        PyErr_Clear();
        return run_entry(SCM_CONTINUE_ESCAPE, SCM_FALSE, outcome);
    }
    /* What `except Exception` lets through, `guard` does too. */
    if (!PyErr_ExceptionMatches(PyExc_Exception)) return false;
    PyObject *exception = scm_python_take_exception();
    Value condition;
    if (!scm_python_condition(exception, &condition)) {
        scm_python_restore_exception(exception);
        return false;
    }
    Py_DECREF(exception);
    return run_entry(SCM_ANSWER_RAISING, condition, outcome);
}

/* Makes the call that Scheme asked for, which is (guest . arguments), and goes on running Scheme
 * with the answer. The module may be called again during it. */
static bool call_back(Value request, Value *outcome)
{
    PyObject *callable = Py_NewRef(scm_python_guest_object(scm_car(request)));
    PyObject *arguments = scm_to_python(scm_cdr(request)), *result = NULL;
    if (arguments) {
        scm_python.busy = false;
        scm_python_release_dead_guests();
        result = PyObject_CallObject(callable, arguments);
        Py_DECREF(arguments);
        scm_python.busy = true;
        scm_free_dropped_slots();
    }
    Py_DECREF(callable);
    Value answer;
    bool answered = result && scm_from_python(result, &answer);
    Py_XDECREF(result);
    return answered ? run_entry(SCM_ANSWER, answer, outcome) : answer_with_exception(outcome);
}

/* Calls a Scheme procedure, and acts on each outcome with which Scheme leaves until the call is
 * over. After a failure, Scheme is entered again to run its pending `after` thunks, which may call
 * back or fail in their turn; the latest exception waits in `failure`. */
static PyObject *serve(Value procedure, Value arguments)
{
    Value outcome, level = scm_fixnum(depth);
    PyObject *failure = NULL;
    bool ran = run(scm_entries[SCM_ENTER], 3, (Value[]){procedure, arguments, level}, &outcome);
    for (;;) {
        if (!ran) {
            /* Unwinding takes memory too, so give up if that is what keeps failing. */
            bool hopeless = failure && PyErr_GivenExceptionMatches(failure, PyExc_MemoryError) &&
                            PyErr_ExceptionMatches(PyExc_MemoryError);
            Py_XDECREF(failure);
            if (hopeless) return NULL;
            failure = scm_python_take_exception();
            ran = run_entry(SCM_ABORT, level, &outcome);
            continue;
        }
        switch ((Outcome)scm_fixnum_value(scm_car(outcome))) {
        case CALLING_BACK:
            ran = call_back(scm_cdr(outcome), &outcome);
            break;
        case ABORTED:
            scm_python_restore_exception(failure);
            return NULL;
        /* Even after a failure, if an `after` thunk has jumped elsewhere. */
        case RETURNED:
            Py_XDECREF(failure);
            return scm_to_python(scm_cdr(outcome));
        case ESCAPING:
            Py_XDECREF(failure);
            PyErr_SetString(scm_python.escape_type, "a Scheme continuation is leaving this frame");
            return NULL;
        }
    }
}

static void finish(void)
{
    scm.result = SCM_FALSE;
    /* Calls that fail before Scheme runs would otherwise never come to a poll. */
    if (scm.heap_pointer > scm.heap_limit) scm_collect();
    if (depth == 0) {
        scm_python_forget_exceptions();
        scm_python_find_dead_guests();
    }
    scm_python.busy = false;
    scm_python_release_dead_guests();
}

/* Calls a procedure's handle on a tuple. The caller holds the module's lock. */
PyObject *scm_python_call(PyObject *procedure, PyObject *arguments)
{
    if (scm_python.busy) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a Scheme module that is running can be called only from its callbacks");
        return NULL;
    }
    scm_python.busy = true;
    scm_free_dropped_slots();
    depth++;
    Value vector;
    PyObject *result = NULL;
    if (scm_arguments_from_python(arguments, &vector))
        result = serve(scm_python_handle_value(procedure), vector);
    depth--;
    finish();
    return result;
}

/* The program's value is a vector of the entries and then the list of exports. */
PyObject *scm_python_start(void)
{
    scm_die_hook = on_uncaught;
    scm_exit_hook = on_exit_request;
    scm.on_interrupt = on_interrupt;
    scm_add_roots(scm_entries, SCM_ENTRY_COUNT);

    scm_python.busy = true;
    Value module;
    PyObject *exports = NULL;
    if (run(scm_program.main, 0, NULL, &module)) {
        memcpy(scm_entries, scm_vector_items(module), sizeof scm_entries);
        exports = scm_to_python(scm_vector_items(module)[SCM_ENTRY_COUNT]);
    }
    finish();
    return exports;
}
