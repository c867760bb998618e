/* Running C code on a stack other than its thread's. */
#ifndef SCM_PLATFORM_SIDE_STACK_H
#define SCM_PLATFORM_SIDE_STACK_H

#include "platform/compiler.h"

#include <stdint.h>
#include <ucontext.h>

/* More than scm_call_on_stack takes of its caller's stack. */
#define SCM_STACK_SWITCH_BYTES (2 * sizeof(ucontext_t) + 1024)

/* Calls `function` with the addresses from `lowest` up to `top` as its stack. */
static SCM_COLD void scm_call_on_stack(void (*function)(void), uintptr_t lowest, uintptr_t top)
{
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = (void *)lowest, .ss_size = top - lowest};
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    swapcontext(&caller, &callee);
}

#endif
