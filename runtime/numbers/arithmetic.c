/* The four operations on numbers of any kind. Each first tries the common operands, in a
 * function so small that it needs no stack frame. */
#include "numbers/tower.h"

#define FLONUM(x) scm_immediate_flonum_value(x)
#define FIXNUM(n) scm_fixnum_value(n)

#define RETURN_IF_FLONUM_RESULT(a, operator, b)                      \
    do {                                                             \
        if (scm_likely(scm_both_immediate_flonums(a, b)))            \
            return scm_flonum(FLONUM(a) operator FLONUM(b));         \
        if (scm_is_fixnum(b) && scm_is_immediate_flonum(a))          \
            return scm_flonum(FLONUM(a) operator(double) FIXNUM(b)); \
        if (scm_is_fixnum(a) && scm_is_immediate_flonum(b))          \
            return scm_flonum((double)FIXNUM(a) operator FLONUM(b)); \
    } while (0)

static SCM_NOINLINE Value add(Value a, Value b)
{
    switch (scm_common_level(a, b)) {
    case SCM_INTEGER_LEVEL: return scm_add_integers(a, b);
    case SCM_RATIO_LEVEL: return scm_add_ratios(a, b);
    case SCM_FLONUM_LEVEL: return scm_flonum(scm_to_double(a) + scm_to_double(b));
    default: return scm_add_complex(a, b);
    }
}

static SCM_NOINLINE Value subtract(Value a, Value b)
{
    switch (scm_common_level(a, b)) {
    case SCM_INTEGER_LEVEL: return scm_subtract_integers(a, b);
    case SCM_RATIO_LEVEL: return scm_add_ratios(a, scm_negate(b));
    case SCM_FLONUM_LEVEL: return scm_flonum(scm_to_double(a) - scm_to_double(b));
    default: return scm_subtract_complex(a, b);
    }
}

static SCM_NOINLINE Value multiply(Value a, Value b)
{
    switch (scm_common_level(a, b)) {
    case SCM_INTEGER_LEVEL: return scm_multiply_integers(a, b);
    case SCM_RATIO_LEVEL: return scm_multiply_ratios(a, b);
    case SCM_FLONUM_LEVEL: return scm_flonum(scm_to_double(a) * scm_to_double(b));
    default: return scm_multiply_complex(a, b);
    }
}

static SCM_NOINLINE Value divide(Value a, Value b)
{
    switch (scm_common_level(a, b)) {
    case SCM_INTEGER_LEVEL: return scm_divide_integers(a, b);
    case SCM_RATIO_LEVEL: return scm_multiply_ratios(a, scm_invert_ratio(b));
    case SCM_FLONUM_LEVEL: return scm_flonum(scm_to_double(a) / scm_to_double(b));
    default: return scm_divide_complex(a, b);
    }
}

Value scm_add_slowly(Value a, Value b)
{
    RETURN_IF_FLONUM_RESULT(a, +, b);
    intptr_t sum;
    if (scm_both_fixnums(a, b) && !__builtin_add_overflow((intptr_t)a, (intptr_t)b, &sum))
        return (Value)sum;
    if (scm_is_compnum(a) && scm_is_compnum(b)) return scm_add_complex(a, b);
    return add(a, b);
}

Value scm_subtract_slowly(Value a, Value b)
{
    RETURN_IF_FLONUM_RESULT(a, -, b);
    intptr_t difference;
    if (scm_both_fixnums(a, b) && !__builtin_sub_overflow((intptr_t)a, (intptr_t)b, &difference))
        return (Value)difference;
    if (scm_is_compnum(a) && scm_is_compnum(b)) return scm_subtract_complex(a, b);
    return subtract(a, b);
}

Value scm_multiply_slowly(Value a, Value b)
{
    RETURN_IF_FLONUM_RESULT(a, *, b);
    intptr_t product;
    if (scm_both_fixnums(a, b) && !__builtin_mul_overflow(FIXNUM(a), (intptr_t)b, &product))
        return (Value)product;
    if (scm_is_compnum(a) && scm_is_compnum(b)) return scm_multiply_complex(a, b);
    return multiply(a, b);
}

Value scm_divide_slowly(Value a, Value b)
{
    RETURN_IF_FLONUM_RESULT(a, /, b);
    return scm_both_fixnums(a, b) ? scm_divide_integers(a, b) : divide(a, b);
}

Value scm_negate_slowly(Value z)
{
    if (scm_is_flonum(z)) return scm_flonum(-scm_flonum_value(z));
    if (scm_level(z) == SCM_INTEGER_LEVEL) return scm_subtract_integers(scm_fixnum(0), z);
    Value first = scm_fields(z)[0], second = scm_fields(z)[1];
    if (scm_is_ratnum(z)) return scm_make_parts(SCM_RATNUM, scm_negate(first), second);
    return scm_make_parts(SCM_COMPNUM, scm_negate(first), scm_negate(second));
}

Value scm_abs_slowly(Value x)
{
    if (scm_is_flonum(x)) return scm_flonum(fabs(scm_flonum_value(x)));
    return scm_is_negative(x) ? scm_negate(x) : x;
}
