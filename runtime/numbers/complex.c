/* Complex numbers. A real operand acts on each part alone: giving it an imaginary part of 0.0
 * would turn infinities into NaNs and lose the signs of zeros. */
#include "tower.h"

SCM_INLINE bool is_inexact_compnum(Value z)
{
    return scm_is_compnum(z) && scm_is_flonum(scm_fields(z)[0]);
}

SCM_INLINE double complex unpack(Value z)
{
    return CMPLX(scm_flonum_value(scm_fields(z)[0]), scm_flonum_value(scm_fields(z)[1]));
}

SCM_INLINE Value pack(double complex z)
{
    return scm_make_parts(SCM_COMPNUM, scm_flonum(creal(z)), scm_flonum(cimag(z)));
}

double complex scm_to_complex(Value z)
{
    ScmParts parts = scm_parts(scm_check_number(z));
    return CMPLX(scm_to_double(parts.real), scm_to_double(parts.imaginary));
}

Value scm_from_complex(double complex z) { return pack(z); }

Value scm_make_rectangular(Value real, Value imaginary)
{
    if (scm_both_immediate_flonums(real, imaginary))
        return scm_make_parts(SCM_COMPNUM, real, imaginary);
    scm_require_real(real);
    scm_require_real(imaginary);
    if (imaginary == scm_fixnum(0)) return real;
    if (scm_is_flonum(real) || scm_is_flonum(imaginary))
        return pack(CMPLX(scm_to_double(real), scm_to_double(imaginary)));
    return scm_make_parts(SCM_COMPNUM, real, imaginary);
}

Value scm_make_polar(Value magnitude, Value angle)
{
    double radius = scm_to_double(magnitude), radians = scm_to_double(angle);
    if (angle == scm_fixnum(0)) return magnitude;
    return pack(CMPLX(radius * cos(radians), radius * sin(radians)));
}

Value scm_real_part(Value z) { return scm_is_compnum(z) ? scm_fields(z)[0] : scm_check_number(z); }

Value scm_imag_part(Value z)
{
    return scm_parts(scm_is_compnum(z) ? z : scm_check_number(z)).imaginary;
}

static Value squared_magnitude(ScmParts z)
{
    return scm_add(scm_square(z.real), scm_square(z.imaginary));
}

Value scm_magnitude(Value z)
{
    if (is_inexact_compnum(z)) return scm_flonum(cabs(unpack(z)));
    if (scm_level(z) != SCM_COMPLEX_LEVEL) return scm_abs(z);
    return scm_sqrt(squared_magnitude(scm_parts(z)));
}

Value scm_angle(Value z)
{
    if (scm_level(z) <= SCM_RATIO_LEVEL && !scm_is_negative(z)) return scm_fixnum(0);
    return scm_atan(scm_parts(z).imaginary, scm_parts(z).real);
}

Value scm_add_complex(Value a, Value b)
{
    if (is_inexact_compnum(a) && is_inexact_compnum(b)) return pack(unpack(a) + unpack(b));
    ScmParts x = scm_parts(a), y = scm_parts(b);
    Value imaginary = !scm_is_compnum(a)   ? y.imaginary
                      : !scm_is_compnum(b) ? x.imaginary
                                           : scm_add(x.imaginary, y.imaginary);
    return scm_make_rectangular(scm_add(x.real, y.real), imaginary);
}

Value scm_subtract_complex(Value a, Value b)
{
    if (is_inexact_compnum(a) && is_inexact_compnum(b)) return pack(unpack(a) - unpack(b));
    ScmParts x = scm_parts(a), y = scm_parts(b);
    Value imaginary =
        scm_is_compnum(a) ? scm_subtract(x.imaginary, y.imaginary) : scm_negate(y.imaginary);
    return scm_make_rectangular(scm_subtract(x.real, y.real), imaginary);
}

static Value scale(ScmParts z, Value factor)
{
    return scm_make_rectangular(scm_multiply(z.real, factor), scm_multiply(z.imaginary, factor));
}

Value scm_multiply_complex(Value a, Value b)
{
    if (is_inexact_compnum(a) && is_inexact_compnum(b)) return pack(unpack(a) * unpack(b));
    ScmParts x = scm_parts(a), y = scm_parts(b);
    if (!scm_is_compnum(a)) return scale(y, a);
    if (!scm_is_compnum(b)) return scale(x, b);
    return scm_make_rectangular(
        scm_subtract(scm_multiply(x.real, y.real), scm_multiply(x.imaginary, y.imaginary)),
        scm_add(scm_multiply(x.real, y.imaginary), scm_multiply(x.imaginary, y.real)));
}

Value scm_divide_complex(Value a, Value b)
{
    ScmParts x = scm_parts(a), y = scm_parts(b);
    if (!scm_is_compnum(b))
        return scm_make_rectangular(scm_divide(x.real, b), scm_divide(x.imaginary, b));
    if (scm_is_inexact(a) || scm_is_inexact(b)) return pack(scm_to_complex(a) / scm_to_complex(b));
    Value conjugate = scm_make_rectangular(y.real, scm_negate(y.imaginary));
    return scm_divide(scm_multiply(a, conjugate), squared_magnitude(y));
}
