/* What the system allows this process, and what the process has used. */
#ifndef SCM_PLATFORM_RESOURCES_H
#define SCM_PLATFORM_RESOURCES_H

#include "platform/compiler.h"

#include <stddef.h>
#include <sys/resource.h>

#pragma GCC visibility push(hidden)

/* What is left of the process's limits on address space; SIZE_MAX if it has none. */
size_t scm_address_space_left(void);

/* How many bytes the process may hope to use: the least of physical memory, its control group's
 * limit, and the address space that is left. */
size_t scm_available_memory(void);

/* The most memory that the process has had resident, in bytes. */
SCM_INLINE size_t scm_peak_resident_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

/* How many files the process may have open at once; SIZE_MAX if the system does not say. */
size_t scm_descriptor_limit(void);

#pragma GCC visibility pop

#endif
