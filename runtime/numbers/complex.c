/* Complex numbers. A real operand acts on each part alone: giving it an imaginary part of 0.0
 * would turn infinities into NaNs and lose the signs of zeros. */
#include "numbers/tower.h"

static SCM_NOINLINE Value pack_slowly(double real, double imaginary)
{
    return scm_make_parts(SCM_COMPNUM, scm_flonum(real), scm_flonum(imaginary));
}

/* A compnum of two doubles. Its only call is a tail call, so its callers need no stack frame. */
SCM_INLINE Value pack(double real, double imaginary)
{
    Value first = scm_encode_flonum(scm_double_to_bits(real));
    Value second = scm_encode_flonum(scm_double_to_bits(imaginary));
    Value *object = scm_hp;
    if (scm_unlikely(!scm_both_immediate_flonums(first, second) || object + 3 > scm.heap_limit))
        return pack_slowly(real, imaginary);
    object[0] = SCM_HEADER(SCM_COMPNUM, 2);
    object[1] = first;
    object[2] = second;
    scm_hp += 3;
    return SCM_TAGGED(object, SCM_TAG_OBJECT);
}

double complex scm_to_complex(Value z)
{
    ScmParts parts = scm_parts(scm_check_number(z));
    /* C's complex functions may copy a NaN's sign to a zero or an infinity. */
    return CMPLX(scm_with_plain_nan(scm_to_double(parts.real)),
                 scm_with_plain_nan(scm_to_double(parts.imaginary)));
}

Value scm_from_complex(double complex z) { return pack_slowly(creal(z), cimag(z)); }

Value scm_make_rectangular(Value real, Value imaginary)
{
    if (scm_both_immediate_flonums(real, imaginary))
        return scm_make_parts(SCM_COMPNUM, real, imaginary);
    scm_require_real(real);
    scm_require_real(imaginary);
    if (imaginary == scm_fixnum(0)) return real;
    if (scm_is_flonum(real) || scm_is_flonum(imaginary))
        return pack(scm_to_double(real), scm_to_double(imaginary));
    return scm_make_parts(SCM_COMPNUM, real, imaginary);
}

Value scm_make_polar(Value magnitude, Value angle)
{
    double radius = scm_to_double(magnitude), radians = scm_to_double(angle);
    if (angle == scm_fixnum(0)) return magnitude;
    return pack(radius * cos(radians), radius * sin(radians));
}

static Value squared_magnitude(ScmParts z)
{
    return scm_add(scm_square(z.real), scm_square(z.imaginary));
}

Value scm_magnitude(Value z)
{
    if (scm_level(z) != SCM_COMPLEX_LEVEL) return scm_abs(z);
    if (scm_is_inexact(z)) return scm_flonum(cabs(scm_to_complex(z)));
    return scm_sqrt(squared_magnitude(scm_parts(z)));
}

Value scm_angle(Value z)
{
    if (scm_level(z) <= SCM_RATIO_LEVEL && !scm_is_negative(z)) return scm_fixnum(0);
    return scm_atan(scm_parts(z).imaginary, scm_parts(z).real);
}

static SCM_NOINLINE Value add_parts(Value a, Value b)
{
    ScmParts x = scm_parts(a), y = scm_parts(b);
    Value imaginary = !scm_is_compnum(a)   ? y.imaginary
                      : !scm_is_compnum(b) ? x.imaginary
                                           : scm_add(x.imaginary, y.imaginary);
    return scm_make_rectangular(scm_add(x.real, y.real), imaginary);
}

static SCM_NOINLINE Value subtract_parts(Value a, Value b)
{
    ScmParts x = scm_parts(a), y = scm_parts(b);
    Value imaginary =
        scm_is_compnum(a) ? scm_subtract(x.imaginary, y.imaginary) : scm_negate(y.imaginary);
    return scm_make_rectangular(scm_subtract(x.real, y.real), imaginary);
}

static Value scale(ScmParts z, Value factor)
{
    return scm_make_rectangular(scm_multiply(z.real, factor), scm_multiply(z.imaginary, factor));
}

static SCM_NOINLINE Value multiply_parts(Value a, Value b)
{
    ScmParts x = scm_parts(a), y = scm_parts(b);
    if (!scm_is_compnum(a)) return scale(y, a);
    if (!scm_is_compnum(b)) return scale(x, b);
    return scm_make_rectangular(
        scm_subtract(scm_multiply(x.real, y.real), scm_multiply(x.imaginary, y.imaginary)),
        scm_add(scm_multiply(x.real, y.imaginary), scm_multiply(x.imaginary, y.real)));
}

/* The usual case, in which all four parts are immediate flonums. */
SCM_INLINE bool are_plain(Value a, Value b)
{
    return scm_is_compnum(a) && scm_is_compnum(b) &&
           scm_both_immediate_flonums(scm_fields(a)[0], scm_fields(a)[1]) &&
           scm_both_immediate_flonums(scm_fields(b)[0], scm_fields(b)[1]);
}

#define REAL(z) scm_immediate_flonum_value(scm_fields(z)[0])
#define IMAGINARY(z) scm_immediate_flonum_value(scm_fields(z)[1])

Value scm_add_complex(Value a, Value b)
{
    if (!are_plain(a, b)) return add_parts(a, b);
    return pack(REAL(a) + REAL(b), IMAGINARY(a) + IMAGINARY(b));
}

Value scm_subtract_complex(Value a, Value b)
{
    if (!are_plain(a, b)) return subtract_parts(a, b);
    return pack(REAL(a) - REAL(b), IMAGINARY(a) - IMAGINARY(b));
}

Value scm_multiply_complex(Value a, Value b)
{
    if (!are_plain(a, b)) return multiply_parts(a, b);
    return pack(REAL(a) * REAL(b) - IMAGINARY(a) * IMAGINARY(b),
                REAL(a) * IMAGINARY(b) + IMAGINARY(a) * REAL(b));
}

Value scm_divide_complex(Value a, Value b)
{
    ScmParts x = scm_parts(a), y = scm_parts(b);
    if (!scm_is_compnum(b))
        return scm_make_rectangular(scm_divide(x.real, b), scm_divide(x.imaginary, b));
    if (scm_is_inexact(a) || scm_is_inexact(b))
        return scm_from_complex(scm_to_complex(a) / scm_to_complex(b));
    Value conjugate = scm_make_rectangular(y.real, scm_negate(y.imaginary));
    return scm_divide(scm_multiply(a, conjugate), squared_magnitude(y));
}
