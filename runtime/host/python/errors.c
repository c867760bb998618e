/* Conditions as exceptions, and exceptions as conditions. Each survives the round trip. */
#include "host/python/guests.h"

#include "error/backtrace.h"
#include "error/error.h"
#include "text/utf8.h"

/* An error object that stands for a Python exception has it in one more field. */
#define EXCEPTION_FIELD SCM_ERROR_FIELDS

/* The latest SchemeError that a callback let through, and whose condition was raised again. */
static PyObject *passing_error;

PyObject *scm_python_take_exception(void)
{
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    if (!type) return NULL;
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) PyException_SetTraceback(exception, traceback);
    Py_XDECREF(traceback);
    Py_XDECREF(type);
    return exception;
}

void scm_python_restore_exception(PyObject *exception)
{
    if (!exception) return;
    PyErr_Restore(PyObject_Type(exception), exception, PyException_GetTraceback(exception));
}

void scm_python_forget_exceptions(void) { Py_CLEAR(passing_error); }

/* The condition behind a SchemeError of this module. Sets no exception. */
static bool own_condition(PyObject *exception, Value *condition)
{
    if (!PyErr_GivenExceptionMatches(exception, scm_python.error_type)) return false;
    PyObject *handle = PyObject_GetAttrString(exception, "_condition");
    bool is_own = handle && scm_python_is_handle(handle);
    if (is_own) *condition = scm_python_handle_value(handle);
    Py_XDECREF(handle);
    PyErr_Clear();
    return is_own;
}

typedef struct {
    PyObject *exception;
    uint32_t site;
    Value parts; /* (message irritant ...) */
    Value error;
} Wrapping;

static void wrap_exception(void *context)
{
    Wrapping *wrapping = context;
    Value guest = scm_python_opaque(wrapping->exception);
    Value error = wrapping->error = scm_make_object(SCM_ERROR, SCM_ERROR_FIELDS + 1);
    scm_error_kind(error) = scm_fixnum(SCM_PLAIN_ERROR);
    scm_error_message(error) = scm_car(wrapping->parts);
    scm_error_irritants(error) = scm_cdr(wrapping->parts);
    scm_error_origin(error) = scm_fixnum(wrapping->site);
    scm_fields(error)[EXCEPTION_FIELD] = guest;
}

/* Takes over the reference to `parts`. */
static bool wrap(PyObject *parts, Wrapping *wrapping)
{
    bool is_wrapped = parts && scm_from_python(parts, &wrapping->parts) &&
                      scm_python_allocating(wrap_exception, wrapping);
    Py_XDECREF(parts);
    return is_wrapped;
}

/* A SchemeError of this module gives back its own condition. Any other exception is wrapped in an
 * error object, from which scm_python_raise can take it out again. */
bool scm_python_condition(PyObject *exception, uint32_t site, Value *condition)
{
    if (own_condition(exception, condition)) {
        Py_XDECREF(passing_error);
        passing_error = Py_NewRef(exception);
        return true;
    }
    Wrapping wrapping = {.exception = exception, .site = site};
    bool is_wrapped = wrap(scm_python_ask("parts_of", "O", exception), &wrapping);
    /* An irritant cannot come back, such as an mmap that has been closed. */
    if (!is_wrapped && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyObject *parts = Py_BuildValue("[N]", scm_python_ask("message_of", "O", exception));
        is_wrapped = wrap(parts, &wrapping);
    }
    *condition = wrapping.error;
    return is_wrapped;
}

static bool is_memory_error(Value condition)
{
    return scm_is_error(condition) && scm_error_kind(condition) == scm_fixnum(SCM_MEMORY_ERROR);
}

static bool wraps_exception(Value condition)
{
    return scm_is_error(condition) && scm_length(condition) > EXCEPTION_FIELD;
}

/* What an executable would have printed. */
static Value report_of(Value condition, uint32_t origin)
{
    static char *text;
    size_t size;
    free(text);
    text = NULL;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) scm_fail_memory();
    scm_report(stream, condition, origin);
    if (fclose(stream) != 0) scm_fail_memory();
    return scm_string_from_utf8(text, size);
}

/* (condition report position backtrace message irritants), where any object but an error is its
 * own irritant and has no message. Running out of memory, here too, gives just #f. */
Value scm_python_failure(Value condition, uint32_t origin)
{
    if (is_memory_error(condition)) return SCM_FALSE;
    if (wraps_exception(condition) && scm_error_origin(condition) != scm_fixnum(0))
        origin = scm_fixnum_value(scm_error_origin(condition));
    bool is_error = scm_is_error(condition);
    Value irritants =
        is_error ? scm_error_irritants(condition) : scm_make_pair(condition, SCM_NULL);
    Value message = is_error ? scm_error_message(condition) : SCM_UNSPECIFIED;
    Value parts = scm_make_pair(message, scm_make_pair(irritants, SCM_NULL));
    parts = scm_make_pair(scm_backtrace(origin), parts);
    parts = scm_make_pair(scm_condition_position(condition, origin), parts);
    return scm_make_pair(condition, scm_make_pair(report_of(condition, origin), parts));
}

/* Borrowed; NULL for a condition that has not been in Python's hands. */
static PyObject *original_exception(Value condition)
{
    if (wraps_exception(condition))
        return scm_python_guest_object(scm_fields(condition)[EXCEPTION_FIELD]);
    Value passing;
    bool is_passing = passing_error && own_condition(passing_error, &passing);
    return is_passing && passing == condition ? passing_error : NULL;
}

typedef struct {
    Value condition;
    PyObject *handle;
} Holding;

static void hold_condition(void *context)
{
    Holding *holding = context;
    holding->handle = scm_python_handle(holding->condition);
}

void scm_python_raise_exhausted(void)
{
    PyErr_SetString(PyExc_MemoryError, "the Scheme heap is exhausted");
}

static void raise_again(PyObject *exception, Value backtrace)
{
    Py_INCREF(exception);
    Py_XDECREF(scm_python_ask("note_frames", "ON", exception, scm_to_python(backtrace)));
    scm_python_restore_exception(exception);
}

/* Sets the exception for what scm_python_failure made: MemoryError, or the very exception that the
 * condition came from, or a new SchemeError. */
void scm_python_raise(Value failure)
{
    if (failure == SCM_FALSE) {
        scm_python_raise_exhausted();
        return;
    }
    Holding holding = {.condition = scm_car(failure)};
    PyObject *exception = original_exception(holding.condition);
    if (exception) {
        raise_again(exception, scm_car(scm_cdr(scm_cdr(scm_cdr(failure)))));
        return;
    }
    size_t arrays = scm_python_arrays_returned;
    PyObject *parts = scm_to_python(scm_cdr(failure));
    if (!parts) return;
    /* A handle would keep an array among the irritants exported for as long as the exception lives,
     * and `with mmap(...)` would then hide a bad index behind a BufferError. */
    if (scm_python_arrays_returned != arrays && scm_is_error(holding.condition))
        holding.handle = Py_NewRef(scm_python.escape_type);
    else
        scm_python_allocating(hold_condition, &holding);
    exception = scm_python_ask("error", "NN", holding.handle, parts);
    if (exception) PyErr_SetObject(scm_python.error_type, exception);
    Py_XDECREF(exception);
}
