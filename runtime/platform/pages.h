/* Memory that comes straight from the system, filled with zeros. */
#ifndef SCM_PLATFORM_PAGES_H
#define SCM_PLATFORM_PAGES_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#pragma GCC visibility push(hidden)

/* No address of the process needs more bits than this. */
#define SCM_ADDRESS_BITS 48
#define SCM_HUGE_PAGE_SHIFT 21
#define SCM_HUGE_PAGE_BYTES ((size_t)1 << SCM_HUGE_PAGE_SHIFT)

/* Memory that is aligned to a huge page; `huge` asks for huge pages too. NULL if there is none. */
void *scm_map_pages(size_t bytes, bool huge);

/* Address space that costs memory only where it is touched. NULL if there is none. */
SCM_INLINE void *scm_reserve_pages(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* Makes any use of these pages a fault. */
SCM_INLINE void scm_forbid_pages(void *pages, size_t bytes) { mprotect(pages, bytes, PROT_NONE); }

/* Gives back what either of those gave. Does nothing for NULL. */
SCM_INLINE void scm_unmap_pages(void *pages, size_t bytes)
{
    if (pages) munmap(pages, bytes);
}

/* Advises the system about the whole huge pages that fit in this range. */
SCM_INLINE void scm_advise_pages(void *first, void *end, int advice)
{
    uintptr_t low = ((uintptr_t)first + SCM_HUGE_PAGE_BYTES - 1) & -SCM_HUGE_PAGE_BYTES;
    uintptr_t high = (uintptr_t)end & -SCM_HUGE_PAGE_BYTES;
    if (low < high) madvise((void *)low, high - low, advice);
}

#ifdef MADV_HUGEPAGE
#define scm_prefer_huge_pages(first, end) scm_advise_pages(first, end, MADV_HUGEPAGE)
#else
#define scm_prefer_huge_pages(first, end) scm_advise_pages(first, end, MADV_NORMAL)
#endif

/* Gives back the memory of a range, but not its addresses. What it held is lost. */
#define scm_discard_pages(first, end) scm_advise_pages(first, end, MADV_DONTNEED)

#pragma GCC visibility pop

#endif
