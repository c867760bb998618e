/* The machine's registers: pinned under GCC on x86-64, and plain globals elsewhere.
 *
 * Pinned registers hold garbage in signal handlers and in callbacks from libc or GMP, so those
 * may neither allocate nor fail. Include this header before any that defines a function.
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

/* Helpers may borrow these as C's own callee-saves, since nothing reads them after a failure. */
#ifdef SCM_PIN_CALLEE_SAVES
SCM_REGISTER(uintptr_t, scm_cs0, "rbp");
SCM_REGISTER(uintptr_t, scm_cs1, "r12");
SCM_REGISTER(uintptr_t, scm_cs2, "r13");
#endif

#define SCM_CALL(site, count) ((uint32_t)(site) << 8 | (count))
#define scm_current_site() (scm_call >> 8)

#endif
