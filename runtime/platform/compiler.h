/* What the runtime asks of the C compiler.
 *
 * The runtime is written in the GNU C that both GCC and Clang accept. Its attributes are named
 * here. Other folders use that dialect's built-in functions, __int128, ranges in initializers, and
 * the pragmas for visibility and unrolling.
 */
#ifndef SCM_PLATFORM_COMPILER_H
#define SCM_PLATFORM_COMPILER_H

#define SCM_INLINE static inline __attribute__((always_inline, unused))
#define SCM_NOINLINE __attribute__((noinline))
/* Seldom called: compiled for size, and kept out of the way of its callers' usual paths. */
#define SCM_COLD __attribute__((cold, noinline))
#define SCM_NORETURN __attribute__((noreturn))
#define SCM_UNUSED __attribute__((unused))
/* Without effects. A pure function may read memory; a const one depends on its arguments alone. */
#define SCM_PURE __attribute__((pure))
#define SCM_CONST __attribute__((const))
/* Follows a function's declaration, and gives the name under which the linker knows it. */
#define SCM_LINKED_AS(name) __asm__(name)
/* Gives other files a name for a word of an array that this file defines. */
#define SCM_ALIAS(name, array, index) \
    __asm__(".globl " #name "\n.hidden " #name "\n.set " #name ", " #array " + 8 * " #index)

/* A signal handler sees the stores before this point no later than those after it. */
#define scm_signal_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)

#define scm_likely(test) __builtin_expect(!!(test), 1)
/* For a guard. At scm_likely's nine in ten, a loop with several guards would seem to end at once,
 * and its variables would get no registers. */
#define scm_nearly_always(test) __builtin_expect_with_probability(!!(test), 1, 0.999)
#define scm_unlikely(test) __builtin_expect(!!(test), 0)

#endif
