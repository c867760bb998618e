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

/* Tells a debugger that the C frames above are gone. */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define SCM_AS_OUTERMOST(code) \
    ".cfi_remember_state\n\t.cfi_undefined rip\n\t" code "\n\t.cfi_restore_state"
#else
#define SCM_AS_OUTERMOST(code) code
#endif

/* Drops every C frame below the aligned address `top`, and calls `function` there with two words.
 * Its result goes to `then`, which must not return. This is several times faster than longjmp, and
 * leaves the pinned registers alone. The processor predicts each use of it apart. */
#define scm_call_on_c_stack(top, function, first, second, then)                         \
    do {                                                                                \
        scm_tell_sanitizer_of_jump();                                                   \
        __asm__ volatile(SCM_AS_OUTERMOST("mov %0, %%rsp\n\tcall *%1\n\t"               \
                                          "mov %%rax, %%rdi\n\tcall %P2")               \
                         :                                                              \
                         : "r"(top), "r"(function), "X"(then), "D"(first), "S"(second)  \
                         : "memory");                                                   \
        __builtin_unreachable();                                                        \
    } while (0)

#else

#define scm_c_stack_pointer ((uintptr_t)__builtin_frame_address(0))

#endif

#pragma GCC visibility pop

#endif
