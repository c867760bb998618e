/* The collector's settings, from the environment and from the limits of the process. */
#include "heap/collection.h"

#include "platform/resources.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DEFAULT_LIMIT (2048 * MIB)
#define LEAST_LIMIT MIB
/* Beyond any address space, yet far from overflowing. */
#define MOST_LIMIT ((size_t)1 << 56)

SCM_COLD bool scm_read_switch(const char *name)
{
    const char *setting = getenv(name);
    return setting && *setting && strcmp(setting, "0") != 0;
}

/* A major collection needs room for the heap, with its garbage, and for a copy of what lives. */
static size_t default_limit(void)
{
    return larger(smaller(scm_available_memory() / 10 * 3, MOST_DEFAULT_LIMIT), LEAST_LIMIT);
}

/* The bytes that a size such as 512M stands for. Zero if it is not digits and an optional unit. */
static size_t parse_size(const char *text)
{
    static const char units[] = "KMGT";
    if (!isdigit((unsigned char)*text)) return 0;
    char *rest;
    size_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (*rest && (!unit || rest[1])) return 0;
    int shift = unit ? 10 * (unit - units + 1) : 0;
    return smaller(number, MOST_LIMIT >> shift) << shift;
}

SCM_COLD size_t scm_read_heap_limit(void)
{
    const char *name = "SCHEMEOPT_HEAP_LIMIT", *setting = getenv(name);
    if (!setting || !*setting) return default_limit();
    size_t limit = parse_size(setting);
    if (limit >= LEAST_LIMIT) return limit;
    fprintf(stderr, "%s: expected a size of at least 1M, such as 512M or 8G: %s\n", name, setting);
    scm_exit(2);
}
