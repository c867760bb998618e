/* Reading the program's tables. */
#include "heap/tables.h"

uint32_t scm_site_row(uint32_t number)
{
    if (number < SCM_FIRST_PAGED_SITE) return number;
    const ScmPage *page = &scm_pages[(number - SCM_FIRST_PAGED_SITE) / SCM_PAGE_SITES];
    return scm_program.paged_sites[page->sites + number % SCM_PAGE_SITES];
}
