/* The C library's real functions, for SRFI 144: scm_fl_c_NAME on raw doubles, and scm_c_NAME on
 * flonums. As in numbers/unboxed.h, the C compiler must not know the inexact ones by name. */
#ifndef SCM_NUMBERS_C_FUNCTIONS_H
#define SCM_NUMBERS_C_FUNCTIONS_H

#include "heap/heap.h"

#define SCM_ON_ONE_FLONUM(name)                                  \
    SCM_INLINE Value scm_c_##name(Value x)                       \
    {                                                            \
        return scm_flonum(scm_fl_c_##name(scm_flonum_value(x))); \
    }
#define SCM_ON_TWO_FLONUMS(name)                                                      \
    SCM_INLINE Value scm_c_##name(Value x, Value y)                                   \
    {                                                                                 \
        return scm_flonum(scm_fl_c_##name(scm_flonum_value(x), scm_flonum_value(y))); \
    }
#define SCM_C_UNARY(name) \
    SCM_CONST double scm_fl_c_##name(double) SCM_LINKED_AS(#name); SCM_ON_ONE_FLONUM(name)
#define SCM_C_BINARY(name) \
    SCM_CONST double scm_fl_c_##name(double, double) SCM_LINKED_AS(#name); SCM_ON_TWO_FLONUMS(name)

SCM_C_UNARY(cbrt) SCM_C_UNARY(exp2) SCM_C_UNARY(expm1)
SCM_C_UNARY(log) SCM_C_UNARY(log1p) SCM_C_UNARY(log2) SCM_C_UNARY(log10) SCM_C_UNARY(logb)
SCM_C_UNARY(asin) SCM_C_UNARY(acos)
SCM_C_UNARY(sinh) SCM_C_UNARY(cosh) SCM_C_UNARY(tanh)
SCM_C_UNARY(asinh) SCM_C_UNARY(acosh) SCM_C_UNARY(atanh)
SCM_C_UNARY(tgamma) SCM_C_UNARY(lgamma) SCM_C_UNARY(erf) SCM_C_UNARY(erfc)
SCM_C_BINARY(nextafter) SCM_C_BINARY(hypot) SCM_C_BINARY(pow) SCM_C_BINARY(atan2) SCM_C_BINARY(fdim)
SCM_C_BINARY(fmod) SCM_C_BINARY(remainder)

#define scm_fl_c_sqrt __builtin_sqrt
SCM_ON_ONE_FLONUM(sqrt)
#define scm_fl_c_copysign __builtin_copysign
SCM_ON_TWO_FLONUMS(copysign)

/* Written out, since C leaves open which of two zeros is the result. */
SCM_INLINE double scm_fl_c_fmax(double x, double y) { return y > x || __builtin_isnan(x) ? y : x; }
SCM_INLINE double scm_fl_c_fmin(double x, double y) { return y < x || __builtin_isnan(x) ? y : x; }
SCM_ON_TWO_FLONUMS(fmax) SCM_ON_TWO_FLONUMS(fmin)

/* In these three, the caller sees to it that `n` fits an int. */
SCM_CONST double scm_first_bessel(int, double) SCM_LINKED_AS("jn");
SCM_CONST double scm_second_bessel(int, double) SCM_LINKED_AS("yn");
#define scm_fl_c_jn(n, x) scm_first_bessel((int)(n), x)
#define scm_fl_c_yn(n, x) scm_second_bessel((int)(n), x)
#define scm_fl_c_ldexp(x, n) __builtin_ldexp(x, (int)(n))
SCM_ON_TWO_FLONUMS(jn) SCM_ON_TWO_FLONUMS(yn) SCM_ON_TWO_FLONUMS(ldexp)

#define scm_fl_c_fma __builtin_fma
#define scm_c_fma(x, y, z) \
    scm_flonum(scm_fl_c_fma(scm_flonum_value(x), scm_flonum_value(y), scm_flonum_value(z)))

#endif
