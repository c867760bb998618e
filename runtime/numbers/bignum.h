/* Exact integers as GMP sees them. Operands are read where they lie, and results are written
 * straight into the heap, which is safe because nothing moves while a helper runs. */
#ifndef SCM_NUMBERS_BIGNUM_H
#define SCM_NUMBERS_BIGNUM_H

#include "numbers/numbers.h"

#include "heap/fail.h"

#include <gmp.h>

#pragma GCC visibility push(hidden)

_Static_assert(GMP_NUMB_BITS == 64, "a limb must be a word");

/* The size of the largest integer. Anything bigger fails as out of memory. */
#define SCM_MAX_INTEGER_BITS ((size_t)1 << 31)

#define scm_limbs(bignum) ((mp_limb_t *)scm_fields(bignum))

/* An integer's sign and magnitude. Zero has no limbs. */
typedef struct {
    const mp_limb_t *limbs;
    mp_size_t size;
    bool negative;
} ScmDigits;

SCM_INLINE mp_limb_t scm_fixnum_magnitude(Value fixnum)
{
    intptr_t integer = scm_fixnum_value(fixnum);
    return (mp_limb_t)(integer < 0 ? -integer : integer);
}

SCM_INLINE ScmDigits scm_digits_using(mp_limb_t *cell, Value n)
{
    if (scm_is_fixnum(n)) {
        *cell = scm_fixnum_magnitude(n);
        return (ScmDigits){cell, n != 0, (intptr_t)n < 0};
    }
    return (ScmDigits){scm_limbs(n), (mp_size_t)(scm_length(n) / sizeof(mp_limb_t)),
                       scm_header_kind(scm_header(n)) == SCM_NEGATIVE_BIGNUM};
}

SCM_INLINE mpz_srcptr scm_mpz_using(mpz_ptr view, ScmDigits n)
{
    mpz_t filled = MPZ_ROINIT_N((mp_limb_t *)n.limbs, (int)(n.negative ? -n.size : n.size));
    *view = *filled;
    return view;
}

/* Read-only views of an exact integer, which last until the end of the enclosing block. */
#define SCM_DIGITS(n) scm_digits_using(&(mp_limb_t){0}, n)
#define SCM_MPZ(n) scm_mpz_using((mpz_t){{0}}, SCM_DIGITS(n))

SCM_INLINE size_t scm_limb_count(Value n)
{
    return scm_is_fixnum(n) ? 1 : scm_length(n) / sizeof(mp_limb_t);
}

SCM_INLINE int scm_integer_sign(Value n)
{
    if (scm_is_fixnum(n)) return ((intptr_t)n > 0) - ((intptr_t)n < 0);
    return scm_header_kind(scm_header(n)) == SCM_NEGATIVE_BIGNUM ? -1 : 1;
}

SCM_INLINE bool scm_integer_is_odd(Value n)
{
    return (scm_is_fixnum(n) ? (mp_limb_t)scm_fixnum_value(n) : scm_limbs(n)[0]) & 1;
}

/* Room for a result. Fill every limb, then pass it to scm_finish_bignum. */
SCM_INLINE Value scm_begin_bignum(size_t limbs)
{
    if (scm_unlikely(limbs > SCM_MAX_INTEGER_BITS / GMP_NUMB_BITS + 1)) scm_fail_memory();
    return scm_make_raw(SCM_POSITIVE_BIGNUM, limbs * sizeof(mp_limb_t));
}

SCM_INLINE bool scm_fits_fixnum(mp_limb_t magnitude, bool negative)
{
    return magnitude <= (mp_limb_t)SCM_FIXNUM_MAX + negative;
}

/* Gives back a bignum that served as working space. */
SCM_INLINE void scm_discard_bignum(Value bignum)
{
    if (scm_fields(bignum) + scm_limb_count(bignum) == scm_hp) scm_hp = &scm_header(bignum);
}

/* Gives a result its sign and drops its leading zeros; it becomes a fixnum if it fits one. If it is
 * the latest allocation, the spare limbs go back to the nursery. */
SCM_INLINE Value scm_finish_bignum(Value bignum, bool negative)
{
    const mp_limb_t *limbs = scm_limbs(bignum);
    size_t capacity = scm_limb_count(bignum), size = capacity;
    while (size > 1 && limbs[size - 1] == 0) size--;

    if (size == 1 && scm_fits_fixnum(limbs[0], negative)) {
        Value fixnum = scm_fixnum(negative ? -limbs[0] : limbs[0]);
        scm_discard_bignum(bignum);
        return fixnum;
    }
    /* Spare limbs that cannot be given back are zeros, which a heap scan takes for fixnums. */
    if (scm_fields(bignum) + capacity == scm_hp) scm_hp -= capacity - size;
    ScmKind kind = negative ? SCM_NEGATIVE_BIGNUM : SCM_POSITIVE_BIGNUM;
    scm_header(bignum) = SCM_HEADER(kind, size * sizeof(mp_limb_t));
    return bignum;
}

/* GMP knows no heap limit, and aborts when malloc refuses it. This fails first, with a condition,
 * if the limit or the system has no room for the temporaries of an operation on so many limbs. */
void scm_require_workspace(size_t limbs);

/* The destination for what only GMP's mpz layer computes. It is static, so a failure leaks
 * nothing. `limbs` bounds the operands and the result. */
mpz_ptr scm_scratch(size_t limbs);
/* Copies that result into the heap. */
Value scm_take_scratch(void);

/* Operations on exact integers. A divisor is not zero. */

int scm_compare_integers(Value a, Value b);
Value scm_add_integers(Value a, Value b);
Value scm_subtract_integers(Value a, Value b);
Value scm_multiply_integers(Value a, Value b);
Value scm_integer_quotient(Value a, Value b);
Value scm_integer_remainder(Value a, Value b);
/* `b` must divide `a`. */
Value scm_integer_exact_quotient(Value a, Value b);
Value scm_integer_gcd(Value a, Value b);
Value scm_integer_power(Value base, Value natural);
Value scm_shift_integer(Value n, intptr_t count);

#pragma GCC visibility pop

#endif
