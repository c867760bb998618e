/* What the generated C of a profiled build tells the sampler. schemeopt/emit/probes.py places it.
 *
 * In generated code, the address of an instruction gives its site, and scm_sp the pending calls. In
 * a helper, in libc or in GMP neither is known, so the code leaves a *mark* before it goes there.
 */
#ifndef SCM_HOST_PROFILE_PROBES_H
#define SCM_HOST_PROFILE_PROBES_H

#include "heap/heap.h"

#include "platform/sections.h"

#pragma GCC visibility push(hidden)

typedef struct {
    volatile uint32_t site;
    const Value *volatile stack_pointer;
    const Value *heap_pointer;
} ScmMark;

extern ScmMark scm_mark;

/* The bytes allocated at each site. It fills whole pages. */
extern uint64_t scm_bytes_by_site[];
extern const size_t scm_bytes_by_site_size;

#define SCM_DEFINE_PROBES(sites)                                                            \
    _Alignas(SCM_MOST_PAGE_BYTES) uint64_t                                                  \
        scm_bytes_by_site[((sites) + SCM_MOST_PAGE_BYTES / 8) & -(SCM_MOST_PAGE_BYTES / 8)]; \
    const size_t scm_bytes_by_site_size = sizeof scm_bytes_by_site

#define scm_leave_mark(index) (scm_mark.site = (index), scm_mark.stack_pointer = scm_sp)

/* Around a helper that may allocate. It never collects, so the heap pointer only rises. */
#define scm_start_counting() (scm_mark.heap_pointer = scm_hp)
#define scm_stop_counting(index) \
    (scm_bytes_by_site[index] += (uintptr_t)scm_hp - (uintptr_t)scm_mark.heap_pointer)

#pragma GCC visibility pop

#endif
