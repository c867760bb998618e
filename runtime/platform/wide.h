/* Arithmetic on two doubles at once, for element-wise loops. Each lane is rounded as a lone double
 * is. Wider vectors would need a stack alignment that takes the frame pointer's pinned register.
 *
 * An element is given by an address and an offset in bytes, which a fixnum index is. */
#ifndef SCM_PLATFORM_WIDE_H
#define SCM_PLATFORM_WIDE_H

#include <stdint.h>

/* A C compiler without vector types may be given its own version of this part. */
#ifndef SCM_LANES_ARE_DEFINED
typedef double ScmLanes __attribute__((vector_size(16), aligned(8)));
typedef int64_t ScmLaneBits __attribute__((vector_size(16), aligned(8)));
#define scm_lanes_spread(x) ((ScmLanes){x, x})
#define scm_lanes_apply(a, operator, b) ((a) operator (b))
#define scm_lanes_negate(x) (-(x))
#define scm_lanes_abs(x) ((ScmLanes)((ScmLaneBits)(x) & INT64_MAX))
#endif

#define scm_lanes_load(address, offset) (*(ScmLanes *)((address) + (offset)))
#define scm_lanes_store(address, offset, x) ((void)(scm_lanes_load(address, offset) = (x)))

#define scm_lanes_same(x) (x)
#define scm_lanes_add(a, b) scm_lanes_apply(a, +, b)
#define scm_lanes_subtract(a, b) scm_lanes_apply(a, -, b)
#define scm_lanes_multiply(a, b) scm_lanes_apply(a, *, b)
#define scm_lanes_divide(a, b) scm_lanes_apply(a, /, b)
#define scm_lanes_square(x) scm_lanes_multiply(x, x)
#define scm_lanes_reciprocal(x) scm_lanes_divide(scm_lanes_spread(1.0), x)

/* Unsigned, so it is huge if the other element comes before the stored one. */
#define scm_lanes_distance(stored, i, other, j) (((other) + (j)) - ((stored) + (i)))
#define scm_lanes_are_apart(stored, i, other, j) \
    (scm_lanes_distance(stored, i, other, j) != sizeof(double) && \
     scm_lanes_distance(stored, i, other, j) != -sizeof(double))
#define scm_lanes_pass_by(stored, i, other, j, span) \
    (scm_lanes_distance(stored, i, other, j) > (span))

#endif
