/* Between exact numbers and doubles. Rounding is to the nearest, and to even on a tie. */
#include "numbers/tower.h"

#include <float.h>

/* The weight of the least bit of the least double. */
#define LEAST_EXPONENT (DBL_MIN_EXP - DBL_MANT_DIG)

/* Rounds `magnitude` * 2^scale to a double. `magnitude` must have more bits than a double keeps,
 * and `truncated` says that the true value is slightly greater. The bits that are kept go up by one
 * if the first dropped bit is set, unless that is an exact tie and they are even. */
static double round_to_double(mpz_srcptr magnitude, long scale, bool truncated)
{
    long bits = (long)mpz_sizeinbase(magnitude, 2);
    if (bits + scale > DBL_MAX_EXP) return INFINITY;
    if (bits + scale < LEAST_EXPONENT) return 0;

    long dropped = bits - DBL_MANT_DIG;
    if (dropped + scale < LEAST_EXPONENT) dropped = LEAST_EXPONENT - scale;
    mp_size_t limb = dropped / GMP_NUMB_BITS;
    unsigned __int128 window =
        (unsigned __int128)mpz_getlimbn(magnitude, limb + 1) << 64 | mpz_getlimbn(magnitude, limb);
    uint64_t kept = (uint64_t)(window >> dropped % GMP_NUMB_BITS);

    mp_bitcnt_t half = (mp_bitcnt_t)dropped - 1;
    if (mpz_tstbit(magnitude, half) && (truncated || kept & 1 || mpz_scan1(magnitude, 0) < half))
        kept++;
    return ldexp((double)kept, (int)(dropped + scale));
}

static mpz_srcptr magnitude_using(mpz_ptr view, ScmDigits n)
{
    n.negative = false;
    return scm_mpz_using(view, n);
}

#define MAGNITUDE(n) magnitude_using((mpz_t){{0}}, SCM_DIGITS(n))

static double bignum_to_double(Value n)
{
    return scm_integer_sign(n) * round_to_double(MAGNITUDE(n), 0, false);
}

/* The nearest double. Dividing the terms as doubles is right only if both convert exactly;
 * otherwise the quotient is computed in integers, so that it is rounded once. */
static double ratio_to_double(ScmRatio q)
{
    if (scm_is_short_fixnum(q.numerator) && scm_is_short_fixnum(q.denominator))
        return (double)scm_fixnum_value(q.numerator) / (double)scm_fixnum_value(q.denominator);

    mpz_srcptr dividend = MAGNITUDE(q.numerator), divisor = MAGNITUDE(q.denominator);
    scm_require_workspace(mpz_size(dividend) + mpz_size(divisor));
    /* Scale the division so that its quotient has a few bits more than a double. */
    long scale = (long)mpz_sizeinbase(dividend, 2) - (long)mpz_sizeinbase(divisor, 2) - 60;
    mpz_t scaled, quotient, remainder;
    mpz_inits(scaled, quotient, remainder, NULL);
    mpz_mul_2exp(scaled, scale < 0 ? dividend : divisor, (mp_bitcnt_t)(scale < 0 ? -scale : scale));
    mpz_tdiv_qr(quotient, remainder, scale < 0 ? scaled : dividend, scale < 0 ? divisor : scaled);
    double magnitude = round_to_double(quotient, scale, mpz_sgn(remainder) != 0);
    mpz_clears(scaled, quotient, remainder, NULL);
    return scm_integer_sign(q.numerator) * magnitude;
}

double scm_to_double(Value x)
{
    if (scm_is_fixnum(x)) return (double)scm_fixnum_value(x);
    if (scm_is_flonum(x)) return scm_flonum_value(x);
    scm_require_real(x);
    return scm_is_ratnum(x) ? ratio_to_double(scm_ratio(x)) : bignum_to_double(x);
}

Value scm_inexact(Value z)
{
    if (scm_is_fixnum(z)) return scm_flonum((double)scm_fixnum_value(z));
    if (scm_is_inexact(z)) return z;
    return scm_is_compnum(z) ? scm_from_complex(scm_to_complex(z)) : scm_flonum(scm_to_double(z));
}

static Value flonum_to_exact(Value flonum)
{
    double x = scm_flonum_value(flonum);
    if (fabs(x) < 0x1p60 && (double)(intptr_t)x == x) return scm_fixnum((intptr_t)x);
    if (!isfinite(x)) scm_fail_type("a finite number", flonum);

    int exponent;
    int64_t significand = (int64_t)ldexp(frexp(x, &exponent), DBL_MANT_DIG);
    int zeros = __builtin_ctzll((uint64_t)significand);
    Value odd = scm_fixnum(significand >> zeros);
    exponent += zeros - DBL_MANT_DIG;
    if (exponent >= 0) return scm_shift_integer(odd, exponent);
    return scm_from_lowest_terms(odd, scm_shift_integer(scm_fixnum(1), -exponent));
}

Value scm_exact(Value z)
{
    if (scm_is_fixnum(z)) return z;
    if (scm_is_flonum(z)) return flonum_to_exact(z);
    if (scm_is_exact(z)) return z;
    ScmParts parts = scm_parts(z);
    return scm_make_rectangular(flonum_to_exact(parts.real), flonum_to_exact(parts.imaginary));
}
