/* Reading the program's tables. */
#include "heap/tables.h"

#include <string.h>

uint32_t scm_site_row(uint32_t number)
{
    if (number < SCM_FIRST_PAGED_SITE) return number;
    const ScmPage *page = &scm_pages[(number - SCM_FIRST_PAGED_SITE) / SCM_PAGE_SITES];
    return scm_program.paged_sites[page->sites + number % SCM_PAGE_SITES];
}

size_t scm_shown_field_count(Value header)
{
    static const char mark[] = "private:";
    ScmRecordType type = scm_program.record_types[scm_record_type_index(header)];
    const char *name = scm_program.text + type.fields;
    size_t count = 0;
    for (; count < scm_record_field_count(header); count++, name += strlen(name) + 1)
        if (strncmp(name, mark, strlen(mark)) == 0) break;
    return count;
}
