/* The C library's mathematics, real and complex. */
#ifndef SCM_PLATFORM_LIBM_H
#define SCM_PLATFORM_LIBM_H

#include <complex.h>
#include <math.h>

/* glibc defines this for GCC only. */
#ifndef CMPLX
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

#endif
