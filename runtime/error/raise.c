/* Making error objects and raising them. */
#include "heap/heap.h"

#include "control/arguments.h"
#include "control/control.h"
#include "error/backtrace.h"
#include "error/error.h"
#include "io/ports.h"
#include "io/process.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdio.h>
#include <string.h>

enum { FAILURE_STATUS = 70 };

/* Where the condition that is now being raised came from. */
static uint32_t fault_origin;

static SCM_NORETURN void raise_from(uint32_t origin, Value condition)
{
    fault_origin = origin;
    scm_raise(condition);
}

Value scm_fault_origin(void)
{
    return scm_fixnum(fault_origin);
}

Value scm_current_origin(void)
{
    return scm_fixnum(scm_find_origin());
}

void scm_raise_here(Value condition)
{
    raise_from(scm_find_origin(), condition);
}

SCM_INLINE bool is_error_of(ScmErrorKind kind, Value value)
{
    return scm_is_error(value) && (uint8_t)scm_fixnum_value(scm_error_kind(value)) == kind;
}

void (*scm_die_hook)(Value condition, uint32_t origin);

void scm_own_process(Value owns)
{
    static typeof(scm_exit_hook) exit_hook;
    static typeof(scm_die_hook) die_hook;
    static typeof(scm_output_hook) output_hook;
    if (owns == SCM_FALSE) {
        scm_exit_hook = exit_hook, scm_die_hook = die_hook, scm_output_hook = output_hook;
    } else if (scm_exit_hook) {
        exit_hook = scm_exit_hook, die_hook = scm_die_hook, output_hook = scm_output_hook;
        scm_exit_hook = NULL, scm_die_hook = NULL, scm_output_hook = NULL;
    }
}

void scm_die(Value condition)
{
    uint32_t origin = fault_origin;
    if (scm_die_hook) scm_die_hook(condition, origin);
    if (is_error_of(SCM_CLOSED_PIPE_ERROR, condition)) {
        /* As in `program | head -1`, which is nobody's mistake. */
        scm_pipe_was_closed = true;
        scm_exit(0);
    }
    scm_flush_all();
    scm_report(stderr, condition, origin);
    scm_exit(FAILURE_STATUS);
}

void scm_unhandled(Value condition, Value origin)
{
    fault_origin = scm_fixnum_value(origin);
    scm_die(condition);
}

static SCM_NORETURN void raise_error(uint32_t origin, ScmErrorKind kind, Value message,
                                     Value irritants)
{
    Value error = scm_make_object(SCM_ERROR, SCM_ERROR_FIELDS);
    scm_error_kind(error) = scm_fixnum(kind);
    scm_error_message(error) = message;
    scm_error_irritants(error) = irritants;
    scm_error_origin(error) = scm_fixnum(origin);
    raise_from(origin, error);
}

void scm_error_with_list(Value message, Value irritants)
{
    raise_error(scm_find_origin(), SCM_PROGRAM_ERROR, message, irritants);
}

void scm_fail_json(Value message, Value irritants)
{
    raise_error(scm_find_origin(), SCM_JSON_ERROR, message, irritants);
}

void scm_error(size_t count, const Value *all)
{
    Value irritants = SCM_NULL;
    while (count > 1) irritants = scm_make_pair(all[--count], irritants);
    scm_error_with_list(all[0], irritants);
}

/* "operation: cause", where the cause comes in two parts. */
static Value make_message(const char *operation, const char *lead, const char *cause)
{
    char text[strlen(operation) + strlen(lead) + strlen(cause) + sizeof ": "];
    int size = sprintf(text, "%s%s%s%s", operation, *operation ? ": " : "", lead, cause);
    return scm_string_from_utf8(text, size);
}

static SCM_NORETURN void fail_in(const char *operation, ScmErrorKind kind, const char *lead,
                                 const char *cause, Value irritants)
{
    raise_error(scm_find_origin(), kind, make_message(operation, lead, cause), irritants);
}

/* The name in which the current site fails. Inside the library, an internal primitive or a call
 * fails in the name of the procedure that the user called. */
static const char *current_operation(void)
{
    uint32_t site = scm_current_site();
    const char *operation = scm_site_text(site, operation);
    bool is_internal = operation[0] == '%' || strcmp(operation, "call") == 0;
    if (scm_program.sites[site].in_library && is_internal) {
        const char *called = scm_site_text(scm_find_origin(), operation);
        const char *inside = scm_site_text(site, procedure);
        /* After a tail call, the origin may be a `guard` further out. */
        bool is_latest = strcmp(scm_site_text(scm_library_call(), operation), inside) == 0;
        operation = *called && !(is_latest && *inside) ? called : inside;
    }
    return operation[0] == '%' ? operation + 1 : operation;
}

SCM_INLINE Value only(Value irritant)
{
    return scm_make_pair(irritant, SCM_NULL);
}

void scm_fail_as(ScmErrorKind kind, const char *cause, Value irritants)
{
    fail_in(current_operation(), kind, "", cause, irritants);
}

void scm_fail(const char *cause)
{
    scm_fail_as(SCM_PLAIN_ERROR, cause, SCM_NULL);
}

void scm_fail_on(const char *cause, Value irritant)
{
    scm_fail_as(SCM_PLAIN_ERROR, cause, only(irritant));
}

void scm_fail_type(const char *expected, Value given)
{
    fail_in(current_operation(), SCM_PLAIN_ERROR, "not ", expected, only(given));
}

void scm_fail_check(uint32_t site, Value given)
{
    scm_call = SCM_CALL(site, 0);
    scm_fail_on(scm_site_text(scm_current_site(), cause), given);
}

void scm_fail_check2(uint32_t site, Value first, Value second)
{
    scm_call = SCM_CALL(site, 0);
    const char *cause = scm_site_text(scm_current_site(), cause);
    scm_fail_as(SCM_PLAIN_ERROR, cause, scm_make_pair(first, only(second)));
}

/* The message names the procedure that was called, or tells where an anonymous one was written. */
void scm_fail_arity(Value procedure, size_t given)
{
    uint32_t site = scm_procedure_site(procedure);
    const ScmSite *place = &scm_program.sites[site];
    const char *name = scm_site_text(site, operation), *takes = scm_site_text(site, cause);
    bool singular = strcmp(takes, "1") == 0 || strcmp(takes, "at least 1") == 0;
    char cause[256], anonymous[512];
    snprintf(cause, sizeof cause, "takes %s argument%s, but was given %zu", takes,
             singular ? "" : "s", given);
    /* The libraries' own spelling of a public name. */
    if (place->in_library && (*name == '%' || *name == '$')) name++;
    if (*name == 0 && place->in_library) {
        name = "procedure";
    } else if (*name == 0) {
        snprintf(anonymous, sizeof anonymous, "the lambda at %s:%u:%u", scm_site_text(site, file),
                 place->line, place->column);
        name = anonymous;
    }
    fail_in(name, SCM_PLAIN_ERROR, "", cause, SCM_NULL);
}

void scm_fail_call(Value procedure)
{
    scm_fail_arity(procedure, scm_argument_count());
}

void scm_fail_uninitialized(Value name)
{
    fail_in("letrec", SCM_PLAIN_ERROR, "", "variable used before its definition", only(name));
}

static SCM_NORETURN void fail_for(Value who, const char *lead, Value cause, Value irritants)
{
    size_t size;
    const char *text = (const char *)scm_bytevector_bytes(scm_string_as_utf8(cause));
    fail_in(scm_symbol_name(who, &size), SCM_PLAIN_ERROR, lead, text, irritants);
}

void scm_fail_in(Value who, Value cause, Value first, Value second, Value third, Value fourth)
{
    const Value last_first[] = {fourth, third, second, first};
    Value irritants = SCM_NULL;
    for (const Value *given = last_first; given < last_first + 4; given++)
        if (*given != SCM_ABSENT) irritants = scm_make_pair(*given, irritants);
    fail_for(who, "", cause, irritants);
}

void scm_fail_type_in(Value who, Value expected, Value given)
{
    fail_for(who, "not ", expected, only(given));
}

void scm_handler_returned(Value condition, Value origin)
{
    Value message = make_message("raise", "", "the exception handler returned");
    raise_error(scm_fixnum_value(origin), SCM_PLAIN_ERROR, message, only(condition));
}

/* Raises a static error object, since none can be allocated. */
void scm_fail_memory(void)
{
    /* Both lie outside the heap and hold no pointer into it. */
    static struct {
        Value header;
        uint32_t chars[14];
    } message = {SCM_HEADER(SCM_STRING, 13 * sizeof(uint32_t)), U"out of memory"};
    static Value object[1 + SCM_ERROR_FIELDS] = {SCM_HEADER(SCM_ERROR, SCM_ERROR_FIELDS)};

    if (scm.on_shortage) scm.on_shortage(SCM_HEAP_FULL);
    uint32_t origin = scm_find_origin();
    Value error = SCM_TAGGED(object, SCM_TAG_OBJECT);
    scm_error_kind(error) = scm_fixnum(SCM_MEMORY_ERROR);
    scm_error_message(error) = SCM_TAGGED(&message, SCM_TAG_OBJECT);
    scm_error_irritants(error) = SCM_NULL;
    scm_error_origin(error) = scm_fixnum(origin);
    raise_from(origin, error);
}

bool scm_is_file_error(Value value)
{
    return is_error_of(SCM_FILE_ERROR, value) || is_error_of(SCM_CLOSED_PIPE_ERROR, value);
}

bool scm_is_read_error(Value value)
{
    return is_error_of(SCM_READ_ERROR, value);
}

bool scm_is_json_error(Value value)
{
    return is_error_of(SCM_JSON_ERROR, value);
}

Value scm_error_object_message(Value error)
{
    if (!scm_is_error(error)) scm_fail_type("an error object", error);
    return scm_error_message(error);
}

Value scm_error_object_irritants(Value error)
{
    if (!scm_is_error(error)) scm_fail_type("an error object", error);
    return scm_error_irritants(error);
}
