/* The registers of compiled code: pinned under GCC on x86-64, and plain globals elsewhere. They are
 * never pinned under Clang, which would restore them when a function returns.
 *
 * - A file pins them by including this header, before any header that defines a function.
 * - Every pinned register is one that C functions preserve. So a file that does not pin them may be
 *   called freely, but must neither allocate in the heap nor raise an error.
 * - For the same reason they hold garbage in signal handlers and in callbacks from libc or GMP, so
 *   those may do neither.
 */
#ifndef SCM_PLATFORM_REGISTERS_H
#define SCM_PLATFORM_REGISTERS_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(SCM_PORTABLE)
#define SCM_PINNED 1
#define SCM_REGISTER(type, name, machine) register type name __asm__(machine)
#else
#define SCM_PINNED 0
#define SCM_REGISTER(type, name, machine) extern type name __attribute__((visibility("hidden")))
#endif

SCM_REGISTER(uintptr_t *, scm_hp, "r14"); /* the next free word of the nursery */
SCM_REGISTER(uintptr_t *, scm_sp, "rbx"); /* the last word of the top frame */
/* The latest call: its site, and in the low byte its argument count. */
SCM_REGISTER(uint32_t, scm_call, "r15");

/* The callee-save registers of Scheme. Only compiled code, the driver, and C that poses as a Scheme
 * procedure pin these. Other helpers use them as any C function would: a helper that returns
 * restores them, and nothing reads them after one that fails. */
#ifdef SCM_PIN_CALLEE_SAVES
SCM_REGISTER(uintptr_t, scm_cs0, "rbp");
SCM_REGISTER(uintptr_t, scm_cs1, "r12");
SCM_REGISTER(uintptr_t, scm_cs2, "r13");
#endif

#define SCM_CALL(site, count) ((uint32_t)(site) << 8 | (count))
#define scm_recount(count) (scm_call = (scm_call & ~255u) | (count))

#endif
