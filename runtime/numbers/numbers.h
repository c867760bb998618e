/* The numeric tower. Every number has one representation: a bignum is outside the fixnum range,
 * a ratnum is in lowest terms with a denominator above one, and a compnum has two flonum parts,
 * or two exact parts of which the imaginary is not zero.
 *
 * Each inline operation handles fixnums only. Its `_slowly` twin handles every case.
 */
#ifndef SCM_NUMBERS_NUMBERS_H
#define SCM_NUMBERS_NUMBERS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

#define scm_both_fixnums(a, b) scm_is_fixnum((a) | (b))

/* Types. */

#define SCM_KIND_BIT(kind) (1u << ((kind) >> 3 & 31))
#define SCM_BIGNUM_KINDS (SCM_KIND_BIT(SCM_POSITIVE_BIGNUM) | SCM_KIND_BIT(SCM_NEGATIVE_BIGNUM))
#define SCM_REAL_KINDS \
    (SCM_BIGNUM_KINDS | SCM_KIND_BIT(SCM_RATNUM) | SCM_KIND_BIT(SCM_BOXED_FLONUM))

SCM_INLINE bool scm_has_kind_in(Value value, uint32_t kinds)
{
    return scm_is_object(value) && (SCM_KIND_BIT(scm_header(value)) & kinds) != 0;
}

#define scm_is_immediate_number(value) (((value) & 7 & ~SCM_TAG_FLONUM) == 0)
#define scm_is_bignum(value) scm_has_kind_in(value, SCM_BIGNUM_KINDS)
#define scm_is_ratnum(value) scm_is_kind(value, SCM_RATNUM)
#define scm_is_compnum(value) scm_is_kind(value, SCM_COMPNUM)

SCM_INLINE bool scm_is_exact_integer(Value value)
{
    return scm_is_fixnum(value) || scm_is_bignum(value);
}

SCM_INLINE bool scm_is_real(Value value)
{
    return scm_is_immediate_number(value) || scm_has_kind_in(value, SCM_REAL_KINDS);
}

SCM_INLINE bool scm_is_number(Value value)
{
    return scm_is_immediate_number(value) ||
           scm_has_kind_in(value, SCM_REAL_KINDS | SCM_KIND_BIT(SCM_COMPNUM));
}

bool scm_is_rational(Value value);
bool scm_is_integer(Value value);
bool scm_is_exact(Value z);
bool scm_is_inexact(Value z);
bool scm_is_nan(Value z);
bool scm_is_infinite(Value z);
bool scm_is_finite(Value z);
/* Returns `z`, or fails if it is not a number. */
Value scm_check_number(Value z);

/* Takes any value. A NaN is never boxed. */
SCM_INLINE bool scm_is_real_nan(Value value)
{
    return scm_is_immediate_flonum(value) && __builtin_isnan(scm_immediate_flonum_value(value));
}

/* A NaN's sign and payload depend on how the C compiler orders an operation's operands. Whatever
 * would let them show takes this first. */
SCM_INLINE double scm_with_plain_nan(double x) { return x == x ? x : __builtin_nan(""); }

/* Are these the same number? Takes any two values, and is false if either is not a number. All NaNs
 * are the same. */
bool scm_numbers_eqv(Value a, Value b);

/* To and from C. */

Value scm_from_int64(int64_t integer);
Value scm_from_uint64(uint64_t integer);
/* False if `value` is not an exact integer, or does not fit. */
bool scm_to_int64(Value value, int64_t *integer);
bool scm_to_uint64(Value value, uint64_t *integer);
/* The nearest double. Fails if `x` is not real, and allocates nothing. */
double scm_to_double(Value x);

/* Comparisons. */

#define SCM_COMPARISON(name, operator)                                         \
    bool name##_slowly(Value a, Value b);                                      \
    SCM_INLINE bool name(Value a, Value b)                                     \
    {                                                                          \
        if (scm_unlikely(!scm_both_fixnums(a, b))) return name##_slowly(a, b); \
        return (intptr_t)a operator(intptr_t) b;                               \
    }

SCM_COMPARISON(scm_numbers_equal, ==)
SCM_COMPARISON(scm_less, <)
SCM_COMPARISON(scm_greater, >)
SCM_COMPARISON(scm_less_or_equal, <=)
SCM_COMPARISON(scm_greater_or_equal, >=)

/* Defines `name(n)`, which is `fast` for a fixnum `n`. */
#define SCM_UNARY(type, name, fast)                                      \
    type name##_slowly(Value n);                                         \
    SCM_INLINE type name(Value n)                                        \
    {                                                                    \
        return scm_likely(scm_is_fixnum(n)) ? (fast) : name##_slowly(n); \
    }

SCM_UNARY(bool, scm_is_zero, n == 0)
SCM_UNARY(bool, scm_is_positive, (intptr_t)n > 0)
SCM_UNARY(bool, scm_is_negative, (intptr_t)n < 0)
SCM_UNARY(bool, scm_is_even, (n & scm_fixnum(1)) == 0)
SCM_UNARY(bool, scm_is_odd, (n & scm_fixnum(1)) != 0)

/* Defines `name(a, b)`, which is `fast` for two fixnums of which `applies` holds. */
#define SCM_BINARY(name, applies, fast)                                     \
    Value name##_slowly(Value a, Value b);                                  \
    SCM_INLINE Value name(Value a, Value b)                                 \
    {                                                                       \
        if (scm_likely(scm_both_fixnums(a, b) && (applies))) return (fast); \
        return name##_slowly(a, b);                                         \
    }

SCM_BINARY(scm_min, true, (intptr_t)b < (intptr_t)a ? b : a)
SCM_BINARY(scm_max, true, (intptr_t)b > (intptr_t)a ? b : a)

/* Arithmetic. */

Value scm_add_slowly(Value a, Value b);
Value scm_subtract_slowly(Value a, Value b);
Value scm_multiply_slowly(Value a, Value b);
Value scm_negate_slowly(Value z);
Value scm_abs_slowly(Value x);

SCM_INLINE Value scm_add(Value a, Value b)
{
    intptr_t sum;
    if (scm_likely(scm_both_fixnums(a, b) &&
                   !__builtin_add_overflow((intptr_t)a, (intptr_t)b, &sum)))
        return (Value)sum;
    return scm_add_slowly(a, b);
}

SCM_INLINE Value scm_subtract(Value a, Value b)
{
    intptr_t difference;
    if (scm_likely(scm_both_fixnums(a, b) &&
                   !__builtin_sub_overflow((intptr_t)a, (intptr_t)b, &difference)))
        return (Value)difference;
    return scm_subtract_slowly(a, b);
}

SCM_INLINE Value scm_multiply(Value a, Value b)
{
    intptr_t product;
    if (scm_likely(scm_both_fixnums(a, b) &&
                   !__builtin_mul_overflow(scm_fixnum_value(a), (intptr_t)b, &product)))
        return (Value)product;
    return scm_multiply_slowly(a, b);
}

/* Only a constant divisor, as in (/ n 2), makes the test for an exact quotient cheap. */
#define scm_is_constant_factor(b, a) \
    (__builtin_constant_p(b) && (intptr_t)(b) > 0 && (intptr_t)(a) % (intptr_t)(b) == 0)
SCM_BINARY(scm_divide, scm_is_constant_factor(b, a), scm_fixnum((intptr_t)a / (intptr_t)b))

#define scm_is_negatable_fixnum(n) (scm_is_fixnum(n) && (n) != scm_fixnum(SCM_FIXNUM_MIN))

SCM_INLINE Value scm_negate(Value z)
{
    return scm_likely(scm_is_negatable_fixnum(z)) ? -z : scm_negate_slowly(z);
}

SCM_INLINE Value scm_abs(Value x)
{
    if (scm_unlikely(!scm_is_negatable_fixnum(x))) return scm_abs_slowly(x);
    return (intptr_t)x < 0 ? -x : x;
}

SCM_INLINE Value scm_square(Value z) { return scm_multiply(z, z); }
SCM_INLINE Value scm_reciprocal(Value z) { return scm_divide(scm_fixnum(1), z); }

/* Division of a fixnum by a positive fixnum. The C compiler turns a constant divisor into a
 * multiplication; otherwise 32-bit division is several times faster on older processors. */

#define scm_divides_narrowly(a, b) (!__builtin_constant_p(b) && ((a) | (b)) >> 35 == 0)

SCM_INLINE Value scm_fixnum_quotient(Value a, Value b)
{
    if (scm_divides_narrowly(a, b)) return scm_fixnum((uint32_t)(a >> 3) / (uint32_t)(b >> 3));
    return scm_fixnum((intptr_t)a / (intptr_t)b);
}

SCM_INLINE Value scm_fixnum_remainder(Value a, Value b)
{
    if (scm_divides_narrowly(a, b)) return scm_fixnum((uint32_t)(a >> 3) % (uint32_t)(b >> 3));
    return (Value)((intptr_t)a % (intptr_t)b);
}

SCM_INLINE Value scm_fixnum_modulo(Value a, Value b)
{
    if (__builtin_constant_p(b) && (b & (b - 1)) == 0) return a & (b - scm_fixnum(1));
    Value remainder = scm_fixnum_remainder(a, b);
    return (intptr_t)remainder < 0 ? remainder + b : remainder;
}

SCM_BINARY(scm_quotient, (intptr_t)b > 0, scm_fixnum_quotient(a, b))
SCM_BINARY(scm_remainder, (intptr_t)b > 0, scm_fixnum_remainder(a, b))
SCM_BINARY(scm_modulo, (intptr_t)b > 0, scm_fixnum_modulo(a, b))
SCM_BINARY(scm_floor_quotient, (intptr_t)a >= 0 && (intptr_t)b > 0, scm_fixnum_quotient(a, b))

Value scm_gcd(Value a, Value b);
Value scm_lcm(Value a, Value b);
Value scm_integer_sqrt(Value n);

/* Rounding and exactness. */

Value scm_floor(Value x);
Value scm_ceiling(Value x);
Value scm_truncate(Value x);
Value scm_round(Value x);
Value scm_numerator(Value x);
Value scm_denominator(Value x);
Value scm_exact(Value z);
Value scm_inexact(Value z);

/* Elementary functions. */

Value scm_sqrt(Value z);
Value scm_expt(Value base, Value exponent);
Value scm_exp(Value z);
Value scm_log(Value z, Value base);
Value scm_sin(Value z);
Value scm_cos(Value z);
Value scm_tan(Value z);
Value scm_asin(Value z);
Value scm_acos(Value z);
Value scm_atan(Value y, Value x);

/* Complex numbers. */

Value scm_make_rectangular(Value real, Value imaginary);
Value scm_make_polar(Value magnitude, Value angle);
Value scm_magnitude(Value z);
Value scm_angle(Value z);

SCM_INLINE Value scm_real_part(Value z)
{
    return scm_likely(scm_is_compnum(z)) ? scm_fields(z)[0] : scm_check_number(z);
}

SCM_INLINE Value scm_imag_part(Value z)
{
    if (scm_likely(scm_is_compnum(z))) return scm_fields(z)[1];
    scm_check_number(z);
    return scm_fixnum(0);
}

/* Text. */

Value scm_number_to_string(Value z, Value radix);
Value scm_string_to_number(Value string, Value radix);

/* Random numbers. */

Value scm_random_integer(Value state, Value bound);
Value scm_random_real(Value state);
void scm_random_stir(Value state, Value seed);

#pragma GCC visibility pop

#endif
