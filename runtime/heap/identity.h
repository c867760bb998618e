/* Numbers that stay with objects as they move. identity.c says how they are kept. */
#ifndef SCM_HEAP_IDENTITY_H
#define SCM_HEAP_IDENTITY_H

#include "heap/collector.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uint32_t *young; /* for each of the nursery's first `capacity` words: an identity, or 0 */
    size_t capacity;
    uint32_t *given; /* the end of a log of the indexes in `young` that are in use */
    uint32_t latest;
} ScmIdentities;

extern ScmIdentities scm_identities;

#define scm_nursery_index(pointer) (((pointer) - (Value)scm_barrier.nursery) / sizeof(Value))

/* Never 0. */
SCM_INLINE uint32_t scm_next_identity(void)
{
    if (scm_unlikely(++scm_identities.latest == 0)) scm_identities.latest = 1;
    return scm_identities.latest;
}

size_t scm_identity_slowly(Value pointer);

/* It is for hashing: two objects may have the same one. */
SCM_INLINE size_t scm_identity(Value pointer)
{
    size_t index = scm_nursery_index(pointer);
    if (!scm_in_nursery(pointer) || scm_unlikely(index >= scm_identities.capacity))
        return scm_identity_slowly(pointer);
    uint32_t identity = scm_identities.young[index];
    if (identity == 0) {
        scm_identities.young[index] = identity = scm_next_identity();
        *scm_identities.given++ = (uint32_t)index;
    }
    return identity;
}

#pragma GCC visibility pop

#endif
