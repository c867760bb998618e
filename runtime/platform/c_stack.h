/* The C stack, which must grow downwards: reading its pointer, and cutting it back. */
#ifndef SCM_PLATFORM_C_STACK_H
#define SCM_PLATFORM_C_STACK_H

#include "platform/compiler.h"
#include "platform/registers.h"

#pragma GCC visibility push(hidden)

#if SCM_PINNED

register uintptr_t scm_c_stack_pointer __asm__("rsp");

#define SCM_C_STACK_ALIGNMENT ((uintptr_t)16)

#ifdef __SANITIZE_ADDRESS__
#define scm_tell_sanitizer_of_jump() __builtin___asan_handle_no_return()
#else
#define scm_tell_sanitizer_of_jump() ((void)0)
#endif

/* Drops every C frame below the aligned address `top`, and calls `function` there with two words.
 * The function must not return. This is several times faster than longjmp, and leaves the pinned
 * registers alone. */
#define scm_jump_on_c_stack(top, function, first, second)                   \
    do {                                                                    \
        scm_tell_sanitizer_of_jump();                                       \
        __asm__ volatile("mov %0, %%rsp\n\tpush $0\n\tjmp %P1"              \
                         :                                                  \
                         : "r"(top), "X"(function), "D"(first), "S"(second) \
                         : "memory");                                       \
        __builtin_unreachable();                                            \
    } while (0)

#else

#define scm_c_stack_pointer ((uintptr_t)__builtin_frame_address(0))

#endif

#pragma GCC visibility pop

#endif
