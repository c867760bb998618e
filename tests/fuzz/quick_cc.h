/* The built-in functions of GNU C that generated code uses and TinyCC lacks. */

void abort(void);
double ceil(double), fabs(double), floor(double), rint(double), sqrt(double), trunc(double);
double nan(const char *);
double copysign(double, double), fma(double, double, double), ldexp(double, int);

#define __builtin_ceil ceil
#define __builtin_copysign copysign
#define __builtin_fabs fabs
#define __builtin_floor floor
#define __builtin_fma fma
#define __builtin_ldexp ldexp
#define __builtin_nan(payload) nan(payload)
#define __builtin_rint rint
#define __builtin_sqrt sqrt
#define __builtin_trunc trunc
#define __builtin_trap abort
#define __builtin_expect_with_probability(test, expected, probability) (test)

static inline int __builtin_isnan(double x) { return x != x; }

/* The runtime uses these only on signed words. */
#define CHECKED(name, instruction)                                                     \
    static inline int name(long a, long b, long *result)                               \
    {                                                                                  \
        unsigned char overflow;                                                        \
        __asm__(instruction " %2, %0; seto %1" : "+r"(a), "=q"(overflow) : "r"(b));    \
        *result = a;                                                                   \
        return overflow;                                                               \
    }
CHECKED(__builtin_add_overflow, "add")
CHECKED(__builtin_sub_overflow, "sub")
CHECKED(__builtin_mul_overflow, "imul")
#undef CHECKED

/* Without this note the linker makes the stack executable. */
__asm__(".pushsection .note.GNU-stack,\"\"; .popsection");

/* TinyCC has no vector types, which platform/wide.h would use. */
#define SCM_LANES_ARE_DEFINED
typedef struct { double low, high; } ScmLanes;
static inline ScmLanes scm_lanes_of(double low, double high) { return (ScmLanes){low, high}; }
#define scm_lanes_spread(x) scm_lanes_of(x, x)
#define scm_lanes_apply(a, operator, b) \
    scm_lanes_of((a).low operator (b).low, (a).high operator (b).high)
#define scm_lanes_negate(x) scm_lanes_of(-(x).low, -(x).high)
#define scm_lanes_abs(x) scm_lanes_of(fabs((x).low), fabs((x).high))
