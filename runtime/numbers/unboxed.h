/* Arithmetic on operands whose type is known: scm_fx_ on tagged fixnums, and scm_fl_ on raw
 * doubles. Each operation must agree with the generic one. Some do so only under a guard, such as
 * scm_fx_can_add, which compiled code tests first. */
#ifndef SCM_NUMBERS_UNBOXED_H
#define SCM_NUMBERS_UNBOXED_H

#include "numbers/c_functions.h"
#include "numbers/numbers.h"

#define SCM_OVERFLOW_TEST(name, overflows, a)                    \
    SCM_INLINE bool name(Value left, Value right)                \
    {                                                            \
        intptr_t result;                                         \
        return !overflows(a, (intptr_t)right, &result);          \
    }
/* Written with the same built-in as its test, so that the C compiler does the work once. */
#define SCM_WRAPPING(name, overflows, a)                         \
    SCM_INLINE Value name(Value left, Value right)               \
    {                                                            \
        intptr_t result;                                         \
        overflows(a, (intptr_t)right, &result);                  \
        return (Value)result;                                    \
    }

SCM_OVERFLOW_TEST(scm_fx_can_add, __builtin_add_overflow, (intptr_t)left)
SCM_OVERFLOW_TEST(scm_fx_can_subtract, __builtin_sub_overflow, (intptr_t)left)
SCM_OVERFLOW_TEST(scm_fx_can_multiply, __builtin_mul_overflow, scm_fixnum_value(left))
SCM_WRAPPING(scm_fx_add, __builtin_add_overflow, (intptr_t)left)
SCM_WRAPPING(scm_fx_subtract, __builtin_sub_overflow, (intptr_t)left)
SCM_WRAPPING(scm_fx_multiply, __builtin_mul_overflow, scm_fixnum_value(left))

#define scm_fx_same(n) (n)
#define scm_fx_can_square(n) scm_fx_can_multiply(n, n)
#define scm_fx_square(n) scm_fx_multiply(n, n)
#define scm_fx_can_expt(n, exponent) ((exponent) == scm_fixnum(2) && scm_fx_can_square(n))
#define scm_fx_expt(n, exponent) scm_fx_square(n)
#define scm_fx_can_negate(n) ((n) != scm_fixnum(SCM_FIXNUM_MIN))
#define scm_fx_negate(n) (-(n))
#define scm_fx_can_abs(n) scm_fx_can_negate(n)
#define scm_fx_abs(n) ((intptr_t)(n) < 0 ? -(n) : (n))
#define scm_fx_min(a, b) (scm_fx_less(b, a) ? (b) : (a))
#define scm_fx_max(a, b) (scm_fx_greater(b, a) ? (b) : (a))
#define scm_fx_and(a, b) ((a) & (b))
#define scm_fx_ior(a, b) ((a) | (b))
#define scm_fx_xor(a, b) ((a) ^ (b))

#define scm_fx_can_divide(a, b) ((intptr_t)(b) > 0)
#define scm_fx_quotient(a, b) scm_fixnum_quotient(a, b)
#define scm_fx_remainder(a, b) scm_fixnum_remainder(a, b)
#define scm_fx_modulo(a, b) scm_fixnum_modulo(a, b)
#define scm_fx_floor_quotient(a, b) \
    (scm_fixnum_quotient(a, b) - scm_fixnum((intptr_t)scm_fixnum_remainder(a, b) < 0))

SCM_INLINE bool scm_fx_equal(Value a, Value b) { return a == b; }
SCM_INLINE bool scm_fx_less(Value a, Value b) { return (intptr_t)a < (intptr_t)b; }
#define scm_fx_differ(a, b) ((a) != (b))
#define scm_fx_greater(a, b) scm_fx_less(b, a)
#define scm_fx_at_most(a, b) (!scm_fx_less(b, a))
#define scm_fx_at_least(a, b) (!scm_fx_less(a, b))
#define scm_fx_is_zero(n) ((n) == 0)
#define scm_fx_is_positive(n) ((intptr_t)(n) > 0)
#define scm_fx_is_negative(n) ((intptr_t)(n) < 0)
#define scm_fx_is_even(n) (((n) & scm_fixnum(1)) == 0)
#define scm_fx_is_odd(n) (((n) & scm_fixnum(1)) != 0)

/* How many times `rate` can be added to `low` before that passes `high`, or reaches it. It must
 * not have done so yet. The answer is cut down if it is huge, so that it is a fixnum. */
SCM_INLINE Value scm_fx_turns_up_to(Value low, Value high, Value rate)
{
    Value turns = (high - low) / rate, most = (Value)1 << 40;
    return scm_fixnum(turns < most ? turns : most);
}
#define scm_fx_turns_below(low, high, rate) scm_fx_turns_up_to(low, (high) - scm_fixnum(1), rate)

#define scm_fx_to_double(n) ((double)scm_fixnum_value(n))
#define scm_fl_is_fixnum(x) (__builtin_fabs(x) < 0x1p60 && (double)(intptr_t)(x) == (x))
#define scm_fl_to_fixnum(x) scm_fixnum((intptr_t)(x))

#define scm_fl_same(x) (x)
#define scm_fl_add(a, b) ((a) + (b))
#define scm_fl_subtract(a, b) ((a) - (b))
#define scm_fl_multiply(a, b) ((a) * (b))
SCM_INLINE double scm_fl_divide(double a, double b) { return a / b; }
#define scm_fl_negate(x) (-(x))
#define scm_fl_reciprocal(x) scm_fl_divide(1, x)
#define scm_fl_square(x) ((x) * (x))
#define scm_fl_min(a, b) ((b) < (a) || __builtin_isnan(b) ? (b) : (a))
#define scm_fl_max(a, b) ((b) > (a) || __builtin_isnan(b) ? (b) : (a))

#define scm_fl_equal(a, b) ((a) == (b))
#define scm_fl_less(a, b) ((a) < (b))
#define scm_fl_greater(a, b) ((a) > (b))
#define scm_fl_at_most(a, b) ((a) <= (b))
#define scm_fl_at_least(a, b) ((a) >= (b))
/* Rounding keeps two numbers in order, unless it makes them equal. */
#define scm_fl_compares_exactly(a, b) (__builtin_fabs(a) < 0x1p53 || (a) != (b))
#define scm_fl_is_nan(x) __builtin_isnan(x)
#define scm_fl_is_finite(x) (__builtin_fabs(x) <= 0x1.fffffffffffffp1023)
#define scm_fl_is_infinite(x) (__builtin_fabs(x) > 0x1.fffffffffffffp1023)
#define scm_fl_is_zero(x) ((x) == 0)
#define scm_fl_is_positive(x) ((x) > 0)
#define scm_fl_is_negative(x) ((x) < 0)
#define scm_fl_is_not_negative(x) ((x) >= 0)

#define scm_fl_abs __builtin_fabs
#define scm_fl_sqrt __builtin_sqrt
#define scm_fl_floor __builtin_floor
#define scm_fl_ceiling __builtin_ceil
#define scm_fl_truncate __builtin_trunc
#define scm_fl_round __builtin_rint

/* Under other names, so that the C compiler cannot fold them with a rounding other than libm's. */
SCM_CONST double scm_fl_exp(double) SCM_LINKED_AS("exp");
SCM_CONST double scm_fl_log(double) SCM_LINKED_AS("log");
SCM_CONST double scm_fl_sin(double) SCM_LINKED_AS("sin");
SCM_CONST double scm_fl_cos(double) SCM_LINKED_AS("cos");
SCM_CONST double scm_fl_tan(double) SCM_LINKED_AS("tan");
SCM_CONST double scm_fl_atan(double) SCM_LINKED_AS("atan");

/* Any other power may be complex, or depend on an exponent's parity that a double cannot hold. */
#define scm_fl_can_expt(x, y) ((x) > 0 || (__builtin_fabs(y) < 0x1p53 && scm_fl_is_fixnum(y)))
SCM_INLINE double scm_fl_expt(double x, double y) { return y == 2 ? x * x : scm_fl_c_pow(x, y); }

/* If one part of a complex number is a flonum, so is the other. */
#define scm_is_inexact_complex(z) (scm_is_kind(z, SCM_COMPNUM) && scm_is_flonum(scm_fields(z)[0]))
#define scm_complex_part(z, index) (scm_fields(z)[scm_fixnum_value(index)])

#endif
