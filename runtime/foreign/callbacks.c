/* Giving out function pointers.
 *
 * C does not say whether it keeps a function pointer, so a callback normally lasts for ever. That
 * would make a loop around qsort leak. So each parameter is watched: if C has called its procedures
 * only during the calls that passed them, then all but the latest few are used again.
 */
#include "foreign/callbacks.h"

#include "heap/fail.h"
#include "platform/thunks.h"

#include <stdlib.h>

enum { RECENT = 64 };

/* The callbacks of one parameter. */
typedef struct {
    ScmCallback *recent[RECENT];
    size_t oldest;
    bool is_called_at_once, is_called_later;
} History;

ScmCallback *scm_entered_callback;
uint64_t scm_starting_call;

static ScmCallback *new_callback(void)
{
    static struct Batch {
        ScmCallback callbacks[SCM_THUNKS];
        Value procedures[SCM_THUNKS];
    } *batch;
    static size_t left;
    if (left == 0) {
        batch = calloc(1, sizeof *batch);
        if (!batch) scm_fail_memory();
        char *code = scm_make_thunks(&scm_entered_callback, batch->callbacks, sizeof(ScmCallback));
        if (!code) {
            free(batch);
            scm_fail("the system refuses memory for the code of a callback");
        }
        for (size_t i = 0; i < SCM_THUNKS; i++) {
            batch->callbacks[i].code = code + i * SCM_THUNK_BYTES;
            batch->callbacks[i].procedure = &batch->procedures[i];
        }
        scm_add_roots(batch->procedures, SCM_THUNKS);
        left = SCM_THUNKS;
    }
    return &batch->callbacks[--left];
}

static ScmCallback *callback_for(History *history, Value procedure)
{
    for (size_t i = 0; i < RECENT; i++)
        if (history->recent[i] && *history->recent[i]->procedure == procedure)
            return history->recent[i];
    ScmCallback **place = &history->recent[history->oldest++ % RECENT];
    bool is_spent = *place && history->is_called_at_once && !history->is_called_later &&
                    !scm_foreign_call_is_pending((*place)->given_to);
    if (!is_spent) *place = new_callback();
    return *place;
}

void *scm_foreign_callback(ScmForeignType *type, Value procedure)
{
    if (!type->callbacks) type->callbacks = calloc(1, sizeof(History));
    if (!type->callbacks) scm_fail_memory();
    ScmCallback *callback = callback_for(type->callbacks, procedure);
    callback->trampoline = type->trampoline;
    callback->type = type;
    *callback->procedure = procedure;
    /* A call further out may still use it, and ends later than this one. */
    if (!scm_foreign_call_is_pending(callback->given_to)) callback->given_to = scm_starting_call;
    return callback->code;
}

void scm_note_callback(const ScmCallback *callback, uint64_t call)
{
    History *history = callback->type->callbacks;
    if (callback->given_to == call || scm_foreign_call_is_pending(callback->given_to))
        history->is_called_at_once = true;
    else
        history->is_called_later = true;
}
