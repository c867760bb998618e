/* Exact integers as strings of bits, in two's complement. */
#ifndef SCM_NUMBERS_BITWISE_H
#define SCM_NUMBERS_BITWISE_H

#include "numbers/numbers.h"

#pragma GCC visibility push(hidden)

SCM_BINARY(scm_bitwise_and, true, a & b)
SCM_BINARY(scm_bitwise_ior, true, a | b)
SCM_BINARY(scm_bitwise_xor, true, a ^ b)
SCM_UNARY(Value, scm_bitwise_not, n ^ scm_fixnum(-1))

Value scm_arithmetic_shift_slowly(Value n, Value count);
bool scm_is_bit_set_slowly(Value index, Value n);
Value scm_bit_count(Value n);
Value scm_integer_length(Value n);

SCM_INLINE Value scm_arithmetic_shift(Value n, Value count)
{
    if (scm_likely(scm_both_fixnums(n, count))) {
        Value left = (Value)scm_fixnum_value(count), right = -left;
        if (right < 64) return scm_fixnum(scm_fixnum_value(n) >> right);
        if (scm_likely(left < 64 && (intptr_t)(n << left) >> left == (intptr_t)n)) return n << left;
    }
    return scm_arithmetic_shift_slowly(n, count);
}

SCM_INLINE bool scm_is_bit_set(Value index, Value n)
{
    if (scm_likely(scm_both_fixnums(index, n) && index < scm_fixnum(64)))
        return scm_fixnum_value(n) >> scm_fixnum_value(index) & 1;
    return scm_is_bit_set_slowly(index, n);
}

#pragma GCC visibility pop

#endif
