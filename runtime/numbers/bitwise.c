/* Bitwise operations on integers of any size. */
#include "numbers/tower.h"

#include "numbers/bitwise.h"

SCM_INLINE Value logical(void operation(mpz_ptr, mpz_srcptr, mpz_srcptr), Value a, Value b)
{
    scm_require_exact_integer(a);
    scm_require_exact_integer(b);
    operation(scm_scratch(scm_limb_count(a) + scm_limb_count(b)), SCM_MPZ(a), SCM_MPZ(b));
    return scm_take_scratch();
}

static bool is_small_mask(Value n) { return scm_is_fixnum(n) && (intptr_t)n >= 0; }

static Value low_bits(Value bignum, Value mask)
{
    mp_limb_t low = scm_limbs(bignum)[0];
    return scm_fixnum(scm_integer_sign(bignum) < 0 ? -low : low) & mask;
}

Value scm_bitwise_and_slowly(Value a, Value b)
{
    /* Hash functions mask an overflowed product at every step. */
    if (scm_is_bignum(a) && is_small_mask(b)) return low_bits(a, b);
    if (scm_is_bignum(b) && is_small_mask(a)) return low_bits(b, a);
    return logical(mpz_and, a, b);
}

Value scm_bitwise_ior_slowly(Value a, Value b) { return logical(mpz_ior, a, b); }
Value scm_bitwise_xor_slowly(Value a, Value b) { return logical(mpz_xor, a, b); }

Value scm_bitwise_not_slowly(Value n)
{
    scm_require_exact_integer(n);
    return scm_subtract_integers(scm_fixnum(-1), n);
}

/* Every integer is far shorter than the greatest fixnum, so that can stand for any more bits. */
static intptr_t clamped(Value count)
{
    if (scm_is_fixnum(count)) return scm_fixnum_value(count);
    return scm_integer_sign(count) * SCM_FIXNUM_MAX;
}

Value scm_arithmetic_shift_slowly(Value n, Value count)
{
    scm_require_exact_integer(n);
    scm_require_exact_integer(count);
    return scm_shift_integer(n, clamped(count));
}

bool scm_is_bit_set_slowly(Value index, Value n)
{
    if (!scm_is_exact_integer(index) || scm_integer_sign(index) < 0)
        scm_fail_type("a non-negative exact integer", index);
    scm_require_exact_integer(n);
    return mpz_tstbit(SCM_MPZ(n), (mp_bitcnt_t)clamped(index));
}

/* These two measure the complement of a negative number, which is its magnitude less one. */

static uint64_t without_sign_bits(Value fixnum)
{
    intptr_t n = scm_fixnum_value(fixnum);
    return (uint64_t)(n < 0 ? ~n : n);
}

Value scm_bit_count(Value n)
{
    if (scm_is_fixnum(n)) return scm_fixnum(__builtin_popcountll(without_sign_bits(n)));
    scm_require_exact_integer(n);
    ScmDigits x = SCM_DIGITS(n);
    size_t ones = mpn_popcount(x.limbs, x.size);
    return scm_fixnum(x.negative ? ones - 1 + mpn_scan1(x.limbs, 0) : ones);
}

Value scm_integer_length(Value n)
{
    if (scm_is_fixnum(n)) return scm_fixnum(63 - __builtin_clzll(without_sign_bits(n) << 1 | 1));
    scm_require_exact_integer(n);
    ScmDigits x = SCM_DIGITS(n);
    size_t bits = mpn_sizeinbase(x.limbs, x.size, 2);
    return scm_fixnum(bits - (x.negative && mpn_scan1(x.limbs, 0) == bits - 1));
}
