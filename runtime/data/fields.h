/* Reading and writing the fields of pairs, boxes, environments, closures and records, as compiled
 * code does once it has checked their types. An index is a fixnum. */
#ifndef SCM_DATA_FIELDS_H
#define SCM_DATA_FIELDS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

#define scm_set_car(pair, value) scm_store(&scm_car(pair), value)
#define scm_set_cdr(pair, value) scm_store(&scm_cdr(pair), value)
#define scm_unbox(box) (scm_fields(box)[0])
#define scm_set_box(box, value) scm_store(scm_fields(box), value)
#define scm_shared(environment, index) (scm_fields(environment)[scm_fixnum_value(index)])
#define scm_set_shared(environment, index, value) scm_store(&scm_shared(environment, index), value)
#define scm_free(closure, index) (scm_free_variables(closure)[scm_fixnum_value(index)])
#define scm_set_free(closure, index, value) scm_store(&scm_free(closure, index), value)
#define scm_field(record, type, index) ((void)(type), scm_fields(record)[scm_fixnum_value(index)])
#define scm_set_field(record, type, index, value) \
    ((void)(type), scm_store(&scm_fields(record)[scm_fixnum_value(index)], value))
/* The same stores, of a value that is no pointer. */
#define scm_set_car_immediate(pair, value) ((void)(scm_car(pair) = (value)))
#define scm_set_cdr_immediate(pair, value) ((void)(scm_cdr(pair) = (value)))
#define scm_set_box_immediate(box, value) ((void)(scm_unbox(box) = (value)))
#define scm_set_field_immediate(record, type, index, value) \
    ((void)(type), (void)(scm_fields(record)[scm_fixnum_value(index)] = (value)))
#define scm_has_code(procedure, code) (scm_procedure_code(procedure) == (code))
/* A field that holds a raw double, as a flonum and as that double. */
#define scm_field_raw(record, type, index) scm_flonum(scm_field_raw_double(record, type, index))
#define scm_field_raw_double(record, type, index) scm_bits_to_double(scm_field(record, type, index))
#define scm_free_raw(closure, index) scm_flonum(scm_free_raw_double(closure, index))
#define scm_free_raw_double(closure, index) scm_bits_to_double(scm_free(closure, index))
#define scm_set_field_raw(record, type, index, flonum) \
    scm_set_field_immediate(record, type, index, scm_flonum_bits(flonum))
#define scm_set_field_raw_double(record, type, index, real) \
    scm_set_field_immediate(record, type, index, scm_double_to_bits(real))
/* A copy of a static record type that differs from every other. */
Value scm_new_record_type(Value type);

/* set-cdr! of a pair whose cdr is '() to a pair that was just made: the barrier has less
 * to test. */
SCM_INLINE void scm_append_pair(Value last, Value next)
{
    if (scm_unlikely(!scm_in_nursery(last))) scm_remember(&scm_cdr(last));
    scm_cdr(last) = next;
}

/* Keys for a C `switch`. Each rotates the tag to the top, so that the values of one type become
 * consecutive numbers, and no value of another type shares a key with them. */

#define scm_rotate(word, bits) ((word) >> (bits) | (word) << (64 - (bits)))
#define scm_symbol_key(value) scm_rotate((value) - SCM_SYMBOL, 8)
#define scm_char_key(value) scm_rotate((value) - SCM_CHAR, 8)
#define scm_fixnum_key(value) scm_rotate(value, 3)

#pragma GCC visibility pop

#endif
