/* One call from Python: entering Scheme, serving its callbacks, and unwinding it if it fails.
 *
 * Scheme never calls Python from within scm_run. It saves its continuation and leaves with a
 * request, and is entered again with the answer. lib/schemeopt/internal/embed.sld is the other
 * side.
 */
#include "host/python/guests.h"

#include "host/python/callable.h"

/* As lib/schemeopt/internal/embed.sld numbers them. */
typedef enum { RETURNED, ABORTED, CALLING_BACK, ESCAPING, FORGOTTEN } Outcome;

typedef struct {
    size_t number;
    double deadline;
    /* The greenlet that made it. That is looked up only once two calls can be under way. */
    size_t task;
    bool knows_task;
    /* The exception to raise once Scheme has unwound. If it is for a broken limit it is final:
     * nothing that Scheme does afterwards takes its place. */
    PyObject *failure;
    bool is_final;
    /* Its callback returned while another greenlet's call was busy, so it must touch nothing. */
    bool is_shut_out;
} Call;

static size_t table_inspector;

static double deadline_from_now(void)
{
    return scm_python.timeout == 0 ? 0 : scm_python_now() + scm_python.timeout;
}

/* Every entry takes the call's number first. */
static bool run_entry(Call *call, ScmEntry entry, Value subject, Value *outcome)
{
    Value arguments[] = {scm_fixnum(call->number), subject, scm_python_take_new_tables()};
    size_t count = entry == SCM_ANSWER ? 3 : entry == SCM_ANSWER_RAISING ? 2 : 1;
    return scm_python_run(scm_entries[entry], count, arguments, call->deadline, outcome);
}

static bool learn_task(Call *call)
{
    return call->knows_task || (call->knows_task = scm_python_find_task(&call->task));
}

static void raise_forgotten(void)
{
    PyErr_SetString(PyExc_RuntimeError,
                    "this Scheme call cannot go on: its callback returned while another greenlet "
                    "was suspended inside the module, in writing output or converting a value");
}

/* Callbacks. */

/* Goes on running Scheme after a callback has raised the current exception. The module's Escape
 * resumes the continuation that was leaving, and an ordinary exception is raised in Scheme. */
static bool answer_with_exception(Call *call, uint32_t site, Value *outcome)
{
    if (PyErr_ExceptionMatches(scm_python.escape_type)) {
        PyErr_Clear();
        return run_entry(call, SCM_CONTINUE_ESCAPE, SCM_FALSE, outcome);
    }
    /* What `except Exception` lets through, `guard` does too. */
    if (!PyErr_ExceptionMatches(PyExc_Exception) || scm_python.breakage) return false;
    if (scm_python.heap_limit && PyErr_ExceptionMatches(PyExc_MemoryError)) return false;
    PyObject *exception = scm_python_take_exception();
    Value condition;
    if (!scm_python_condition(exception, site, &condition)) {
        scm_python_restore_exception(exception);
        return false;
    }
    Py_DECREF(exception);
    return run_entry(call, SCM_ANSWER_RAISING, condition, outcome);
}

/* Takes the module back after a callback, whose exception, if any, stays set. False if Scheme must
 * not have the callback's answer. */
static bool take_back(Call *call)
{
    scm_python_give_way_to_fork();
    if (scm_python.busy) {
        call->is_shut_out = true;
        scm_python_drop_task(call->task);
        raise_forgotten();
        return false;
    }
    scm_python.busy = true;
    scm_python.current_call = call->number;
    if (!scm_python_check_health() || !scm_python_switch_to(call->task)) return false;
    scm_free_dropped_slots();
    bool is_leaving = PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception);
    if (is_leaving || !scm_python_is_past(call->deadline)) return true;
    scm_python_raise_timeout();
    return false;
}

/* A request's callable is one of Python's, or a symbol that names one of the Runtime's services. */
static PyObject *callable_of(Value callable)
{
    if (scm_is_procedure(callable)) return Py_NewRef(scm_python_guest_object(callable));
    return scm_python_ask("service", "N", scm_to_python(callable));
}

/* Makes the call that Scheme asked for, which is (callable . arguments), and goes on running Scheme
 * with the answer. The module may be called again during it. */
static bool call_back(Call *call, Value request, Value *outcome)
{
    uint32_t site = scm_take_callback_site(), library_call_site = scm.library_call_site;
    if (!learn_task(call)) return false;
    scm_python_claim_scheme(call->task);
    PyObject *callable = callable_of(scm_car(request)), *result = NULL;
    PyObject *arguments = callable ? scm_to_python(scm_cdr(request)) : NULL;
    scm_python.busy = false;
    scm_python_release_dead_guests();
    if (arguments) result = PyObject_CallObject(callable, arguments);
    Py_XDECREF(arguments);
    Py_XDECREF(callable);

    Value answer;
    bool goes_on = take_back(call), is_answered = goes_on && result;
    if (is_answered) is_answered = scm_from_python(result, &answer);
    Py_XDECREF(result);
    if (!goes_on) return false;
    scm.library_call_site = library_call_site;
    if (is_answered) return run_entry(call, SCM_ANSWER, answer, outcome);
    return answer_with_exception(call, site, outcome);
}

/* Failures. */

/* Moves the current exception into the call. False if there is no point in running more `after`
 * thunks: they have broken a limit again, or unwinding is what keeps running out of memory. */
static bool note_failure(Call *call)
{
    bool lacks_memory = PyErr_ExceptionMatches(PyExc_MemoryError);
    bool breaks_limit =
        (lacks_memory && scm_python.heap_limit) || scm_python_is_past(call->deadline);
    bool is_hopeless = (breaks_limit && call->is_final) ||
                       (lacks_memory && call->failure &&
                        PyErr_GivenExceptionMatches(call->failure, PyExc_MemoryError));
    if (call->is_final && PyErr_ExceptionMatches(PyExc_Exception)) {
        PyErr_Clear();
    } else {
        Py_XDECREF(call->failure);
        call->failure = scm_python_take_exception();
    }
    if (breaks_limit) call->is_final = true, call->deadline = deadline_from_now();
    /* What filled the heap has just died. */
    if (lacks_memory) scm_python_collect(true);
    return !is_hopeless;
}

static PyObject *fail(Call *call)
{
    scm_python_restore_exception(call->failure);
    return NULL;
}

/* Acts on each outcome with which Scheme leaves, until the call is over. After a failure, Scheme is
 * entered again to run its pending `after` thunks, which may call back or fail in their turn. */
static PyObject *serve(Call *call, bool ran, Value outcome)
{
    for (;;) {
        if (!ran) {
            bool unwinds = !call->is_shut_out && note_failure(call);
            if (call->is_shut_out) {
                Py_XDECREF(call->failure);
                return NULL;
            }
            if (scm_python.breakage) return fail(call);
            if (!unwinds) {
                scm_python_run_whole(scm_entries[SCM_ABANDON], &(Value){scm_fixnum(call->number)});
                return fail(call);
            }
            ran = run_entry(call, SCM_ABORT, SCM_FALSE, &outcome);
            continue;
        }
        Outcome kind = scm_fixnum_value(scm_car(outcome));
        if (kind == CALLING_BACK) {
            ran = call_back(call, scm_cdr(outcome), &outcome);
            continue;
        }
        if (kind == ABORTED || call->is_final) return fail(call);
        /* There may have been a failure, if an `after` thunk has jumped elsewhere. */
        Py_XDECREF(call->failure);
        if (kind == RETURNED) return scm_to_python(scm_cdr(outcome));
        if (kind == ESCAPING)
            PyErr_SetString(scm_python.escape_type, "a Scheme continuation is leaving this frame");
        else
            raise_forgotten();
        return NULL;
    }
}

/* Whole calls. */

static PyObject *finish(size_t call, Value code, PyObject *result)
{
    scm.result = SCM_FALSE;
    if (scm_python.depth == 0) scm_python_forget_exceptions();
    if (!scm_python_reclaim(call, code) && result) scm_python_raise_exhausted();
    if (result && PyErr_Occurred()) Py_CLEAR(result);
    scm_python_curb_growth();
    scm_python.busy = false;
    scm_python_release_dead_guests();
    return result;
}

static PyObject *begin(Call *call, size_t slot, PyObject *arguments)
{
    if (scm_python.depth > 1 && !(learn_task(call) && scm_python_switch_to(call->task)))
        return NULL;
    Value vector, outcome;
    if (!scm_arguments_from_python(arguments, &vector)) return NULL;
    /* An error must not be blamed on an earlier call. */
    scm.library_call_site = 0;
    Value given[] = {scm_fixnum(call->number), scm_slot_value(slot), vector,
                     scm_python_take_new_tables()};
    bool ran = scm_python_run(scm_entries[SCM_ENTER], 4, given, call->deadline, &outcome);
    return serve(call, ran, outcome);
}

PyObject *scm_python_call(size_t slot, PyObject *arguments)
{
    if (!scm_python_enter()) return NULL;
    /* At exit, Python may drop the last handle under a daemon thread. */
    Py_INCREF(scm_python.instance);
    Call call = {.number = ++scm_python.latest_call, .deadline = deadline_from_now()};
    Value code = scm_procedure_code(scm_slot_value(slot));
    scm_python.current_call = call.number;
    if (scm_python.depth++ == 0) scm_python.outermost_call = call.number;
    PyObject *result = begin(&call, slot, arguments);
    scm_python.depth--;
    if (!call.is_shut_out) result = finish(call.number, code, result);
    scm_python_unlock();
    Py_DECREF(scm_python.instance);
    return result;
}

PyObject *scm_python_inspect_table(PyObject *arguments)
{
    return scm_python_call(table_inspector, arguments);
}

static void hold_inspector(void *Py_UNUSED(nothing))
{
    table_inspector = scm_take_slot(scm_entries[SCM_INSPECT_TABLE]);
}

/* The program's value is a vector of the entries and then the list of exports. No other thread
 * knows of the module yet. */
PyObject *scm_python_start(void)
{
    scm_python.busy = true;
    Value module;
    PyObject *exports = NULL;
    if (scm_python_run(scm_program.main, 0, NULL, deadline_from_now(), &module)) {
        memcpy(scm_entries, scm_vector_items(module), sizeof scm_entries);
        if (scm_python_allocating(hold_inspector, NULL))
            exports = scm_to_python(scm_vector_items(module)[SCM_ENTRY_COUNT]);
    }
    return finish(0, 0, exports);
}
