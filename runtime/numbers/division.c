/* Operations whose result is an integer: division, divisors and rounding. */
#include "numbers/tower.h"

typedef Value Operation(Value, Value);

/* Applies an operation on exact integers to integers of either exactness. */
SCM_INLINE Value on_integers(Operation *operation, Value a, Value b)
{
    if (scm_is_exact_integer(a) && scm_is_exact_integer(b)) return operation(a, b);
    if (!scm_is_integer(a)) scm_fail_type("an integer", a);
    if (!scm_is_integer(b)) scm_fail_type("an integer", b);
    return scm_inexact(operation(scm_exact(a), scm_exact(b)));
}

static Value truncate_quotient(Value a, Value b)
{
    if (b == scm_fixnum(0)) scm_fail_division();
    return scm_integer_quotient(a, b);
}

static Value truncate_remainder(Value a, Value b)
{
    if (b == scm_fixnum(0)) scm_fail_division();
    return scm_integer_remainder(a, b);
}

static bool have_opposite_signs(Value a, Value b)
{
    return scm_integer_sign(a) * scm_integer_sign(b) < 0;
}

static Value floor_quotient(Value a, Value b)
{
    if (!have_opposite_signs(a, b)) return truncate_quotient(a, b);
    /* With `a` one step nearer zero, truncation lands just above the floor. */
    Value nearer = scm_add(a, scm_fixnum(scm_integer_sign(b)));
    return scm_subtract(scm_integer_quotient(nearer, b), scm_fixnum(1));
}

static Value floor_remainder(Value a, Value b)
{
    Value remainder = truncate_remainder(a, b);
    return have_opposite_signs(remainder, b) ? scm_add(remainder, b) : remainder;
}

static Value least_common_multiple(Value a, Value b)
{
    if (a == scm_fixnum(0)) return a;
    return scm_abs(scm_multiply(a, scm_integer_exact_quotient(b, scm_integer_gcd(a, b))));
}

Value scm_quotient_slowly(Value a, Value b) { return on_integers(truncate_quotient, a, b); }
Value scm_remainder_slowly(Value a, Value b) { return on_integers(truncate_remainder, a, b); }
Value scm_floor_quotient_slowly(Value a, Value b) { return on_integers(floor_quotient, a, b); }
Value scm_modulo_slowly(Value a, Value b) { return on_integers(floor_remainder, a, b); }
Value scm_gcd(Value a, Value b) { return on_integers(scm_integer_gcd, a, b); }
Value scm_lcm(Value a, Value b) { return on_integers(least_common_multiple, a, b); }

/* These two take the terms of a ratnum, so the division is never exact. */

static Value ceiling_of_ratio(Value a, Value b)
{
    return scm_add(floor_quotient(a, b), scm_fixnum(1));
}

static Value nearest_to_ratio(Value a, Value b)
{
    Value nearest = floor_quotient(scm_add(scm_add(a, a), b), scm_add(b, b));
    bool is_tie = b == scm_fixnum(2);
    return is_tie && scm_integer_is_odd(nearest) ? scm_subtract(nearest, scm_fixnum(1)) : nearest;
}

SCM_INLINE Value to_integer(Value x, double of_double(double), Operation *of_ratio)
{
    if (scm_is_flonum(x)) return scm_flonum(of_double(scm_flonum_value(x)));
    scm_require_real(x);
    return scm_is_ratnum(x) ? of_ratio(scm_ratio(x).numerator, scm_ratio(x).denominator) : x;
}

Value scm_floor(Value x) { return to_integer(x, floor, floor_quotient); }
Value scm_ceiling(Value x) { return to_integer(x, ceil, ceiling_of_ratio); }
Value scm_truncate(Value x) { return to_integer(x, trunc, truncate_quotient); }
Value scm_round(Value x) { return to_integer(x, rint, nearest_to_ratio); }
