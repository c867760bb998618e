/* One run of Scheme, and the hooks that end it early: an uncaught condition, `exit`, a signal, the
 * deadline or a lack of memory. No Scheme handler sees an interrupt, since a `guard` that catches
 * everything would defeat it. */
#include "host/python/embed.h"

#include "control/compiled.h"
#include "error/error.h"
#include "io/ports.h"
#include "io/process.h"

#include <stdio.h>

enum { MOST_ARGUMENTS = 4 };

/* Why scm_run ended, if it was one of the hooks that ended it. */
typedef enum { NOT_STOPPED, UNCAUGHT, EXITED, INTERRUPTED, TIMED_OUT, EXHAUSTED } Stop;

static struct {
    Stop stop;
    double deadline;
    bool takes_signals;
    /* Raised by a signal handler or by sys.stdout while Scheme was running. */
    PyObject *exception;
} run;

static SCM_NORETURN void leave(Stop reason, Value subject)
{
    run.stop = reason;
    scm_leave(subject);
}

static void on_uncaught(Value condition, uint32_t origin)
{
    leave(UNCAUGHT, scm_python_failure(condition, origin));
}

static void on_exit_request(int status) { leave(EXITED, scm_fixnum(status)); }

void scm_python_leave_exhausted(void) { leave(EXHAUSTED, SCM_FALSE); }

static void visit_python(void)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    scm_python_give_way_to_fork();
    if (run.takes_signals && !run.exception && PyErr_CheckSignals() < 0)
        run.exception = scm_python_take_exception();
    PyGILState_Release(gil);
}

static Value on_interrupt(void)
{
    if (scm_python_was_starved()) scm_python_leave_exhausted();
    if (run.takes_signals || scm_python_forks_pending) scm_call_host(visit_python);
    if (run.exception) leave(INTERRUPTED, SCM_FALSE);
    if (scm_python_is_past(run.deadline)) leave(TIMED_OUT, SCM_FALSE);
    return SCM_FALSE;
}

void scm_python_set_hooks(void)
{
    scm_die_hook = on_uncaught;
    scm_exit_hook = on_exit_request;
    scm.on_interrupt = on_interrupt;
}

void scm_python_fail_soon(void)
{
    Py_XDECREF(run.exception);
    run.exception = scm_python_take_exception();
    scm.interrupted = 1;
    scm_request_poll();
}

void scm_python_raise_timeout(void)
{
    char message[96];
    snprintf(message, sizeof message, "the Scheme call took longer than its timeout of %g s",
             scm_python.timeout);
    PyErr_SetString(PyExc_TimeoutError, message);
}

/* Sets the exception, if any, for the way in which the run ended. */
static bool report(Value result, bool all_written)
{
    if (run.exception) {
        scm_python_restore_exception(run.exception);
        run.exception = NULL;
    } else if (run.stop == UNCAUGHT) {
        scm_python_raise(result);
    } else if (run.stop == EXHAUSTED) {
        scm_python_raise_exhausted();
    } else if (run.stop == TIMED_OUT) {
        scm_python_raise_timeout();
    } else if (!all_written) {
        PyErr_SetString(PyExc_OSError, "output to a file was lost");
    } else if (run.stop == EXITED) {
        PyObject *status = PyLong_FromLong(scm_fixnum_value(result));
        if (status) PyErr_SetObject(PyExc_SystemExit, status);
        Py_XDECREF(status);
    } else {
        return true;
    }
    return false;
}

static bool run_procedure(Value procedure, size_t count, const Value *arguments, Value *result)
{
    /* scm_run spreads the list at once, so it need not be in the heap. */
    Value pairs[MOST_ARGUMENTS][2], list = SCM_NULL;
    while (count-- > 0) {
        pairs[count][0] = arguments[count];
        pairs[count][1] = list;
        list = SCM_TAGGED(pairs[count], SCM_TAG_PAIR);
    }

    bool ticks = run.takes_signals || run.deadline != 0;
    run.stop = NOT_STOPPED;
    scm_python_renew_reserve();
    if (ticks) scm_python_start_ticks();
    PyThreadState *thread = PyEval_SaveThread();
    *result = scm_run(procedure, list);
    bool all_written = scm_flush_all();
    PyEval_RestoreThread(thread);
    if (ticks) scm_python_stop_ticks();
    return report(*result, all_written);
}

bool scm_python_run(Value procedure, size_t count, const Value *arguments, double deadline,
                    Value *result)
{
    run.deadline = deadline;
    run.takes_signals = scm_python_takes_signals();
    return run_procedure(procedure, count, arguments, result);
}

bool scm_python_run_whole(Value procedure, Value *place)
{
    run.deadline = 0;
    run.takes_signals = false;
    return run_procedure(procedure, 1, place, place);
}
