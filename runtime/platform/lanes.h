/* Comparing many 32-bit words at once, with the processor's vector instructions. */
#ifndef SCM_PLATFORM_LANES_H
#define SCM_PLATFORM_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SCM_LANES 16

/* Is there an i below SCM_LANES with both left[i] == a and right[i] == b? */
static inline bool scm_any_lane_has(const uint32_t *left, uint32_t a, const uint32_t *right,
                                    uint32_t b)
{
    typedef uint32_t Four __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    Halves hits = {0, 0};
#pragma GCC unroll 4
    for (int i = 0; i < SCM_LANES; i += 4) {
        Four lefts, rights;
        memcpy(&lefts, left + i, sizeof lefts);
        memcpy(&rights, right + i, sizeof rights);
        hits |= (Halves)((lefts == a) & (rights == b));
    }
    return hits[0] | hits[1];
}

#endif
