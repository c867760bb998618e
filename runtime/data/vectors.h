/* Vectors and bytevectors.
 *
 * Compiled code has checked the types and indexes that the macros and inline functions get. The
 * other functions check their own counts and ranges. A store into an existing vector passes the
 * write barrier; a bytevector holds no values, and needs none.
 */
#ifndef SCM_DATA_VECTORS_H
#define SCM_DATA_VECTORS_H

#include "data/numeric_vectors.h"

#pragma GCC visibility push(hidden)

/* A vector's kind is below 32, so one shift turns its header into a fixnum. */
#define scm_vector_length(vector) (scm_untag(vector, SCM_TAG_VECTOR)[0] >> 5)
#define scm_is_vector_index(vector, index) ((Value)(index) < scm_vector_length(vector))
/* A fixnum is also the offset in bytes of the word that it counts. */
#define scm_vector_slot(vector, index) ((Value *)((char *)scm_vector_items(vector) + (index)))
#define scm_vector_ref(vector, index) (*scm_vector_slot(vector, index))
#define scm_vector_set(vector, index, value) scm_store(scm_vector_slot(vector, index), value)
#define scm_vector_set_immediate(vector, index, value) \
    ((void)(scm_vector_ref(vector, index) = (value)))

Value scm_make_vector(Value length, Value fill);
Value scm_list_to_vector(Value list);
Value scm_vector_to_list(Value vector, Value start, Value end);
Value scm_vector_copy(Value vector, Value start, Value end);
void scm_vector_copy_into(Value target, Value at, Value source, Value start, Value end);
void scm_vector_fill(Value vector, Value fill, Value start, Value end);
Value scm_vector_append(size_t count, const Value *vectors);
Value scm_concatenate_vectors(Value vectors);

/* The vector in which vector-map gathers its results. They are added in order, each slot once. A
 * slot that is already filled shows that a continuation was re-entered, and the work then goes on
 * in a copy of the slots before it, so that the vector returned earlier does not change. */
Value scm_make_results(Value length);
SCM_COLD Value scm_fork_results(Value results, Value index);

SCM_INLINE Value scm_add_result(Value results, Value index, Value result)
{
    if (scm_unlikely(scm_vector_ref(results, index) != SCM_ABSENT))
        results = scm_fork_results(results, index);
    scm_vector_set(results, index, result);
    return results;
}

#define scm_is_byte(value) (((value) & ~scm_fixnum(255)) == 0)

SCM_INLINE void scm_bytevector_set(Value bytevector, Value index, Value byte)
{
    scm_bytes(bytevector)[scm_fixnum_value(index)] = (uint8_t)scm_fixnum_value(byte);
}

Value scm_make_bytevector(Value length, Value fill);
Value scm_bytevector(size_t count, const Value *bytes);
Value scm_list_to_bytevector(Value list);
Value scm_bytevector_copy(Value bytevector, Value start, Value end);
void scm_bytevector_copy_into(Value target, Value at, Value source, Value start, Value end);
Value scm_bytevector_append(size_t count, const Value *bytevectors);
Value scm_concatenate_bytevectors(Value bytevectors);

#pragma GCC visibility pop

#endif
