/* Characters. ASCII is handled inline, and the rest by Unicode's tables. */
#ifndef SCM_TEXT_CHARACTERS_H
#define SCM_TEXT_CHARACTERS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

/* lib/schemeopt/internal/char-sets.sld knows these bits too. */
typedef enum {
    SCM_ALPHABETIC = 1 << 0,
    SCM_DECIMAL_DIGIT = 1 << 1,
    SCM_WHITE_SPACE = 1 << 2,
    SCM_UPPERCASE = 1 << 3,
    SCM_LOWERCASE = 1 << 4,
    SCM_CASED = 1 << 5,
    SCM_CASE_IGNORABLE = 1 << 6,
    SCM_VISIBLE = 1 << 7,        /* assigned, and no separator, control, format or private code */
    SCM_SPECIAL_CASING = 1 << 8, /* a full case mapping differs from the simple one */
} ScmProperty;

typedef enum { SCM_UPCASE, SCM_DOWNCASE, SCM_FOLDCASE } ScmCase;

SCM_CONST bool scm_unicode_has(uint32_t code, ScmProperty property);
SCM_CONST uint32_t scm_unicode_simple_case(uint32_t code, ScmCase mapping);
/* A fixnum, or #f. */
SCM_CONST Value scm_unicode_digit(uint32_t code);
/* A vector of the codes at which having any of the `properties` begins or ends. */
Value scm_property_edges(Value properties);

#define scm_is_ascii(c) scm_likely((c) < scm_char(128))
#define scm_char_within(c, first, last) ((c) - scm_char(first) <= (Value)((last) - (first)) << 8)
#define SCM_ASCII_CASE_BIT ((Value)('a' - 'A') << 8)

/* A character's low byte is below 32, so shifting it leaves a fixnum's tag. */
#define scm_char_to_integer(c) ((Value)(c) >> 5)
#define scm_integer_to_char(code) ((Value)(code) << 5 | SCM_CHAR)

SCM_INLINE bool scm_is_scalar_value(Value code)
{
    return code < scm_fixnum(0xd800) || (code >= scm_fixnum(0xe000) && code < scm_fixnum(0x110000));
}

SCM_INLINE bool scm_char_alphabetic(Value c)
{
    if (scm_is_ascii(c)) return scm_char_within(c | SCM_ASCII_CASE_BIT, 'a', 'z');
    return scm_unicode_has(scm_char_code(c), SCM_ALPHABETIC);
}

SCM_INLINE bool scm_char_numeric(Value c)
{
    if (scm_is_ascii(c)) return scm_char_within(c, '0', '9');
    return scm_unicode_has(scm_char_code(c), SCM_DECIMAL_DIGIT);
}

SCM_INLINE bool scm_char_whitespace(Value c)
{
    if (scm_is_ascii(c)) return c == scm_char(' ') || scm_char_within(c, '\t', '\r');
    return scm_unicode_has(scm_char_code(c), SCM_WHITE_SPACE);
}

SCM_INLINE bool scm_char_upper_case(Value c)
{
    if (scm_is_ascii(c)) return scm_char_within(c, 'A', 'Z');
    return scm_unicode_has(scm_char_code(c), SCM_UPPERCASE);
}

SCM_INLINE bool scm_char_lower_case(Value c)
{
    if (scm_is_ascii(c)) return scm_char_within(c, 'a', 'z');
    return scm_unicode_has(scm_char_code(c), SCM_LOWERCASE);
}

SCM_INLINE Value scm_digit_value(Value c)
{
    if (scm_char_within(c, '0', '9')) return scm_fixnum(scm_char_code(c) - '0');
    return scm_is_ascii(c) ? SCM_FALSE : scm_unicode_digit(scm_char_code(c));
}

SCM_INLINE Value scm_char_in_case(Value c, ScmCase mapping)
{
    if (!scm_is_ascii(c)) return scm_char(scm_unicode_simple_case(scm_char_code(c), mapping));
    if (mapping == SCM_UPCASE) return scm_char_within(c, 'a', 'z') ? c - SCM_ASCII_CASE_BIT : c;
    return scm_char_within(c, 'A', 'Z') ? c + SCM_ASCII_CASE_BIT : c;
}

#define scm_char_upcase(c) scm_char_in_case(c, SCM_UPCASE)
#define scm_char_downcase(c) scm_char_in_case(c, SCM_DOWNCASE)
#define scm_char_foldcase(c) scm_char_in_case(c, SCM_FOLDCASE)

/* Functions, because C compilers warn of a macro that compares a variable with itself. */
SCM_INLINE bool scm_char_equal(Value left, Value right) { return left == right; }
SCM_INLINE bool scm_char_less(Value left, Value right) { return left < right; }
#define scm_char_greater(left, right) scm_char_less(right, left)
#define scm_char_at_most(left, right) (!scm_char_less(right, left))
#define scm_char_at_least(left, right) (!scm_char_less(left, right))

#define scm_char_ci_equal(left, right) (scm_char_foldcase(left) == scm_char_foldcase(right))
#define scm_char_ci_less(left, right) (scm_char_foldcase(left) < scm_char_foldcase(right))
#define scm_char_ci_greater(left, right) scm_char_ci_less(right, left)
#define scm_char_ci_at_most(left, right) (!scm_char_ci_less(right, left))
#define scm_char_ci_at_least(left, right) (!scm_char_ci_less(left, right))

#pragma GCC visibility pop

#endif
