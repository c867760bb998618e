/* The state of the machine that is kept in memory. This header pins no register.
 *
 * A poll is a test in compiled code of whether the runtime needs a turn: to collect, to empty a
 * full C stack or to take an interrupt. It compares a pointer with one of the two limits below, so
 * moving a limit forces the next poll to fire.
 */
#ifndef SCM_HEAP_STATE_H
#define SCM_HEAP_STATE_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

#define SCM_CALLEE_SAVES 3

/* Why memory is short. */
typedef enum {
    SCM_HEAP_FULL,   /* "out of memory" is about to be raised */
    SCM_SYSTEM_FULL, /* the collector was refused memory, and asks again if some is released */
    SCM_HEAP_LOST,   /* the collector cannot go on, and the process is about to end */
} ScmShortage;

typedef struct {
    /* Compiled code polls when the heap pointer is above this. */
    Value *volatile heap_limit;
    /* A procedure that makes calls leaves its fast path when the C stack is below this. */
    uintptr_t c_stack_limit;
    uintptr_t c_stack_floor; /* its value when no poll or resumption is pending */
    uintptr_t driver_stack;  /* the C stack when it is empty */
    uint32_t resume_point;   /* where the procedure about to be entered should continue, or 0 */

    /* Arguments that fit in no register, and a count that does not fit in scm_call. No poll comes
     * between writing and reading them, so they are not roots. */
    Value *arguments;
    size_t argument_count;

    /* The registers, while the collector or the host runs. */
    Value *heap_pointer;
    Value *stack_pointer;                 /* the last word of the top frame */
    Value callee_saves[SCM_CALLEE_SAVES]; /* roots */

    Value *stack_bottom; /* holds SCM_BOTTOM_FRAME */
    Value *stack_limit;  /* how far frames without C frames may go before the runtime is asked */
    Value *stack_touched; /* NULL, or how far a deep recursion may have gone */
    Value older_frames;  /* root: the frames that were moved to the heap, or #f */
    Value fault_handler; /* root: a procedure, or #f */
    Value result;        /* root: the value on its way to a return point */

    /* The user's latest call into the library, for a fault whose frames are all the library's. */
    uint32_t library_call_site;
    /* Called at a poll once `interrupted` is set; returns a condition to raise, or #f. */
    Value (*on_interrupt)(void);
    volatile int interrupted;

    /* Set in a program whose C may call back: vectors that can be lent to C must then never move. */
    bool pins_buffers;

    /* A host's hooks, or NULL. The first may leave Scheme, except for SCM_SYSTEM_FULL; it returns
     * true if it has released memory. The second updates the host's weak references. */
    bool (*on_shortage)(ScmShortage shortage);
    void (*after_tracing)(bool major);
} ScmState;

extern ScmState scm;

/* Makes the next heap test fire, and the next test of the C stack too. */
SCM_INLINE void scm_request_poll(void)
{
    scm.heap_limit = NULL;
    scm.c_stack_limit = UINTPTR_MAX;
}

#pragma GCC visibility pop

#endif
