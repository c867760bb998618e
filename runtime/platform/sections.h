/* Where the linker puts things. */
#ifndef SCM_PLATFORM_SECTIONS_H
#define SCM_PLATFORM_SECTIONS_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>

/* No page is larger. */
#define SCM_MOST_PAGE_BYTES 65536

/* The functions marked so lie together, between the two addresses. */
#define SCM_GATHERED __attribute__((section("scm_gathered")))
extern const char __start_scm_gathered[], __stop_scm_gathered[];

SCM_INLINE bool scm_is_gathered(uintptr_t address)
{
    return address >= (uintptr_t)__start_scm_gathered && address < (uintptr_t)__stop_scm_gathered;
}

#endif
