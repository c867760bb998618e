/* SRFI 4's vectors. The elements follow the fields below, or lie in memory that a host has lent.
 *
 * To a program, u8vectors and bytevectors are the same. A lent one has the layout of this file, and
 * any other is an SCM_BYTEVECTOR. So code that takes a bytevector from the program uses
 * scm_is_u8vector, scm_byte_count and scm_bytes. */
#ifndef SCM_DATA_NUMERIC_VECTORS_H
#define SCM_DATA_NUMERIC_VECTORS_H

#include "numbers/numbers.h"

#pragma GCC visibility push(hidden)

/* "u8", "s8" and so on. */
extern const char scm_element_names[SCM_ELEMENT_TYPES][4];

typedef struct {
    uint32_t element;      /* an ScmElement */
    uint32_t is_read_only; /* only a lent vector can be */
    size_t count;
    void *external; /* or NULL. The host keeps it valid for as long as the vector lives. */
} ScmNumericVector;

#define scm_is_numeric_vector(value) scm_is_kind(value, SCM_NUMERIC_VECTOR)
#define scm_numeric(vector) ((ScmNumericVector *)scm_fields(vector))

Value scm_make_numeric_vector(ScmElement element, Value length, Value fill);
Value scm_list_to_numeric_vector(ScmElement element, Value list);
Value scm_numeric_vector_to_list(ScmElement element, Value vector);
/* Also takes a bytevector for either. */
bool scm_numeric_vectors_equal(Value left, Value right);

/* The bits of `number` as an element, in the low bytes. Fails if it is not one. */
uint64_t scm_element_bits(ScmElement element, Value number);

/* A word that two elements of an f32vector or an f64vector share just if they are eqv?. */
SCM_INLINE uint64_t scm_float_identity(ScmElement element, const void *data, size_t index)
{
    double x = element == SCM_F32 ? ((const float *)data)[index] : ((const double *)data)[index];
    return scm_double_to_bits(scm_with_plain_nan(x));
}

/* In what follows `element` is mostly a constant, and all but one branch disappears. */

/* The compiled code of an executable is spared the tests for lent vectors. */
#ifdef SCM_WITHOUT_HOST
#define SCM_MAY_BE_LENT false
#else
#define SCM_MAY_BE_LENT true
#endif

#define scm_holds_bytes(element, vector) \
    ((element) == SCM_U8 && (!SCM_MAY_BE_LENT || scm_likely(scm_is_bytevector(vector))))

SCM_INLINE bool scm_is_vector_of(ScmElement element, Value value)
{
    if (element == SCM_U8 && scm_is_bytevector(value)) return true;
    return (element != SCM_U8 || SCM_MAY_BE_LENT) && scm_is_numeric_vector(value) &&
           scm_numeric(value)->element == element;
}

/* Takes a numeric vector or a bytevector. */
SCM_INLINE bool scm_is_writable(Value vector)
{
    return !scm_is_numeric_vector(vector) || !scm_numeric(vector)->is_read_only;
}

SCM_INLINE size_t scm_element_count(ScmElement element, Value vector)
{
    return scm_holds_bytes(element, vector) ? scm_length(vector) : scm_numeric(vector)->count;
}

SCM_INLINE void *scm_elements(ScmElement element, Value vector)
{
    if (scm_holds_bytes(element, vector)) return scm_bytevector_bytes(vector);
    ScmNumericVector *fields = scm_numeric(vector);
    return fields->external ? fields->external : fields + 1;
}

#define scm_byte_count(bytevector) scm_element_count(SCM_U8, bytevector)
#define scm_bytes(bytevector) ((uint8_t *)scm_elements(SCM_U8, bytevector))

/* Allocates if the element needs a bignum or a boxed flonum. */
SCM_INLINE Value scm_element_ref(ScmElement element, Value vector, size_t index)
{
    const void *data = scm_elements(element, vector);
    switch (element) {
    case SCM_U8: return scm_fixnum(((const uint8_t *)data)[index]);
    case SCM_S8: return scm_fixnum(((const int8_t *)data)[index]);
    case SCM_U16: return scm_fixnum(((const uint16_t *)data)[index]);
    case SCM_S16: return scm_fixnum(((const int16_t *)data)[index]);
    case SCM_U32: return scm_fixnum(((const uint32_t *)data)[index]);
    case SCM_S32: return scm_fixnum(((const int32_t *)data)[index]);
    case SCM_U64: return scm_from_uint64(((const uint64_t *)data)[index]);
    case SCM_S64: return scm_from_int64(((const int64_t *)data)[index]);
    case SCM_F32: return scm_flonum(((const float *)data)[index]);
    default: return scm_flonum(((const double *)data)[index]);
    }
}

SCM_INLINE size_t scm_element_bytes(ScmElement element)
{
    return element < SCM_F32 ? 1 << element / 2 : element == SCM_F32 ? 4 : 8;
}

/* For an integer element type. In ScmElement, unsigned and signed types alternate. */
SCM_INLINE bool scm_fixnum_fits(ScmElement element, Value number)
{
    intptr_t integer = scm_fixnum_value(number);
    bool is_signed = element % 2;
    if (element >= SCM_U64) return is_signed || integer >= 0;
    intptr_t range = (intptr_t)1 << 8 * scm_element_bytes(element);
    return (uintptr_t)(integer + (is_signed ? range / 2 : 0)) < (uintptr_t)range;
}

SCM_INLINE void scm_store_bits(ScmElement element, void *data, size_t index, uint64_t bits)
{
    switch (scm_element_bytes(element)) {
    case 1: ((uint8_t *)data)[index] = (uint8_t)bits; break;
    case 2: ((uint16_t *)data)[index] = (uint16_t)bits; break;
    case 4: ((uint32_t *)data)[index] = (uint32_t)bits; break;
    default: ((uint64_t *)data)[index] = bits;
    }
}

SCM_INLINE void scm_element_set(ScmElement element, Value vector, size_t index, Value number)
{
    void *data = scm_elements(element, vector);
    if (element == SCM_F64 && scm_likely(scm_is_immediate_flonum(number)))
        ((double *)data)[index] = scm_immediate_flonum_value(number);
    else if (element == SCM_F32 && scm_likely(scm_is_immediate_flonum(number)))
        ((float *)data)[index] = (float)scm_immediate_flonum_value(number);
    else if (element < SCM_F32 &&
             scm_likely(scm_is_fixnum(number) && scm_fixnum_fits(element, number)))
        scm_store_bits(element, data, index, scm_fixnum_value(number));
    else
        scm_store_bits(element, data, index, scm_element_bits(element, number));
}

/* Defines the C functions of the primitives on one type of vector. */
#define SCM_NUMERIC_ROWS(name, element) \
    SCM_INLINE bool scm_is_##name(Value value) { return scm_is_vector_of(element, value); } \
    SCM_INLINE bool scm_is_##name##_index(Value vector, Value index) \
    { return (size_t)scm_fixnum_value(index) < scm_element_count(element, vector); } \
    SCM_INLINE Value scm_##name##_length(Value vector) \
    { return scm_fixnum(scm_element_count(element, vector)); } \
    SCM_INLINE Value scm_##name##_ref(Value vector, Value index) \
    { return scm_element_ref(element, vector, scm_fixnum_value(index)); } \
    SCM_INLINE void scm_##name##_set(Value vector, Value index, Value number) \
    { scm_element_set(element, vector, scm_fixnum_value(index), number); } \
    SCM_INLINE Value scm_make_##name(Value length, Value fill) \
    { return scm_make_numeric_vector(element, length, fill); } \
    SCM_INLINE Value scm_list_to_##name(Value list) \
    { return scm_list_to_numeric_vector(element, list); } \
    SCM_INLINE Value scm_##name##_to_list(Value vector) \
    { return scm_numeric_vector_to_list(element, vector); }

SCM_NUMERIC_ROWS(u8vector, SCM_U8)
SCM_NUMERIC_ROWS(s8vector, SCM_S8)
SCM_NUMERIC_ROWS(u16vector, SCM_U16)
SCM_NUMERIC_ROWS(s16vector, SCM_S16)
SCM_NUMERIC_ROWS(u32vector, SCM_U32)
SCM_NUMERIC_ROWS(s32vector, SCM_S32)
SCM_NUMERIC_ROWS(u64vector, SCM_U64)
SCM_NUMERIC_ROWS(s64vector, SCM_S64)
SCM_NUMERIC_ROWS(f32vector, SCM_F32)
SCM_NUMERIC_ROWS(f64vector, SCM_F64)

#pragma GCC visibility pop

#endif
