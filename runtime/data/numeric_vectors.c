/* Making, converting and comparing SRFI 4's vectors. */
#include "data/numeric_vectors.h"

#include "data/lists.h"
#include "data/range.h"

#include <string.h>

const char scm_element_names[SCM_ELEMENT_TYPES][4] = {
    "u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f32", "f64",
};

static const char *const descriptions[SCM_ELEMENT_TYPES] = {
    "a byte",
    "a signed 8-bit integer",
    "an unsigned 16-bit integer",
    "a signed 16-bit integer",
    "an unsigned 32-bit integer",
    "a signed 32-bit integer",
    "an unsigned 64-bit integer",
    "a signed 64-bit integer",
    "a real number",
    "a real number",
};

static uint32_t single_bits(float real)
{
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

uint64_t scm_element_bits(ScmElement element, Value number)
{
    uint64_t natural;
    int64_t integer;
    if (element == SCM_F64 && scm_is_real(number)) return scm_double_to_bits(scm_to_double(number));
    if (element == SCM_F32 && scm_is_real(number)) return single_bits(scm_to_double(number));
    if (element == SCM_U64 && scm_to_uint64(number, &natural)) return natural;
    if (element == SCM_S64 && scm_to_int64(number, &integer)) return integer;
    if (element < SCM_U64 && scm_is_fixnum(number) && scm_fixnum_fits(element, number))
        return scm_fixnum_value(number);
    scm_fail_type(descriptions[element], number);
}

static Value make_unfilled(ScmElement element, size_t count)
{
    if (element == SCM_U8) return scm_make_raw(SCM_BYTEVECTOR, count);
    size_t bytes = sizeof(ScmNumericVector) + count * scm_element_bytes(element);
    Value vector = scm_make_raw(SCM_NUMERIC_VECTOR, bytes);
    *scm_numeric(vector) = (ScmNumericVector){.element = element, .count = count};
    return vector;
}

Value scm_make_numeric_vector(ScmElement element, Value length, Value fill)
{
    size_t count = scm_count_argument(length);
    uint64_t bits = fill == SCM_ABSENT ? 0 : scm_element_bits(element, fill);
    Value vector = make_unfilled(element, count);
    void *data = scm_elements(element, vector);
    if (bits == 0 || scm_element_bytes(element) == 1)
        memset(data, (uint8_t)bits, count * scm_element_bytes(element));
    else
        for (size_t i = 0; i < count; i++) scm_store_bits(element, data, i, bits);
    return vector;
}

Value scm_list_to_numeric_vector(ScmElement element, Value list)
{
    size_t count = scm_fixnum_value(scm_list_length(list));
    Value vector = make_unfilled(element, count);
    for (size_t i = 0; i < count; i++, list = scm_cdr(list))
        scm_element_set(element, vector, i, scm_car(list));
    return vector;
}

Value scm_numeric_vector_to_list(ScmElement element, Value vector)
{
    Value list = SCM_NULL;
    for (size_t i = scm_element_count(element, vector); i > 0; i--)
        list = scm_make_pair(scm_element_ref(element, vector, i - 1), list);
    return list;
}

bool scm_numeric_vectors_equal(Value left, Value right)
{
    ScmElement element = scm_is_numeric_vector(left) ? scm_numeric(left)->element : SCM_U8;
    if (!scm_is_vector_of(element, left) || !scm_is_vector_of(element, right)) return false;
    size_t count = scm_element_count(element, left);
    if (count != scm_element_count(element, right)) return false;
    const void *lefts = scm_elements(element, left), *rights = scm_elements(element, right);
    if (element < SCM_F32) return memcmp(lefts, rights, count * scm_element_bytes(element)) == 0;
    for (size_t i = 0; i < count; i++)
        if (scm_float_identity(element, lefts, i) != scm_float_identity(element, rights, i))
            return false;
    return true;
}
