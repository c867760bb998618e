/* Vectors that hold raw doubles. To a program they are plain vectors.
 *
 * The compiler makes one only if it sees every operation that can reach it, and gives each of them
 * its version from this file. Besides those, only the collector and the printer meet one, and what
 * tests the tag or reads the length. */
#ifndef SCM_DATA_FLONUM_VECTORS_H
#define SCM_DATA_FLONUM_VECTORS_H

#include "data/vectors.h"
#include "numbers/numbers.h"

#pragma GCC visibility push(hidden)

#define scm_raw_vector_address(vector) ((Value)scm_vector_items(vector))
#define scm_vector_ref_raw(vector, index) \
    scm_flonum(scm_bits_to_double(scm_vector_ref(vector, index)))
#define scm_vector_set_raw(vector, index, flonum) \
    scm_vector_set_immediate(vector, index, scm_flonum_bits(flonum))

Value scm_make_vector_raw(Value length, Value fill);
Value scm_list_to_vector_raw(Value list);
Value scm_vector_to_list_raw(Value vector, Value start, Value end);
Value scm_vector_copy_raw(Value vector, Value start, Value end);
void scm_vector_copy_into_raw(Value target, Value at, Value source, Value start, Value end);
void scm_vector_fill_raw(Value vector, Value fill, Value start, Value end);

/* A NaN that marks the slots which vector-map has yet to fill. */
#define SCM_UNFILLED (~(Value)0)

Value scm_make_results_raw(Value length);
SCM_COLD Value scm_fork_results_raw(Value results, Value index);

SCM_INLINE Value scm_add_result_raw_double(Value results, Value index, double result)
{
    if (scm_unlikely(scm_vector_ref(results, index) != SCM_UNFILLED))
        results = scm_fork_results_raw(results, index);
    scm_vector_ref(results, index) = scm_double_to_bits(scm_with_plain_nan(result));
    return results;
}
#define scm_add_result_raw(results, index, result) \
    scm_add_result_raw_double(results, index, scm_flonum_value(result))

#pragma GCC visibility pop

#endif
