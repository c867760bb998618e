/* What the files of the numeric tower share, above the integers. */
#ifndef SCM_NUMBERS_TOWER_H
#define SCM_NUMBERS_TOWER_H

#include "numbers/bignum.h"
#include "platform/libm.h"

#pragma GCC visibility push(hidden)

/* An operation on two numbers happens at the higher of their levels. */
typedef enum { SCM_INTEGER_LEVEL, SCM_RATIO_LEVEL, SCM_FLONUM_LEVEL, SCM_COMPLEX_LEVEL } ScmLevel;

/* Fails if `z` is not a number. */
SCM_INLINE ScmLevel scm_level(Value z)
{
    if (scm_is_exact_integer(z)) return SCM_INTEGER_LEVEL;
    if (scm_is_flonum(z)) return SCM_FLONUM_LEVEL;
    if (scm_is_ratnum(z)) return SCM_RATIO_LEVEL;
    if (scm_is_compnum(z)) return SCM_COMPLEX_LEVEL;
    scm_fail_type("a number", z);
}

SCM_INLINE ScmLevel scm_common_level(Value a, Value b)
{
    ScmLevel first = scm_level(a), second = scm_level(b);
    return first > second ? first : second;
}

SCM_INLINE void scm_require_real(Value x)
{
    if (!scm_is_real(x)) scm_fail_type("a real number", x);
}

SCM_INLINE void scm_require_exact_integer(Value n)
{
    if (!scm_is_exact_integer(n)) scm_fail_type("an exact integer", n);
}

SCM_INLINE bool scm_both_immediate_flonums(Value a, Value b)
{
    return (((a - SCM_TAG_FLONUM) | (b - SCM_TAG_FLONUM)) & 7) == 0;
}

/* Is this a fixnum that a double holds exactly? */
SCM_INLINE bool scm_is_short_fixnum(Value n)
{
    return scm_is_fixnum(n) && scm_fixnum_magnitude(n) <= (mp_limb_t)1 << 53;
}

SCM_INLINE Value scm_make_parts(ScmKind kind, Value first, Value second)
{
    Value number = scm_make_object(kind, 2);
    scm_fields(number)[0] = first;
    scm_fields(number)[1] = second;
    return number;
}

SCM_NORETURN SCM_COLD void scm_fail_division(void);

/* Exact rationals, integers included. */

typedef struct {
    Value numerator, denominator;
} ScmRatio;

SCM_INLINE ScmRatio scm_ratio(Value q)
{
    if (scm_is_ratnum(q)) return (ScmRatio){scm_fields(q)[0], scm_fields(q)[1]};
    return (ScmRatio){q, scm_fixnum(1)};
}

/* The terms must be coprime, and the denominator not zero. */
Value scm_from_lowest_terms(Value numerator, Value denominator);
Value scm_divide_integers(Value a, Value b);
Value scm_add_ratios(Value a, Value b);
Value scm_multiply_ratios(Value a, Value b);
Value scm_invert_ratio(Value q);

/* Complex numbers, reals included. */

typedef struct {
    Value real, imaginary;
} ScmParts;

SCM_INLINE ScmParts scm_parts(Value z)
{
    if (scm_is_compnum(z)) return (ScmParts){scm_fields(z)[0], scm_fields(z)[1]};
    return (ScmParts){z, scm_fixnum(0)};
}

double complex scm_to_complex(Value z);
Value scm_from_complex(double complex z);
/* At least one operand is a compnum. */
Value scm_add_complex(Value a, Value b);
Value scm_subtract_complex(Value a, Value b);
Value scm_multiply_complex(Value a, Value b);
Value scm_divide_complex(Value a, Value b);

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} ScmDecimal;

/* The shortest decimal that reads back as `x`, which is finite and above zero. */
ScmDecimal scm_shortest_decimal(double x);

/* Fails unless the optional argument is a radix. */
int scm_radix(Value radix);

#pragma GCC visibility pop

#endif
