/* Calling a C function by its description.
 *
 * A function that may call back runs on a stack of its own, as a coroutine. A callback switches
 * back to Scheme, which calls the procedure like any other and then resumes C. So no frame of C's
 * is in the way of the collector, a continuation or a host. (schemeopt internal foreign) has the
 * loop.
 */
#include "foreign/callbacks.h"

#include "foreign/pointers.h"
#include "heap/fail.h"
#include "platform/coroutines.h"
#include "platform/pages.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STACK_BYTES = 8 << 20,
    GUARD_BYTES = 64 << 10,
    /* c-declare refuses a function with more parameters. */
    MOST_PARAMETERS = 64,
    MOST_WORDS = MOST_PARAMETERS + SCM_FOREIGN_MORE_INTEGERS + SCM_FOREIGN_MORE_REALS + 1,
};

/* It lies at the top of its stack. */
typedef struct Call {
    ScmCoroutine coroutine;
    struct Call *next; /* in one of the two lists below */
    uint64_t number;
    ScmForeignType *function;
    ScmForeignWord result;
    int error_number;
    bool is_abandoned;
    /* The callback that it waits for, or NULL. */
    ScmCallback *callback;
    ScmForeignWord *callback_arguments, answer;
    ScmForeignWord words[MOST_WORDS];
} Call;

static Call *pending, *spare;
/* The call whose C is running. */
static _Thread_local Call *running;

static void keep(Value held, Value value)
{
    scm_store(&scm_car(held), scm_make_pair(value, scm_car(held)));
}

/* The arguments that stand for `...` have no declared types, and go by their own. */
static void convert_more(ScmForeignType *function, Value arguments, ScmForeignWord *words)
{
    static ScmForeignType anything = {.kind = SCM_FOREIGN_VOID};
    static ScmForeignType pointer = {"void *", .kind = SCM_FOREIGN_STRING, .target = &anything};
    size_t integers = 0, reals = 0;
    memset(words, 0, (SCM_FOREIGN_MORE_INTEGERS + SCM_FOREIGN_MORE_REALS) * sizeof *words);
    for (; arguments != SCM_NULL; arguments = scm_cdr(arguments)) {
        Value value = scm_car(arguments);
        bool is_real = scm_is_flonum(value);
        if (is_real ? reals == SCM_FOREIGN_MORE_REALS : integers == SCM_FOREIGN_MORE_INTEGERS)
            scm_foreign_fail(function->name, value, "too many arguments for `...`");
        ScmForeignWord *word = &words[is_real ? SCM_FOREIGN_MORE_INTEGERS + reals++ : integers++];
        if (is_real) {
            word->real = scm_flonum_value(value);
        } else if (!scm_to_int64(value, (int64_t *)word) &&
                   !scm_to_uint64(value, (uint64_t *)word)) {
            ScmForeignPlace place = {function->name, "an argument for `...`", true};
            *word = scm_foreign_from_scheme(&pointer, &value, place);
            scm_store(&scm_car(arguments), value);
        }
    }
}

static void convert_arguments(ScmForeignType *function, Value held, ScmForeignWord *words)
{
    Value arguments = scm_cdr(held);
    int count = function->part_count;
    for (int index = 0; index < count; index++, arguments = scm_cdr(arguments)) {
        Value value = scm_car(arguments);
        words[index] = scm_foreign_argument(function, index, &value);
        scm_store(&scm_car(arguments), value);
    }
    if (function->target->kind == SCM_FOREIGN_STRUCT) {
        Value result = scm_allocate_pointer(function->target, 1);
        keep(held, result);
        words[count++].pointer = scm_pointer_address(result);
    }
    if (function->is_variadic) convert_more(function, arguments, words + count);
}

bool scm_foreign_never_calls_back(Value function)
{
    return ((ScmForeignType *)scm_foreign_address(function))->never_calls_back;
}

Value scm_foreign_call(Value address, Value held)
{
    ScmForeignType *function = scm_foreign_address(address);
    ScmForeignWord words[MOST_WORDS];
    scm_starting_call = 0;
    convert_arguments(function, held, words);
    errno = 0;
    ScmForeignWord result = function->call(words);
    scm_foreign_error_number = errno;
    if (function->target->kind == SCM_FOREIGN_STRUCT) return scm_car(scm_car(held));
    return scm_foreign_to_scheme(function->target, result, scm_cdr(held));
}

/* These two run on the call's own stack, where the pinned registers are C's. */

static void run(ScmCoroutine *coroutine)
{
    Call *call = (Call *)coroutine;
    errno = 0;
    call->result = call->function->call(call->words);
    call->error_number = errno;
}

ScmForeignWord scm_foreign_call_back(ScmForeignWord *arguments)
{
    Call *call = running;
    if (!call) {
        fputs("error: C called a Scheme procedure from a thread of its own, a signal handler or an "
              "exit handler\n", stderr);
        _exit(70);
    }
    if (call->is_abandoned) return (ScmForeignWord){0};
    int error_number = errno;
    call->callback = scm_entered_callback;
    call->callback_arguments = arguments;
    scm_suspend(&call->coroutine);
    errno = error_number;
    return call->answer;
}

static Call *spare_call(void)
{
    if (!spare) {
        char *stack = scm_reserve_pages(STACK_BYTES);
        if (!stack) scm_fail_memory();
        scm_forbid_pages(stack, GUARD_BYTES);
        spare = (Call *)(stack + STACK_BYTES) - 1;
    }
    return spare;
}

bool scm_foreign_call_is_pending(uint64_t number)
{
    /* Later calls come first, and have higher numbers. */
    for (Call *call = pending; call && call->number >= number; call = call->next)
        if (call->number == number) return true;
    return false;
}

Value scm_foreign_start(Value address, Value held)
{
    static uint64_t count;
    Call *call = spare_call();
    call->function = scm_foreign_address(address);
    call->number = scm_starting_call = ++count;
    convert_arguments(call->function, held, call->words);
    scm_starting_call = 0;
    spare = call->next;
    call->next = pending;
    pending = call;
    call->is_abandoned = false;
    call->callback = NULL;
    running = call;
    scm_start_coroutine(&call->coroutine, run);
    running = NULL;
    return scm_fixnum((intptr_t)call);
}

static void resume(Call *call, ScmForeignWord answer)
{
    call->answer = answer;
    call->callback = NULL;
    running = call;
    scm_resume_coroutine(&call->coroutine);
    running = NULL;
}

Value scm_foreign_request(Value address, Value held)
{
    Call *call = scm_foreign_address(address);
    if (!call->callback) return SCM_FALSE;
    scm_note_callback(call->callback, call->number);
    ScmForeignType *type = call->callback->type;
    Value list = SCM_NULL;
    for (int index = type->part_count - 1; index >= 0; index--) {
        ScmForeignWord word = call->callback_arguments[index];
        Value argument = scm_foreign_to_scheme(type->parts[index].type, word, scm_cdr(held));
        list = scm_make_pair(argument, list);
    }
    return scm_make_pair(*call->callback->procedure, list);
}

void scm_foreign_answer(Value address, Value held, Value result)
{
    Call *call = scm_foreign_address(address);
    ScmForeignType *type = call->callback->type->target;
    ScmForeignPlace place = {call->function->name, "a callback's result", true};
    ScmForeignWord answer = scm_foreign_from_scheme(type, &result, place);
    if (type->kind >= SCM_FOREIGN_STRING && result != SCM_FALSE) keep(held, result);
    resume(call, answer);
}

static void release(Call *call)
{
    Call **place = &pending;
    while (*place != call) place = &(*place)->next;
    *place = call->next;
    call->next = spare;
    spare = call;
    scm_foreign_error_number = call->error_number;
}

Value scm_foreign_finish(Value address, Value held)
{
    Call *call = scm_foreign_address(address);
    release(call);
    return scm_foreign_to_scheme(call->function->target, call->result, scm_cdr(held));
}

void scm_foreign_abandon(Value address, Value held SCM_UNUSED)
{
    Call *call = scm_foreign_address(address);
    call->is_abandoned = true;
    if (call->callback) resume(call, (ScmForeignWord){0});
    release(call);
}
