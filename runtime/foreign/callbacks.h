/* Scheme procedures as C function pointers, and the calls of C during which they run. */
#ifndef SCM_FOREIGN_CALLBACKS_H
#define SCM_FOREIGN_CALLBACKS_H

#include "foreign/values.h"

#pragma GCC visibility push(hidden)

/* One function pointer. Its code notes the callback's address, and jumps to `trampoline`. */
typedef struct {
    void (*trampoline)(void);
    void *code;
    ScmForeignType *type;
    Value *procedure; /* a root */
    /* The number of the call that was last given it. */
    uint64_t given_to;
} ScmCallback;

/* The callback that C has just entered. */
extern ScmCallback *scm_entered_callback;
/* The number of the call whose arguments are being converted, or 0. */
extern uint64_t scm_starting_call;

/* A pointer to a C function of this type, which calls `procedure`. */
void *scm_foreign_callback(ScmForeignType *type, Value procedure);
/* Learns whether C keeps such callbacks, from one that runs during the call of this number. */
void scm_note_callback(const ScmCallback *callback, uint64_t call);

/* In calls.c. */
bool scm_foreign_call_is_pending(uint64_t call);
ScmForeignWord scm_foreign_call_back(ScmForeignWord *arguments);

#pragma GCC visibility pop

#endif
