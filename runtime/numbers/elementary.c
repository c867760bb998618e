/* Roots, powers, logarithms and trigonometry. Only sqrt and expt have exact results. */
#include "numbers/tower.h"
#include "numbers/unboxed.h"

#include <float.h>

/* The binary order of a number that is huge, and yet far from overflowing. */
enum { LARGE_ORDER = 500 };

/* About the binary logarithm of an exact rational's magnitude, give or take one. */
static long binary_order(Value q)
{
    ScmRatio terms = scm_ratio(q);
    return (long)mpz_sizeinbase(SCM_MPZ(terms.numerator), 2) -
           (long)mpz_sizeinbase(SCM_MPZ(terms.denominator), 2);
}

static Value times_power_of_two(Value z, long exponent)
{
    return scm_multiply(z, scm_expt(scm_fixnum(2), scm_fixnum(exponent)));
}

static Value larger_part(Value z)
{
    ScmParts parts = scm_parts(z);
    return scm_max(scm_abs(parts.real), scm_abs(parts.imaginary));
}

/* An exact number may lie outside the range of normal doubles although its logarithm, root or angle
 * does not. This is the exponent of the power of two by which to divide it first, or 0 if there is
 * no need. It is even, so that a square root can halve it. */
static long excess_order(Value z)
{
    if (scm_is_fixnum(z) || scm_is_inexact(z)) return 0;
    Value size = larger_part(z);
    return isnormal(scm_to_double(size)) ? 0 : binary_order(size) & ~1L;
}

static double complex scaled_down(Value z, long order)
{
    return scm_to_complex(order ? times_power_of_two(z, -order) : z);
}

/* Square roots. */

/* The root of a rational that is not negative, or #f if it is irrational. */
static Value rational_sqrt(Value q)
{
    ScmRatio terms = scm_ratio(q);
    Value top = scm_integer_sqrt(terms.numerator);
    if (scm_compare_integers(scm_square(top), terms.numerator) != 0) return SCM_FALSE;
    Value bottom = scm_integer_sqrt(terms.denominator);
    if (scm_compare_integers(scm_square(bottom), terms.denominator) != 0) return SCM_FALSE;
    return scm_from_lowest_terms(top, bottom);
}

static double irrational_sqrt(Value q)
{
    if (scm_is_short_fixnum(q)) return sqrt((double)scm_fixnum_value(q));
    /* Take some 60 bits of the root, and add a half for the rest, so that it rounds only once. */
    long scale = binary_order(q) / 2 - 60;
    Value root = scm_integer_sqrt(scm_floor(times_power_of_two(q, -2 * scale)));
    Value doubled = scm_add(scm_add(root, root), scm_fixnum(1));
    return scm_to_double(times_power_of_two(doubled, scale - 1));
}

static Value nonnegative_sqrt(Value x)
{
    if (scm_is_flonum(x)) return scm_flonum(sqrt(scm_flonum_value(x)));
    Value root = rational_sqrt(x);
    return scm_is_false(root) ? scm_flonum(irrational_sqrt(x)) : root;
}

/* The exact root of an exact compnum, or #f. */
static Value exact_complex_sqrt(Value z)
{
    Value magnitude = scm_magnitude(z);
    if (scm_is_flonum(magnitude)) return SCM_FALSE;
    ScmParts parts = scm_parts(z);
    Value real = rational_sqrt(scm_divide(scm_add(magnitude, parts.real), scm_fixnum(2)));
    if (scm_is_false(real)) return SCM_FALSE;
    return scm_make_rectangular(real, scm_divide(parts.imaginary, scm_add(real, real)));
}

static Value complex_sqrt(Value z)
{
    Value exact = scm_is_exact(z) ? exact_complex_sqrt(z) : SCM_FALSE;
    if (!scm_is_false(exact)) return exact;
    long order = excess_order(z);
    double complex root = csqrt(scaled_down(z, order));
    /* R7RS puts the whole negative axis on the upper side of the cut, whatever the zero's sign. */
    double imaginary = scm_is_zero(scm_imag_part(z)) && creal(root) == 0 ? fabs(cimag(root))
                                                                         : cimag(root);
    return scm_from_complex(CMPLX(scalbln(creal(root), order / 2), scalbln(imaginary, order / 2)));
}

Value scm_sqrt(Value z)
{
    if (scm_likely(scm_is_immediate_flonum(z) && scm_immediate_flonum_value(z) >= 0))
        return scm_flonum(sqrt(scm_immediate_flonum_value(z)));
    if (scm_level(z) == SCM_COMPLEX_LEVEL) return complex_sqrt(z);
    if (!scm_is_negative(z)) return nonnegative_sqrt(z);
    return scm_make_rectangular(scm_fixnum(0), nonnegative_sqrt(scm_negate(z)));
}

/* Logarithms and trigonometry. */

static Value natural_log(Value z)
{
    if (scm_is_flonum(z)) {
        /* -0.0 counts as negative. */
        double x = scm_with_plain_nan(scm_flonum_value(z));
        return signbit(x) ? scm_from_complex(CMPLX(log(-x), M_PI)) : scm_flonum(log(x));
    }
    long order = excess_order(z);
    double complex scaled = scaled_down(z, order);
    double excess = (double)order * M_LN2;
    if (scm_is_compnum(z) || scm_is_negative(z)) return scm_from_complex(clog(scaled) + excess);
    return scm_flonum(log(creal(scaled)) + excess);
}

Value scm_log(Value z, Value base)
{
    Value logarithm = natural_log(z);
    return base == SCM_ABSENT ? logarithm : scm_divide(logarithm, natural_log(base));
}

SCM_INLINE Value real_or_complex(Value z, double of_real(double),
                                 double complex of_complex(double complex))
{
    if (scm_is_flonum(z)) return scm_flonum(of_real(scm_flonum_value(z)));
    if (scm_is_real(z)) return scm_flonum(of_real(scm_to_double(z)));
    return scm_from_complex(of_complex(scm_to_complex(z)));
}

Value scm_exp(Value z) { return real_or_complex(z, exp, cexp); }
Value scm_sin(Value z) { return real_or_complex(z, sin, csin); }
Value scm_cos(Value z) { return real_or_complex(z, cos, ccos); }
Value scm_tan(Value z) { return real_or_complex(z, tan, ctan); }

/* asin or acos. Far from the origin, doubling `z` only adds log 2 to the size of the result's
 * imaginary part, which is how an exact `z` beyond the doubles is brought into their range. */
static Value inverse_of_wave(Value z, double of_real(double),
                             double complex of_complex(double complex))
{
    long order = excess_order(z), excess = order > 0 ? order - LARGE_ORDER : 0;
    double complex scaled = scaled_down(z, excess);
    if (scm_is_real(z)) {
        double x = creal(scaled);
        if (!(fabs(x) > 1)) return scm_flonum(of_real(x));
        /* R7RS's formulas approach the cut above 1 from below, and the cut below -1 from above. */
        scaled = CMPLX(x, copysign(0, -x));
    }
    double complex result = of_complex(scaled);
    double growth = copysign((double)excess * M_LN2, cimag(result));
    return scm_from_complex(CMPLX(creal(result), cimag(result) + growth));
}

Value scm_asin(Value z) { return inverse_of_wave(z, asin, casin); }
Value scm_acos(Value z) { return inverse_of_wave(z, acos, cacos); }

/* R7RS's formula approaches the cut above +i from the right, and the cut below -i from the left. An
 * inexact zero chooses the side by its sign. */
static Value arctangent(Value z)
{
    ScmParts parts = scm_parts(z);
    if (parts.real == scm_fixnum(0) && scm_less(parts.imaginary, scm_fixnum(-1)))
        z = scm_make_rectangular(scm_flonum(-0.0), parts.imaginary);
    return real_or_complex(z, atan, catan);
}

static bool is_zero_or_not_finite(Value x) { return !scm_is_finite(x) || scm_is_zero(x); }

/* Beside a zero, an infinity or a NaN, only the sign of an exact coordinate matters. */
static double coordinate(Value x)
{
    return excess_order(x) ? scm_integer_sign(scm_ratio(x).numerator) : scm_to_double(x);
}

/* The angle of a point, which scaling both coordinates does not change. */
static double angle_of(Value y, Value x)
{
    scm_require_real(y);
    scm_require_real(x);
    bool is_in_range = !excess_order(y) && !excess_order(x);
    if (is_in_range || is_zero_or_not_finite(y) || is_zero_or_not_finite(x))
        return atan2(coordinate(y), coordinate(x));
    Value point = scm_make_rectangular(scm_exact(x), scm_exact(y));
    return carg(scaled_down(point, binary_order(larger_part(point)) - LARGE_ORDER));
}

Value scm_atan(Value y, Value x)
{
    if (x == SCM_ABSENT) return arctangent(y);
    if (scm_both_immediate_flonums(y, x))
        return scm_flonum(atan2(scm_immediate_flonum_value(y), scm_immediate_flonum_value(x)));
    return scm_flonum(angle_of(y, x));
}

/* Powers. */

static Value power_by_squaring(Value base, Value natural)
{
    Value power = base;
    for (size_t bit = mpz_sizeinbase(SCM_MPZ(natural), 2) - 1; bit-- > 0;) {
        power = scm_square(power);
        if (mpz_tstbit(SCM_MPZ(natural), bit)) power = scm_multiply(power, base);
    }
    return power;
}

static double bits_of(Value n) { return scm_to_double(natural_log(n)) / M_LN2; }

/* Refuses at once what squaring would take minutes to find too large. */
static void require_room_for_power(Value compnum, Value natural)
{
    ScmParts parts = scm_parts(compnum);
    ScmRatio norm = scm_ratio(scm_add(scm_square(parts.real), scm_square(parts.imaginary)));
    Value denominator = scm_lcm(scm_denominator(parts.real), scm_denominator(parts.imaginary));
    double bits = fmax(bits_of(norm.numerator), bits_of(denominator)) / 2;
    if (bits * scm_to_double(natural) > (double)SCM_MAX_INTEGER_BITS) scm_fail_memory();
}

/* `base` is any number, and `exponent` an exact integer. The result is exact if the base is. */
static Value integer_power(Value base, Value exponent)
{
    if (scm_is_flonum(base)) {
        /* A huge exponent loses its parity on the way to a double. */
        double x = scm_flonum_value(base), power = scm_fl_expt(x, scm_to_double(exponent));
        return scm_flonum(scm_integer_is_odd(exponent) ? copysign(power, x) : power);
    }
    if (exponent == scm_fixnum(0)) return scm_is_exact(base) ? scm_fixnum(1) : scm_flonum(1);
    if (scm_integer_sign(exponent) < 0)
        return scm_reciprocal(integer_power(base, scm_negate(exponent)));
    if (scm_is_compnum(base)) {
        if (scm_is_exact(base)) require_room_for_power(base, exponent);
        return power_by_squaring(base, exponent);
    }
    ScmRatio terms = scm_ratio(base);
    return scm_from_lowest_terms(scm_integer_power(terms.numerator, exponent),
                                 scm_integer_power(terms.denominator, exponent));
}

static Value complex_power_of_zero(Value zero, Value exponent)
{
    if (scm_is_zero(exponent)) return scm_flonum(1);
    if (!scm_is_positive(scm_real_part(exponent))) scm_fail_division();
    return scm_is_exact(zero) && scm_is_exact(exponent) ? zero : scm_flonum(0);
}

/* A real that is not negative, to a real power. A base beyond the doubles is split as m * 2^order,
 * and its power is m^exponent * 2^(order * exponent), with that product taken exactly. */
static double positive_power(Value base, Value exponent)
{
    double y = scm_to_double(exponent);
    /* An exponent must not round to zero, since 0^0 is 1. */
    if (y == 0 && !scm_is_flonum(exponent)) y = copysign(DBL_MIN, y);
    long order = excess_order(base);
    /* Beyond a square, the power of such a base is zero or infinite however it is rounded. */
    if (order == 0 || !(fabs(y) < 2)) return scm_fl_expt(scm_to_double(base), y);
    Value shift = scm_multiply(scm_fixnum(order), scm_exact(exponent)), whole = scm_round(shift);
    double rest = pow(2, scm_to_double(scm_subtract(shift, whole)));
    return scalbln(pow(creal(scaled_down(base, order)), y) * rest, scm_fixnum_value(whole));
}

/* A negative base turns the power of its magnitude by half a circle for each unit of the exponent.
 * Whole circles are taken off before rounding, which would lose a large exponent's fraction. */
static Value real_power(Value base, Value exponent)
{
    if (scm_is_flonum(base) && scm_is_flonum(exponent)) {
        double x = scm_flonum_value(base), y = scm_flonum_value(exponent);
        if (!(x < 0) || y == rint(y)) return scm_flonum(scm_fl_expt(x, y));
    }
    Value size = scm_flonum(positive_power(scm_abs(base), exponent));
    if (!scm_is_negative(base) || !scm_is_finite(exponent)) return size;
    if (scm_is_integer(exponent)) return scm_is_odd(exponent) ? scm_negate(size) : size;
    Value circles = scm_round(scm_divide(exponent, scm_fixnum(2)));
    double halves = scm_to_double(scm_subtract(exponent, scm_add(circles, circles)));
    return scm_make_polar(size, scm_flonum(M_PI * halves));
}

Value scm_expt(Value base, Value exponent)
{
    if (scm_both_fixnums(base, exponent) && (intptr_t)exponent >= 0)
        return scm_integer_power(base, exponent);
    ScmLevel level = scm_common_level(base, exponent);
    if (scm_is_exact_integer(exponent)) return integer_power(base, exponent);
    if (level != SCM_COMPLEX_LEVEL) return real_power(base, exponent);
    if (scm_is_zero(base)) return complex_power_of_zero(base, exponent);
    return scm_exp(scm_multiply(exponent, natural_log(base)));
}
