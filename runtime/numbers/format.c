/* Numbers to text. Each `put_` function writes at `out` and returns the end of what it wrote. */
#include "numbers/tower.h"

#include "numbers/number_text.h"

#include <stdlib.h>
#include <string.h>

/* The digits of a flonum in the longest radix, which is 2, with sign and point. */
#define FLONUM_ROOM 1100
#define FIXNUM_ROOM 64

static char *put_text(char *out, const char *text, size_t size)
{
    return (char *)memcpy(out, text, size) + size;
}

#define put_literal(out, text) put_text(out, text, sizeof(text) - 1)

static char *put_zeros(char *out, int count)
{
    return (char *)memset(out, '0', (size_t)count) + count;
}

SCM_INLINE char *put_word(char *out, uint64_t word, unsigned radix)
{
    char digits[FIXNUM_ROOM], *end = digits + sizeof digits, *first = end;
    do *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[word % radix];
    while (word /= radix);
    return put_text(out, first, (size_t)(end - first));
}

/* Counts the digits first, to store them in place: copying bytes that were just stored is slow. */
static char *put_decimal_word(char *out, uint64_t word)
{
    char *end = out + 1;
    for (uint64_t power = 1, tenth = word / 10; power <= tenth; power *= 10) end++;
    for (char *next = end; next > out; word /= 10) *--next = (char)('0' + word % 10);
    return end;
}

static char *put_mpz(char *out, mpz_srcptr n, int radix)
{
    scm_require_workspace(mpz_size(n));
    return out + strlen(mpz_get_str(out, radix, n));
}

static char *put_integer(char *out, Value n, int radix)
{
    if (!scm_is_fixnum(n)) return put_mpz(out, SCM_MPZ(n), radix);
    if ((intptr_t)n < 0) *out++ = '-';
    if (radix == 10) return put_decimal_word(out, scm_fixnum_magnitude(n));
    return put_word(out, scm_fixnum_magnitude(n), (unsigned)radix);
}

/* Writes the digits with a point after the first `point` of them, padding with zeros. */
static char *put_positional(char *out, const char *digits, int count, int point)
{
    if (point <= 0)
        return put_text(put_zeros(put_literal(out, "0."), -point), digits, (size_t)count);
    if (point >= count)
        return put_literal(put_zeros(put_text(out, digits, (size_t)count), point - count), ".0");
    out = put_literal(put_text(out, digits, (size_t)point), ".");
    return put_text(out, digits + point, (size_t)(count - point));
}

static char *put_decimal(char *out, ScmDecimal decimal)
{
    char digits[FIXNUM_ROOM];
    int count = (int)(put_decimal_word(digits, decimal.digits) - digits);
    int point = count + decimal.exponent;
    if (-6 < point && point <= 21) return put_positional(out, digits, count, point);
    out = put_positional(out, digits, count, 1);
    out = point > 0 ? put_literal(out, "e+") : put_literal(out, "e-");
    return put_decimal_word(out, (uint64_t)abs(point - 1));
}

/* In a radix that is a power of two, every digit of a double can be written. */
static char *put_expansion(char *out, double x, int radix)
{
    int places = 0;
    for (; x != rint(x); x *= radix) places++;
    char digits[FLONUM_ROOM];
    mpz_ptr whole = scm_scratch(1);
    mpz_set_d(whole, x);
    int count = (int)(put_mpz(digits, whole, radix) - digits);
    return put_positional(out, digits, count, count - places);
}

static char *put_flonum(char *out, double x, int radix)
{
    if (isnan(x)) return put_literal(out, "+nan.0");
    if (isinf(x)) return x > 0 ? put_literal(out, "+inf.0") : put_literal(out, "-inf.0");
    if (signbit(x)) *out++ = '-';
    if (x == 0) return put_literal(out, "0.0");
    if (radix == 10) return put_decimal(out, scm_shortest_decimal(fabs(x)));
    return put_expansion(out, fabs(x), radix);
}

static char *put_real(char *out, Value x, int radix)
{
    if (scm_is_flonum(x)) return put_flonum(out, scm_flonum_value(x), radix);
    out = put_integer(out, scm_ratio(x).numerator, radix);
    if (!scm_is_ratnum(x)) return out;
    return put_integer(put_literal(out, "/"), scm_ratio(x).denominator, radix);
}

static bool is_written_with_sign(Value x)
{
    if (!scm_is_flonum(x)) return scm_integer_sign(scm_ratio(x).numerator) < 0;
    return signbit(scm_flonum_value(x)) || !isfinite(scm_flonum_value(x));
}

static char *put_complex(char *out, ScmParts z, int radix)
{
    if (z.real != scm_fixnum(0)) out = put_real(out, z.real, radix);
    if (z.imaginary == scm_fixnum(-1)) return put_literal(out, "-i");
    if (!is_written_with_sign(z.imaginary)) *out++ = '+';
    if (z.imaginary != scm_fixnum(1)) out = put_real(out, z.imaginary, radix);
    return put_literal(out, "i");
}

/* Enough for the text, and for one character after it. */
static size_t room_for(Value z, int radix)
{
    if (scm_is_fixnum(z)) return FIXNUM_ROOM;
    if (scm_is_flonum(z)) return FLONUM_ROOM;
    if (scm_is_bignum(z)) return mpz_sizeinbase(SCM_MPZ(z), radix) + 2;
    return room_for(scm_fields(z)[0], radix) + room_for(scm_fields(z)[1], radix) + 1;
}

static char *buffer_of(size_t size)
{
    static char usual[4096], *large;
    if (large) free(large);
    large = size > sizeof usual ? malloc(size) : NULL;
    if (size > sizeof usual && !large) scm_fail_memory();
    return large ? large : usual;
}

const char *scm_format_number(Value number, int radix, size_t *size)
{
    char *text = buffer_of(room_for(number, radix));
    char *end = scm_is_compnum(number) ? put_complex(text, scm_parts(number), radix)
                                       : put_real(text, number, radix);
    *end = '\0';
    *size = (size_t)(end - text);
    return text;
}

int scm_radix(Value radix)
{
    if (radix == SCM_ABSENT) return 10;
    intptr_t base = scm_fixnum_value(radix);
    if (!scm_is_fixnum(radix) || base < 2 || base > 36)
        scm_fail_type("a radix from 2 to 36", radix);
    return (int)base;
}

Value scm_number_to_string(Value z, Value radix)
{
    int base = scm_radix(radix);
    if (scm_is_inexact(z) && base != 10 && (base & (base - 1)) != 0)
        scm_fail_type("a radix of 10 or a power of two for an inexact number", radix);
    size_t size;
    const char *text = scm_format_number(z, base, &size);
    Value string = scm_make_raw(SCM_STRING, size * sizeof(uint32_t));
    for (size_t i = 0; i < size; i++) scm_string_chars(string)[i] = (uint8_t)text[i];
    return string;
}
