/* Making, copying and converting bytevectors. */
#include "data/vectors.h"

#include "data/copying.h"
#include "data/lists.h"

#include <string.h>

static uint8_t byte_argument(Value byte)
{
    if (!scm_is_byte(byte)) scm_fail_type("a byte", byte);
    return scm_fixnum_value(byte);
}

Value scm_make_bytevector(Value length, Value fill)
{
    size_t size = scm_count_argument(length);
    uint8_t byte = fill == SCM_ABSENT ? 0 : byte_argument(fill);
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, size);
    memset(scm_bytevector_bytes(bytevector), byte, size);
    return bytevector;
}

Value scm_bytevector(size_t count, const Value *bytes)
{
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, count);
    for (size_t i = 0; i < count; i++)
        scm_bytevector_bytes(bytevector)[i] = byte_argument(bytes[i]);
    return bytevector;
}

Value scm_list_to_bytevector(Value list)
{
    size_t size = scm_fixnum_value(scm_list_length(list));
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, size);
    for (size_t i = 0; i < size; i++, list = scm_cdr(list))
        scm_bytevector_bytes(bytevector)[i] = byte_argument(scm_car(list));
    return bytevector;
}

Value scm_bytevector_copy(Value bytevector, Value start, Value end)
{
    ScmSpan span = scm_bytes_span(bytevector, start, end);
    Value copy = scm_make_raw(SCM_BYTEVECTOR, span.count);
    memcpy(scm_bytevector_bytes(copy), scm_bytes(bytevector) + span.start, span.count);
    return copy;
}

void scm_bytevector_copy_into(Value target, Value at, Value source, Value start, Value end)
{
    ScmSpan span = scm_bytes_span(source, start, end);
    size_t offset = scm_copy_offset(at, span.count, scm_byte_count(target));
    memmove(scm_bytes(target) + offset, scm_bytes(source) + span.start, span.count);
}

/* Takes a proper list, whose items it checks and measures before it allocates. */
Value scm_concatenate_bytevectors(Value bytevectors)
{
    size_t size = 0;
    for (Value rest = bytevectors; rest != SCM_NULL; rest = scm_cdr(rest)) {
        if (!scm_is_u8vector(scm_car(rest))) scm_fail_type("a bytevector", scm_car(rest));
        size += scm_byte_count(scm_car(rest));
    }
    Value whole = scm_make_raw(SCM_BYTEVECTOR, size);
    uint8_t *next = scm_bytevector_bytes(whole);
    for (Value rest = bytevectors; rest != SCM_NULL; rest = scm_cdr(rest)) {
        Value part = scm_car(rest);
        memcpy(next, scm_bytes(part), scm_byte_count(part));
        next += scm_byte_count(part);
    }
    return whole;
}

Value scm_bytevector_append(size_t count, const Value *bytevectors)
{
    return scm_concatenate_bytevectors(scm_list_of(count, bytevectors));
}
