#include "platform/pages.h"

/* Maps one huge page too many, and gives back what lies outside the aligned part. */
void *scm_map_pages(size_t bytes, bool huge)
{
    char *mapped = mmap(NULL, bytes + SCM_HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t after = (uintptr_t)mapped % SCM_HUGE_PAGE_BYTES;
    size_t before = SCM_HUGE_PAGE_BYTES - after;
    char *aligned = mapped + before;
    munmap(mapped, before);
    if (after) munmap(aligned + bytes, after);
#ifdef MADV_HUGEPAGE
    madvise(aligned, bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)huge;
#endif
    return aligned;
}
