/* eq?, eqv? and equal?. */
#ifndef SCM_DATA_EQUIVALENCE_H
#define SCM_DATA_EQUIVALENCE_H

#include "data/hashing.h"
#include "numbers/numbers.h"

#pragma GCC visibility push(hidden)

#define scm_is_eq(left, right) ((left) == (right))

/* Only numbers on the heap are eqv? without being eq?, and the tag of objects is all ones. */
SCM_INLINE bool scm_is_eqv(Value left, Value right)
{
    if (left == right) return true;
    return scm_unlikely(scm_is_object(left & right)) && scm_numbers_eqv(left, right);
}

/* Takes two different pointers. */
bool scm_objects_equal(Value left, Value right);

SCM_INLINE bool scm_is_equal(Value left, Value right)
{
    return left == right || (scm_is_pointer(left & right) && scm_objects_equal(left, right));
}

bool scm_booleans_equal(Value left, Value right);

#pragma GCC visibility pop

#endif
