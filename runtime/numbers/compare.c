/* Predicates and comparisons. They are exact, so that = and < are transitive, and they allocate
 * nothing in the heap. */
#include "numbers/tower.h"

#include <string.h>

Value scm_check_number(Value z)
{
    scm_level(z);
    return z;
}

bool scm_is_rational(Value value)
{
    return scm_is_flonum(value) ? isfinite(scm_flonum_value(value)) : scm_is_real(value);
}

bool scm_is_integer(Value value)
{
    if (scm_is_exact_integer(value)) return true;
    if (!scm_is_flonum(value)) return false;
    double x = scm_flonum_value(value);
    return isfinite(x) && x == rint(x);
}

bool scm_is_inexact(Value z) { return scm_is_flonum(scm_parts(scm_check_number(z)).real); }
bool scm_is_exact(Value z) { return !scm_is_inexact(z); }

static bool has_part_of_class(Value z, int class)
{
    if (scm_is_exact(z)) return false;
    double complex parts = scm_to_complex(z);
    return fpclassify(creal(parts)) == class || fpclassify(cimag(parts)) == class;
}

bool scm_is_nan(Value z) { return has_part_of_class(z, FP_NAN); }
bool scm_is_infinite(Value z) { return has_part_of_class(z, FP_INFINITE); }
bool scm_is_finite(Value z) { return !scm_is_nan(z) && !scm_is_infinite(z); }

bool scm_is_odd_slowly(Value n)
{
    if (scm_is_exact_integer(n)) return scm_integer_is_odd(n);
    if (!scm_is_integer(n)) scm_fail_type("an integer", n);
    return fmod(scm_flonum_value(n), 2) != 0;
}

bool scm_is_even_slowly(Value n) { return !scm_is_odd_slowly(n); }

bool scm_numbers_eqv(Value a, Value b)
{
    if (a == b) return scm_is_number(a);
    if (!scm_is_object(a & b)) return scm_is_real_nan(a) && scm_is_real_nan(b);
    if (scm_header(a) != scm_header(b)) return false;
    if (scm_is_ratnum(a) || scm_is_compnum(a))
        return scm_numbers_eqv(scm_fields(a)[0], scm_fields(b)[0]) &&
               scm_numbers_eqv(scm_fields(a)[1], scm_fields(b)[1]);
    return scm_is_number(a) && memcmp(scm_fields(a), scm_fields(b), scm_length(a)) == 0;
}

/* One bit each, so that a comparison is a set of them. NaN is in no order with anything. */
typedef enum { UNORDERED = 0, LESS = 1, EQUAL = 2, GREATER = 4 } Order;

#define ORDER(a, b) ((a) < (b) ? LESS : (a) > (b) ? GREATER : (a) == (b) ? EQUAL : UNORDERED)

static Order order_of_sign(int sign) { return ORDER(sign, 0); }

static Order reversed(Order order)
{
    return order == LESS ? GREATER : order == GREATER ? LESS : order;
}

static mpq_srcptr mpq_using(mpq_ptr view, mpz_srcptr numerator, mpz_srcptr denominator)
{
    *mpq_numref(view) = *numerator;
    *mpq_denref(view) = *denominator;
    scm_require_workspace(mpz_size(numerator) + mpz_size(denominator));
    return view;
}

#define MPQ(ratio) mpq_using((mpq_t){0}, SCM_MPZ((ratio).numerator), SCM_MPZ((ratio).denominator))

static Order order_ratios(ScmRatio x, ScmRatio y)
{
    if (scm_both_fixnums(x.numerator | x.denominator, y.numerator | y.denominator)) {
        __int128 left = (__int128)(intptr_t)x.numerator * (intptr_t)y.denominator;
        __int128 right = (__int128)(intptr_t)y.numerator * (intptr_t)x.denominator;
        return ORDER(left, right);
    }
    return order_of_sign(mpq_cmp(MPQ(x), MPQ(y)));
}

static Order order_exact_and_double(Value exact, double y)
{
    /* Rounding keeps the order, so only a tie needs a closer look. */
    double x = scm_to_double(exact);
    if (x != y || scm_is_short_fixnum(exact)) return ORDER(x, y);
    if (isinf(y)) return y > 0 ? LESS : GREATER;

    mpq_srcptr left = MPQ(scm_ratio(exact));
    mpq_t right;
    mpq_init(right);
    mpq_set_d(right, y);
    int sign = mpq_cmp(left, right);
    mpq_clear(right);
    return order_of_sign(sign);
}

static SCM_NOINLINE Order order_reals(Value a, Value b)
{
    if (scm_is_exact_integer(a) && scm_is_exact_integer(b))
        return order_of_sign(scm_compare_integers(a, b));
    scm_require_real(a);
    scm_require_real(b);
    if (scm_is_flonum(a) && scm_is_flonum(b))
        return ORDER(scm_flonum_value(a), scm_flonum_value(b));
    if (scm_is_flonum(a)) return reversed(order_exact_and_double(b, scm_flonum_value(a)));
    if (scm_is_flonum(b)) return order_exact_and_double(a, scm_flonum_value(b));
    return order_ratios(scm_ratio(a), scm_ratio(b));
}

static SCM_NOINLINE bool numbers_equal(Value a, Value b)
{
    if (scm_common_level(a, b) != SCM_COMPLEX_LEVEL) return order_reals(a, b) == EQUAL;
    ScmParts x = scm_parts(a), y = scm_parts(b);
    return order_reals(x.real, y.real) == EQUAL && order_reals(x.imaginary, y.imaginary) == EQUAL;
}

#define COMPARISON(name, operator, otherwise)                                            \
    bool name(Value a, Value b)                                                          \
    {                                                                                    \
        if (scm_likely(scm_both_immediate_flonums(a, b)))                                \
            return scm_immediate_flonum_value(a) operator scm_immediate_flonum_value(b); \
        if (scm_both_fixnums(a, b)) return (intptr_t)a operator(intptr_t) b;             \
        if (scm_is_immediate_flonum(a) && scm_is_short_fixnum(b))                        \
            return scm_immediate_flonum_value(a) operator(double) scm_fixnum_value(b);   \
        if (scm_is_short_fixnum(a) && scm_is_immediate_flonum(b))                        \
            return (double)scm_fixnum_value(a) operator scm_immediate_flonum_value(b);   \
        return otherwise;                                                                \
    }

COMPARISON(scm_numbers_equal_slowly, ==, numbers_equal(a, b))
COMPARISON(scm_less_slowly, <, order_reals(a, b) == LESS)
COMPARISON(scm_greater_slowly, >, order_reals(a, b) == GREATER)
COMPARISON(scm_less_or_equal_slowly, <=, order_reals(a, b) & (LESS | EQUAL))
COMPARISON(scm_greater_or_equal_slowly, >=, order_reals(a, b) & (GREATER | EQUAL))

bool scm_is_zero_slowly(Value z) { return scm_numbers_equal_slowly(z, scm_fixnum(0)); }
bool scm_is_positive_slowly(Value x) { return scm_greater_slowly(x, scm_fixnum(0)); }
bool scm_is_negative_slowly(Value x) { return scm_less_slowly(x, scm_fixnum(0)); }

/* `b` if it lies on that side of `a` or is NaN, and otherwise `a`. */
SCM_INLINE Value extreme(Value a, Value b, Order side)
{
    if (!scm_is_flonum(a) && !scm_is_flonum(b)) return order_reals(b, a) == side ? b : a;
    double x = scm_is_flonum(a) ? scm_flonum_value(a) : scm_to_double(a);
    double y = scm_is_flonum(b) ? scm_flonum_value(b) : scm_to_double(b);
    return scm_flonum(ORDER(y, x) == side || isnan(y) ? y : x);
}

Value scm_min_slowly(Value a, Value b) { return extreme(a, b, LESS); }
Value scm_max_slowly(Value a, Value b) { return extreme(a, b, GREATER); }
