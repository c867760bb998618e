/* Tags and object layouts. This is their only definition: generated C uses these names.
 *
 * A value is a word whose low three bits are its tag. Odd tags are pointers.
 * A pair is two bare words. Every other object starts with a header, whose tag no value has,
 * so that a region of objects can be scanned word by word. Objects are aligned to one word.
 */
#ifndef SCM_HEAP_VALUE_H
#define SCM_HEAP_VALUE_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t Value;
_Static_assert(sizeof(Value) == 8, "schemeopt needs a 64-bit target");

enum {
    SCM_TAG_FIXNUM = 0,
    SCM_TAG_PAIR = 1,
    SCM_TAG_FLONUM = 2,
    SCM_TAG_PROCEDURE = 3,
    SCM_TAG_IMMEDIATE = 4,
    SCM_TAG_VECTOR = 5,
    SCM_TAG_HEADER = 6,
    SCM_TAG_OBJECT = 7,
};

#define scm_has_tag(value, tag) ((((value) - (tag)) & 7) == 0)
#define scm_is_pointer(value) (((value) & 1) != 0)
#define SCM_TAGGED(address, tag) ((Value)(address) + (tag))
#define scm_untag(value, tag) ((Value *)((value) - (tag)))

/* Fixnums: 61 bits. */

#define SCM_FIXNUM_MAX (((intptr_t)1 << 60) - 1)
#define SCM_FIXNUM_MIN (-((intptr_t)1 << 60))
#define scm_fixnum(integer) ((Value)(integer) << 3)
#define scm_fixnum_value(value) ((intptr_t)(value) >> 3)
#define scm_is_fixnum(value) (((value) & 7) == 0)

/* Immediates: the low byte tells the kind, and the payload is above it. */

enum { SCM_CONSTANT = 0x04, SCM_CHAR = 0x0c, SCM_SYMBOL = 0x14, SCM_RECORD_TYPE = 0x1c };

#define SCM_IMMEDIATE(kind, payload) ((Value)(payload) << 8 | (kind))
#define SCM_FALSE ((Value)0x24)
#define SCM_TRUE ((Value)0x2c)
#define SCM_NULL ((Value)0x34)
#define SCM_EOF SCM_IMMEDIATE(SCM_CONSTANT, 0)
#define SCM_UNSPECIFIED SCM_IMMEDIATE(SCM_CONSTANT, 1)
/* An omitted optional argument. Programs never see it. */
#define SCM_ABSENT SCM_IMMEDIATE(SCM_CONSTANT, 2)

#define scm_boolean(test) ((test) ? SCM_TRUE : SCM_FALSE)
#define scm_is_boolean(value) (((value) | 8) == SCM_TRUE)
#define scm_is_false(value) ((value) == SCM_FALSE)
#define scm_is_true(value) ((value) != SCM_FALSE)
#define scm_is_null(value) ((value) == SCM_NULL)
#define scm_is_eof(value) ((value) == SCM_EOF)
#define scm_char(code) SCM_IMMEDIATE(SCM_CHAR, code)
#define scm_char_code(value) ((uint32_t)((value) >> 8))
#define scm_is_char(value) ((uint8_t)(value) == SCM_CHAR)
/* A symbol is a number: for the program's own, one that the compiler makes from the name. One that
 * is made at run time also has a hash of its name, never zero, above the number's 32 bits. */
#define scm_symbol(number) SCM_IMMEDIATE(SCM_SYMBOL, number)
#define scm_symbol_number(value) ((uint32_t)((value) >> 8))
#define SCM_SYMBOL_HASH_SHIFT 40
#define scm_is_symbol(value) ((uint8_t)(value) == SCM_SYMBOL)

/* Headers: the low byte is the kind, and the length is above it. */

#define SCM_KIND(number) ((number) << 3 | SCM_TAG_HEADER)
typedef enum {
    /* `length` raw doubles follow the header: see data/flonum_vectors.h. */
    SCM_FLONUM_VECTOR = SCM_KIND(0),
    /* `length` values follow the header. */
    SCM_VECTOR = SCM_KIND(1),
    SCM_BOX = SCM_KIND(2),          /* an assigned variable */
    SCM_RATNUM = SCM_KIND(3),       /* numerator, denominator */
    SCM_COMPNUM = SCM_KIND(4),      /* real part, imaginary part */
    SCM_ERROR = SCM_KIND(5),        /* see below */
    SCM_FRAME = SCM_KIND(6),        /* a stack frame moved to the heap */
    SCM_CONTINUATION = SCM_KIND(7),
    SCM_ENVIRONMENT = SCM_KIND(8),  /* free variables that closures share */
    SCM_FOREIGN = SCM_KIND(9),      /* a host's object, named by a fixnum */
    SCM_VALUES = SCM_KIND(12),
    SCM_PORT = SCM_KIND(13),        /* see io/ports.h */
    /* These two have headers of their own, below. */
    SCM_RECORD = SCM_KIND(14),
    SCM_PROCEDURE = SCM_KIND(15),
    /* `length` bytes follow, which hold no values, padded to a word. */
    SCM_FIRST_RAW = SCM_KIND(16),
    SCM_BYTEVECTOR = SCM_KIND(16),
    SCM_STRING = SCM_KIND(17),          /* a uint32_t for each character */
    SCM_BOXED_FLONUM = SCM_KIND(18),
    SCM_POSITIVE_BIGNUM = SCM_KIND(20), /* limbs, least first; never in fixnum range */
    SCM_NEGATIVE_BIGNUM = SCM_KIND(21),
    SCM_EPHEMERON = SCM_KIND(22),       /* see heap/ephemerons.h */
    SCM_NUMERIC_VECTOR = SCM_KIND(23),  /* see data/numeric_vectors.h */
    SCM_FORWARDED = SCM_KIND(31),       /* the collector's own */
} ScmKind;

#define SCM_HEADER(kind, length) ((Value)(length) << 8 | (kind))
#define scm_header_kind(header) ((ScmKind)(uint8_t)(header))
#define scm_header_length(header) ((size_t)((header) >> 8))

#define scm_is_object(value) scm_has_tag(value, SCM_TAG_OBJECT)
#define scm_header(object) (scm_untag(object, SCM_TAG_OBJECT)[0])
#define scm_fields(object) (scm_untag(object, SCM_TAG_OBJECT) + 1)
#define scm_length(object) scm_header_length(scm_header(object))
#define scm_is_kind(value, kind) \
    (scm_is_object(value) && scm_header_kind(scm_header(value)) == (kind))

/* Pairs, vectors, strings and bytevectors. */

#define scm_is_pair(value) scm_has_tag(value, SCM_TAG_PAIR)
#define scm_car(pair) (scm_untag(pair, SCM_TAG_PAIR)[0])
#define scm_cdr(pair) (scm_untag(pair, SCM_TAG_PAIR)[1])

#define scm_is_vector(value) scm_has_tag(value, SCM_TAG_VECTOR)
#define scm_vector_size(vector) scm_header_length(scm_untag(vector, SCM_TAG_VECTOR)[0])
#define scm_vector_items(vector) (scm_untag(vector, SCM_TAG_VECTOR) + 1)

#define scm_is_string(value) scm_is_kind(value, SCM_STRING)
#define scm_string_size(string) (scm_length(string) / sizeof(uint32_t))
#define scm_string_chars(string) ((uint32_t *)scm_fields(string))

#define scm_is_bytevector(value) scm_is_kind(value, SCM_BYTEVECTOR)
#define scm_bytevector_bytes(bytevector) ((uint8_t *)scm_fields(bytevector))

/* The element type of a numeric vector. */
typedef enum {
    SCM_U8, SCM_S8, SCM_U16, SCM_S16, SCM_U32, SCM_S32, SCM_U64, SCM_S64, SCM_F32, SCM_F64,
    SCM_ELEMENT_TYPES
} ScmElement;

#define scm_is_port(value) scm_is_kind(value, SCM_PORT)

/* Error objects. The origin is the innermost site in the user's code at the time when the object
 * was made. The message of a failed operation reads "operation: cause". */

typedef enum {
    SCM_PLAIN_ERROR,
    SCM_FILE_ERROR,
    SCM_CLOSED_PIPE_ERROR, /* a file error: nothing reads a standard port's output any more */
    SCM_READ_ERROR,
    SCM_MEMORY_ERROR,
    SCM_PROGRAM_ERROR, /* made by `error` */
    SCM_JSON_ERROR,
} ScmErrorKind;

/* The kind of an error that the system reported has its errno above the lowest byte. */
#define SCM_WITH_ERRNO(kind, code) ((ScmErrorKind)((kind) | (code) << 8))
#define scm_error_errno(error) (scm_fixnum_value(scm_error_kind(error)) >> 8)

#define SCM_ERROR_FIELDS 4
#define scm_is_error(value) scm_is_kind(value, SCM_ERROR)
#define scm_error_kind(error) (scm_fields(error)[0]) /* a fixnum */
#define scm_error_message(error) (scm_fields(error)[1])
#define scm_error_irritants(error) (scm_fields(error)[2])
#define scm_error_origin(error) (scm_fields(error)[3]) /* a fixnum */

/* Records. The header holds the field count (10 bits), the index of the defining form in
 * scm_program.record_types (14 bits), and a serial number that tells apart the evaluations of
 * that form. A record type is the same word with another low byte, so one comparison checks it. */

#define SCM_STATIC_RECORD_TYPE(index, count) \
    SCM_IMMEDIATE(SCM_RECORD_TYPE, (Value)(index) << 10 | (count))
#define scm_record_header(type) ((type) - SCM_RECORD_TYPE + SCM_RECORD)
#define scm_record_field_count(header) ((size_t)((header) >> 8 & 0x3ff))
#define scm_record_type_index(header) ((size_t)((header) >> 18 & 0x3fff))
#define SCM_MOST_RECORD_TYPES (1 << 14)
#define SCM_RECORD_SERIAL_SHIFT 32

/* If the top bit is set, the serial number gives way to a count of the fields that hold raw doubles
 * (5 bits), and to a mask that says which they are. Those fields are stored first. */
#define SCM_MOST_RAW_FIELDS 26
#define SCM_WITH_RAW_FIELDS(type, count, mask) \
    ((type) | (Value)1 << 63 | (Value)(mask) << 37 | (Value)(count) << 32)
#define scm_has_raw_fields(header) ((intptr_t)(header) < 0)
#define scm_raw_field_count(header) (scm_has_raw_fields(header) ? (header) >> 32 & 31 : 0)
#define scm_is_raw_field(header, index) \
    (scm_has_raw_fields(header) && (index) < SCM_MOST_RAW_FIELDS && ((header) >> 37 >> (index) & 1))

#define scm_is_record_of(value, type) \
    (scm_is_object(value) && scm_header(value) == scm_record_header(type))

/* Procedures: header, code, free variables. The header holds their count (20 bits), the
 * site that names the procedure (24 bits), and how many of the first ones are raw doubles. */

#define SCM_PROCEDURE_HEADER(count, site) SCM_HEADER(SCM_PROCEDURE, (Value)(site) << 20 | (count))
#define scm_procedure_free_count(header) ((size_t)((header) >> 8 & 0xfffff))
#define SCM_WITH_RAW_FREE(header, count) ((header) | (Value)(count) << 52)
#define scm_raw_free_count(header) ((size_t)((header) >> 52 & 0xff))
#define scm_is_procedure(value) scm_has_tag(value, SCM_TAG_PROCEDURE)
#define scm_procedure_site_number(procedure) \
    ((uint32_t)(scm_untag(procedure, SCM_TAG_PROCEDURE)[0] >> 28 & 0xffffff))
#define scm_procedure_code(procedure) (scm_untag(procedure, SCM_TAG_PROCEDURE)[1])
#define scm_free_variables(procedure) (scm_untag(procedure, SCM_TAG_PROCEDURE) + 2)

/* Flonums are self-tagged (Melançon, Feeley and Serrano): an offset and a rotation bring three
 * exponent bits into the tag. That covers zeros, infinities, NaNs and magnitudes from about
 * 1e-19 to 1e19. A flonum is boxed only if it does not fit. */

#define SCM_FLONUM_OFFSET ((Value)(1 + 2 * SCM_TAG_FLONUM) << 58)
#define scm_encode_flonum(bits) \
    (((bits) + SCM_FLONUM_OFFSET) << 5 | ((bits) + SCM_FLONUM_OFFSET) >> 59)
#define scm_is_immediate_flonum(value) scm_has_tag(value, SCM_TAG_FLONUM)
#define scm_is_flonum(value) \
    (scm_likely(scm_is_immediate_flonum(value)) || scm_is_kind(value, SCM_BOXED_FLONUM))

SCM_INLINE double scm_bits_to_double(Value bits)
{
    union { Value bits; double real; } both = {.bits = bits};
    return both.real;
}

SCM_INLINE Value scm_double_to_bits(double real)
{
    union { Value bits; double real; } both = {.real = real};
    return both.bits;
}

SCM_INLINE double scm_immediate_flonum_value(Value flonum)
{
    return scm_bits_to_double((flonum >> 5 | flonum << 59) - SCM_FLONUM_OFFSET);
}

SCM_INLINE double scm_flonum_value(Value flonum)
{
    if (scm_likely(scm_is_immediate_flonum(flonum))) return scm_immediate_flonum_value(flonum);
    return scm_bits_to_double(scm_fields(flonum)[0]);
}

#define scm_flonum_bits(flonum) scm_double_to_bits(scm_flonum_value(flonum))

#endif
