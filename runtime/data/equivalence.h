/* eq?, eqv? and equal?. */
#ifndef SCM_DATA_EQUIVALENCE_H
#define SCM_DATA_EQUIVALENCE_H

#include "data/hashing.h"
#include "numbers/numbers.h"

#pragma GCC visibility push(hidden)

#define scm_is_eq(left, right) ((left) == (right))

/* Only NaNs and numbers on the heap are eqv? without being eq?, and their tags share a bit. These
 * are false if a value is the same only as itself. They also take the `&` of two values. */
#define scm_may_have_eqv_twin(value) (((value) & SCM_TAG_FLONUM) != 0)
#define scm_may_have_equal_twin(value) (((value) & (SCM_TAG_FLONUM | SCM_TAG_PAIR)) != 0)

SCM_INLINE bool scm_is_eqv(Value left, Value right)
{
    if (left == right) return true;
    return scm_unlikely(scm_may_have_eqv_twin(left & right)) && scm_numbers_eqv(left, right);
}

/* Takes two values that are not eq?. */
bool scm_objects_equal(Value left, Value right);

SCM_INLINE bool scm_is_equal(Value left, Value right)
{
    if (left == right) return true;
    return scm_may_have_equal_twin(left & right) && scm_objects_equal(left, right);
}

bool scm_booleans_equal(Value left, Value right);

#pragma GCC visibility pop

#endif
