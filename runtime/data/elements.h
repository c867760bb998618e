/* Loading and storing the raw elements of a vector, given their address and a fixnum index.
 *
 * The address is not a value, and a collection may move the elements. So compiled code never keeps
 * one across a poll or a call. */
#ifndef SCM_DATA_ELEMENTS_H
#define SCM_DATA_ELEMENTS_H

#include "data/numeric_vectors.h"

/* A fixnum is eight times the index that it stands for. */
#define scm_element_shift(bytes) ((bytes) == 8 ? 0 : 3 - (bytes) / 2)
#define scm_element_at(type, address, index) \
    (*(type *)((address) + ((intptr_t)(index) >> scm_element_shift(sizeof(type)))))

#define SCM_ADDRESS_ROW(name, element) \
    SCM_INLINE Value scm_##name##_address(Value vector) \
    { return (Value)scm_elements(element, vector); }

#define SCM_INTEGER_ROWS(name, element, type) \
    SCM_ADDRESS_ROW(name, element) \
    SCM_INLINE Value scm_##name##_load(Value address, Value index) \
    { return scm_fixnum(scm_element_at(type, address, index)); } \
    SCM_INLINE void scm_##name##_store(Value address, Value index, Value number) \
    { scm_element_at(type, address, index) = (type)scm_fixnum_value(number); } \
    SCM_INLINE bool scm_##name##_can_store(Value vector, Value index, Value number) \
    { return (void)vector, (void)index, scm_fixnum_fits(element, number); }

#define SCM_REAL_ROWS(name, element, type) \
    SCM_ADDRESS_ROW(name, element) \
    SCM_INLINE double scm_##name##_load(Value address, Value index) \
    { return scm_element_at(type, address, index); } \
    SCM_INLINE void scm_##name##_store(Value address, Value index, double real) \
    { scm_element_at(type, address, index) = (type)real; }

SCM_INTEGER_ROWS(u8, SCM_U8, uint8_t)
SCM_INTEGER_ROWS(s8, SCM_S8, int8_t)
SCM_INTEGER_ROWS(u16, SCM_U16, uint16_t)
SCM_INTEGER_ROWS(s16, SCM_S16, int16_t)
SCM_INTEGER_ROWS(u32, SCM_U32, uint32_t)
SCM_INTEGER_ROWS(s32, SCM_S32, int32_t)
SCM_INTEGER_ROWS(u64, SCM_U64, uint64_t)
SCM_INTEGER_ROWS(s64, SCM_S64, int64_t)
SCM_REAL_ROWS(f32, SCM_F32, float)
SCM_REAL_ROWS(f64, SCM_F64, double)

/* Is this element of 64 bits a fixnum? */
#define scm_u64_can_load(vector, index) \
    (scm_element_at(uint64_t, scm_u64_address(vector), index) <= SCM_FIXNUM_MAX)
#define scm_s64_can_load(vector, index) \
    ((scm_element_at(uint64_t, scm_s64_address(vector), index) - SCM_FIXNUM_MIN) >> 61 == 0)

#endif
