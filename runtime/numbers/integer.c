/* Arithmetic on exact integers of any size. */
#include "numbers/bignum.h"

#include <math.h>

/* From this size of divisor on, it pays to compute a quotient without its remainder. */
#define LONG_DIVISOR 8

SCM_INLINE int compare_magnitudes(ScmDigits a, ScmDigits b)
{
    if (a.size != b.size) return a.size < b.size ? -1 : 1;
    return mpn_cmp(a.limbs, b.limbs, a.size);
}

int scm_compare_integers(Value a, Value b)
{
    if (scm_both_fixnums(a, b)) return ((intptr_t)a > (intptr_t)b) - ((intptr_t)a < (intptr_t)b);
    ScmDigits x = SCM_DIGITS(a), y = SCM_DIGITS(b);
    if (x.negative != y.negative) return x.negative ? -1 : 1;
    return x.negative ? compare_magnitudes(y, x) : compare_magnitudes(x, y);
}

/* The sum takes the sign of `larger`. */
SCM_INLINE Value add_ordered(ScmDigits larger, ScmDigits smaller)
{
    Value sum = scm_begin_bignum((size_t)larger.size + 1);
    mp_limb_t *limbs = scm_limbs(sum);
    if (larger.negative == smaller.negative)
        limbs[larger.size] = mpn_add(limbs, larger.limbs, larger.size, smaller.limbs, smaller.size);
    else
        limbs[larger.size] = mpn_sub(limbs, larger.limbs, larger.size, smaller.limbs, smaller.size);
    return scm_finish_bignum(sum, larger.negative);
}

/* Random number generators and hashes make integers of one or two limbs by the million. For those,
 * the processor's own arithmetic is quicker than a call of GMP. */
SCM_INLINE Value from_wide(__int128 wide)
{
    if (wide == (int64_t)wide) return scm_from_int64((int64_t)wide);
    __int128 magnitude = wide < 0 ? -wide : wide;
    Value integer = scm_begin_bignum(2);
    scm_limbs(integer)[0] = (mp_limb_t)magnitude;
    scm_limbs(integer)[1] = (mp_limb_t)(magnitude >> 64);
    return scm_finish_bignum(integer, wide < 0);
}

#define signed_limb(n) ((n).negative ? -(__int128)(n).limbs[0] : (__int128)(n).limbs[0])

static mp_limb_t remainder_by_limb(ScmDigits n, mp_limb_t divisor)
{
    if ((divisor & (divisor - 1)) == 0) return n.limbs[0] & (divisor - 1);
    if (n.size == 1) return n.limbs[0] % divisor;
    if (n.size == 2) return ((unsigned __int128)n.limbs[1] << 64 | n.limbs[0]) % divisor;
    return mpn_mod_1(n.limbs, n.size, divisor);
}

static Value add_or_subtract(Value a, Value b, bool subtract)
{
    if (b == scm_fixnum(0)) return a;
    ScmDigits x = SCM_DIGITS(a), y = SCM_DIGITS(b);
    y.negative ^= subtract;
    if (x.size == 1 && y.size == 1) return from_wide(signed_limb(x) + signed_limb(y));
    return compare_magnitudes(x, y) >= 0 ? add_ordered(x, y) : add_ordered(y, x);
}

Value scm_add_integers(Value a, Value b)
{
    if (scm_both_fixnums(a, b)) return scm_from_int64(scm_fixnum_value(a) + scm_fixnum_value(b));
    return add_or_subtract(a, b, false);
}

Value scm_subtract_integers(Value a, Value b)
{
    if (scm_both_fixnums(a, b)) return scm_from_int64(scm_fixnum_value(a) - scm_fixnum_value(b));
    return add_or_subtract(a, b, true);
}

/* GMP wants the longer operand first, and has quicker routines for one limb and for a square. */
Value scm_multiply_integers(Value a, Value b)
{
    if (scm_both_fixnums(a, b))
        return from_wide((__int128)scm_fixnum_value(a) * scm_fixnum_value(b));
    if (a == scm_fixnum(0) || b == scm_fixnum(1)) return a;
    if (b == scm_fixnum(0) || a == scm_fixnum(1)) return b;
    bool a_is_longer = scm_limb_count(a) >= scm_limb_count(b);
    ScmDigits x = SCM_DIGITS(a_is_longer ? a : b), y = SCM_DIGITS(a_is_longer ? b : a);

    size_t size = (size_t)(x.size + y.size);
    Value product = scm_begin_bignum(size);
    mp_limb_t *limbs = scm_limbs(product);
    if (y.size == 1) {
        limbs[x.size] = mpn_mul_1(limbs, x.limbs, x.size, y.limbs[0]);
    } else {
        scm_require_workspace(size);
        if (a == b)
            mpn_sqr(limbs, x.limbs, x.size);
        else
            mpn_mul(limbs, x.limbs, x.size, y.limbs, y.size);
    }
    return scm_finish_bignum(product, x.negative != y.negative);
}

Value scm_integer_quotient(Value a, Value b)
{
    if (scm_both_fixnums(a, b)) return scm_from_int64(scm_fixnum_value(a) / scm_fixnum_value(b));
    ScmDigits x = SCM_DIGITS(a), y = SCM_DIGITS(b);
    if (x.size < y.size) return scm_fixnum(0);
    if (y.size >= LONG_DIVISOR) {
        mpz_tdiv_q(scm_scratch((size_t)x.size), SCM_MPZ(a), SCM_MPZ(b));
        return scm_take_scratch();
    }
    Value quotient = scm_begin_bignum((size_t)(x.size - y.size + 1));
    mp_limb_t remainder[LONG_DIVISOR];
    if (y.size > 1) scm_require_workspace((size_t)x.size);
    mpn_tdiv_qr(scm_limbs(quotient), remainder, 0, x.limbs, x.size, y.limbs, y.size);
    return scm_finish_bignum(quotient, x.negative != y.negative);
}

/* The result has the sign of `a`. GMP must write a quotient too, which is allocated last so that it
 * can be given back. */
Value scm_integer_remainder(Value a, Value b)
{
    if (scm_both_fixnums(a, b)) return scm_fixnum(scm_fixnum_value(a) % scm_fixnum_value(b));
    ScmDigits x = SCM_DIGITS(a), y = SCM_DIGITS(b);
    if (x.size < y.size) return a;
    if (scm_is_fixnum(b)) {
        mp_limb_t magnitude = remainder_by_limb(x, y.limbs[0]);
        return scm_fixnum(x.negative ? -magnitude : magnitude);
    }
    Value remainder = scm_begin_bignum((size_t)y.size);
    Value quotient = scm_begin_bignum((size_t)(x.size - y.size + 1));
    scm_require_workspace((size_t)x.size);
    mpn_tdiv_qr(scm_limbs(quotient), scm_limbs(remainder), 0, x.limbs, x.size, y.limbs, y.size);
    scm_discard_bignum(quotient);
    return scm_finish_bignum(remainder, x.negative);
}

Value scm_integer_exact_quotient(Value a, Value b)
{
    if (b == scm_fixnum(1)) return a;
    if (scm_both_fixnums(a, b)) return scm_integer_quotient(a, b);
    mpz_divexact(scm_scratch(scm_limb_count(a)), SCM_MPZ(a), SCM_MPZ(b));
    return scm_take_scratch();
}

Value scm_integer_gcd(Value a, Value b)
{
    if (a == scm_fixnum(0)) return scm_abs(b);
    if (b == scm_fixnum(0)) return scm_abs(a);
    if (a == scm_fixnum(1) || b == scm_fixnum(1)) return scm_fixnum(1);
    ScmDigits x = SCM_DIGITS(a), y = SCM_DIGITS(b);
    if (y.size == 1) return scm_from_uint64(mpn_gcd_1(x.limbs, x.size, y.limbs[0]));
    if (x.size == 1) return scm_from_uint64(mpn_gcd_1(y.limbs, y.size, x.limbs[0]));
    mpz_gcd(scm_scratch((size_t)(x.size + y.size)), SCM_MPZ(a), SCM_MPZ(b));
    return scm_take_scratch();
}

Value scm_integer_sqrt(Value n)
{
    if (!scm_is_exact_integer(n) || scm_integer_sign(n) < 0)
        scm_fail_type("a non-negative exact integer", n);
    if (scm_is_fixnum(n)) {
        /* Rounding can carry the estimate up to the next integer, and no further. */
        intptr_t square = scm_fixnum_value(n), root = (intptr_t)sqrt((double)square);
        return scm_fixnum(root - (root * root > square));
    }
    ScmDigits x = SCM_DIGITS(n);
    Value root = scm_begin_bignum((size_t)(x.size + 1) / 2);
    scm_require_workspace((size_t)x.size);
    mpn_sqrtrem(scm_limbs(root), NULL, x.limbs, x.size);
    return scm_finish_bignum(root, false);
}

/* False if the power overflows a word. */
static bool word_power(int64_t base, int64_t natural, int64_t *power)
{
    for (*power = 1;; natural >>= 1) {
        if (natural & 1 && __builtin_mul_overflow(*power, base, power)) return false;
        if (natural <= 1 || base == 1) return true;
        if (__builtin_mul_overflow(base, base, &base)) return false;
    }
}

/* Tries a machine word first. Otherwise it estimates the size of the result, so that one too large
 * to hold fails at once. */
Value scm_integer_power(Value base, Value natural)
{
    if (scm_is_bignum(natural)) {
        if (base == scm_fixnum(0) || base == scm_fixnum(1)) return base;
        if (base == scm_fixnum(-1)) return scm_integer_is_odd(natural) ? base : scm_fixnum(1);
        scm_fail_memory();
    }
    int64_t count = scm_fixnum_value(natural), power;
    if (scm_is_fixnum(base) && word_power(scm_fixnum_value(base), count, &power))
        return scm_from_int64(power);
    if (base == scm_fixnum(2)) return scm_shift_integer(scm_fixnum(1), count);

    long exponent;
    double fraction = fabs(mpz_get_d_2exp(&exponent, SCM_MPZ(base)));
    double bits = (log2(fraction) + (double)exponent) * (double)count;
    if (bits > (double)SCM_MAX_INTEGER_BITS) scm_fail_memory();
    mpz_pow_ui(scm_scratch((size_t)bits / GMP_NUMB_BITS), SCM_MPZ(base), (unsigned long)count);
    return scm_take_scratch();
}

static Value shift_left(ScmDigits n, size_t count)
{
    mp_size_t whole = (mp_size_t)(count / GMP_NUMB_BITS);
    unsigned part = count % GMP_NUMB_BITS;
    Value shifted = scm_begin_bignum((size_t)(whole + n.size + 1));
    mp_limb_t *limbs = scm_limbs(shifted);
    mpn_zero(limbs, whole);
    limbs[whole + n.size] = part ? mpn_lshift(limbs + whole, n.limbs, n.size, part) : 0;
    if (!part) mpn_copyi(limbs + whole, n.limbs, n.size);
    return scm_finish_bignum(shifted, n.negative);
}

/* The floor of n / 2^count. */
static Value shift_right(ScmDigits n, size_t count)
{
    mp_size_t whole = (mp_size_t)(count / GMP_NUMB_BITS), size = n.size - whole;
    unsigned part = count % GMP_NUMB_BITS;
    if (size <= 0) return scm_fixnum(n.negative ? -1 : 0);
    Value shifted = scm_begin_bignum((size_t)size + 1);
    mp_limb_t *limbs = scm_limbs(shifted);
    if (part)
        mpn_rshift(limbs, n.limbs + whole, size, part);
    else
        mpn_copyi(limbs, n.limbs + whole, size);
    /* Rounding is downwards, so a negative number that loses a one bit grows in magnitude. */
    bool grows = n.negative && mpn_scan1(n.limbs, 0) < count;
    limbs[size] = grows ? mpn_add_1(limbs, limbs, size, 1) : 0;
    return scm_finish_bignum(shifted, n.negative);
}

Value scm_shift_integer(Value n, intptr_t count)
{
    if (n == scm_fixnum(0) || count == 0) return n;
    return count > 0 ? shift_left(SCM_DIGITS(n), (size_t)count)
                     : shift_right(SCM_DIGITS(n), (size_t)-count);
}
