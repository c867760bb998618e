/* Exact ratios. Common factors are cancelled before multiplying, so that each gcd works on the
 * smallest numbers it can (Henrici's method). */
#include "numbers/tower.h"

void scm_fail_division(void) { scm_fail("division by zero"); }

Value scm_from_lowest_terms(Value numerator, Value denominator)
{
    if (scm_integer_sign(denominator) < 0) {
        numerator = scm_negate(numerator);
        denominator = scm_negate(denominator);
    }
    if (denominator == scm_fixnum(1)) return numerator;
    return scm_make_parts(SCM_RATNUM, numerator, denominator);
}

Value scm_divide_integers(Value a, Value b)
{
    if (b == scm_fixnum(0)) scm_fail_division();
    if (scm_both_fixnums(a, b) && (intptr_t)a % (intptr_t)b == 0)
        return scm_from_int64((intptr_t)a / (intptr_t)b);
    Value common = scm_integer_gcd(a, b);
    return scm_from_lowest_terms(scm_integer_exact_quotient(a, common),
                                 scm_integer_exact_quotient(b, common));
}

Value scm_add_ratios(Value a, Value b)
{
    ScmRatio x = scm_ratio(a), y = scm_ratio(b);
    Value shared = scm_integer_gcd(x.denominator, y.denominator);
    Value x_only = scm_integer_exact_quotient(x.denominator, shared);
    Value y_only = scm_integer_exact_quotient(y.denominator, shared);
    Value sum = scm_add(scm_multiply(x.numerator, y_only), scm_multiply(y.numerator, x_only));
    Value common = scm_integer_gcd(sum, shared);
    return scm_from_lowest_terms(
        scm_integer_exact_quotient(sum, common),
        scm_multiply(x_only, scm_integer_exact_quotient(y.denominator, common)));
}

Value scm_multiply_ratios(Value a, Value b)
{
    ScmRatio x = scm_ratio(a), y = scm_ratio(b);
    Value down = scm_integer_gcd(x.numerator, y.denominator);
    Value up = scm_integer_gcd(y.numerator, x.denominator);
    return scm_from_lowest_terms(scm_multiply(scm_integer_exact_quotient(x.numerator, down),
                                              scm_integer_exact_quotient(y.numerator, up)),
                                 scm_multiply(scm_integer_exact_quotient(x.denominator, up),
                                              scm_integer_exact_quotient(y.denominator, down)));
}

Value scm_invert_ratio(Value q)
{
    if (q == scm_fixnum(0)) scm_fail_division();
    return scm_from_lowest_terms(scm_ratio(q).denominator, scm_ratio(q).numerator);
}

static ScmRatio exact_terms(Value x)
{
    if (!scm_is_rational(x)) scm_fail_type("a rational number", x);
    return scm_ratio(scm_exact(x));
}

Value scm_numerator(Value x)
{
    Value numerator = exact_terms(x).numerator;
    if (!scm_is_flonum(x)) return numerator;
    return scm_flonum(copysign(scm_to_double(numerator), scm_flonum_value(x)));
}

Value scm_denominator(Value x)
{
    Value denominator = exact_terms(x).denominator;
    return scm_is_flonum(x) ? scm_inexact(denominator) : denominator;
}
