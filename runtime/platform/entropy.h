/* The system's source of random bytes. */
#ifndef SCM_PLATFORM_ENTROPY_H
#define SCM_PLATFORM_ENTROPY_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/random.h>

/* Fills at most 256 bytes. False if the system has no such source. */
SCM_INLINE bool scm_read_entropy(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }

#endif
