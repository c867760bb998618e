/* Text to numbers, by R7RS's grammar. Beyond it, the exponent markers of R5RS are accepted, and so
 * is a point in a radix that the caller gives, since number->string writes one. */
#include "numbers/tower.h"

#include "numbers/number_text.h"

#include <stdio.h>
#include <stdlib.h>

/* Past this an exponent only needs to stay huge. */
#define HUGE_EXPONENT ((int64_t)1 << 50)
/* No boundary between two roundings has this many significant digits. */
#define DECISIVE_DIGITS 800

typedef struct {
    const char *next, *end;
    int radix;
    bool has_radix_prefix;
    char exactness; /* 'e', 'i' or 0 */
    bool divides_by_zero;
} Scanner;

/* A run of digits, perhaps with a point among them. */
typedef struct {
    const char *first, *end;
    size_t count, places;
    bool has_point;
    bool fits; /* then `word` is their value, the point aside */
    uint64_t word;
} Digits;

/* A real as written. Its value is computed only once the whole text is known
 * to be a number, for `#e1e999999999999x` is merely not one. */
typedef struct {
    enum { INTEGER, RATIO, DECIMAL, INFINITE, NOT_A_NUMBER, UNIT } form;
    char sign; /* '+', '-' or 0 */
    Digits digits, denominator;
    int64_t exponent;
} Numeral;

static int lower(char c) { return 'A' <= c && c <= 'Z' ? c - 'A' + 'a' : c; }

static int digit_value(char c)
{
    if (scm_likely('0' <= c && c <= '9')) return c - '0';
    return 'a' <= lower(c) && lower(c) <= 'z' ? lower(c) - 'a' + 10 : 36;
}

static bool at_end(const Scanner *in) { return in->next == in->end; }

static bool accept(Scanner *in, char wanted)
{
    if (at_end(in) || lower(*in->next) != wanted) return false;
    in->next++;
    return true;
}

static bool accept_any(Scanner *in, const char *choices)
{
    for (; *choices; choices++)
        if (accept(in, *choices)) return true;
    return false;
}

SCM_INLINE bool accept_word(Scanner *in, const char *word)
{
    Scanner ahead = *in;
    for (; *word; word++)
        if (!accept(&ahead, *word)) return false;
    *in = ahead;
    return true;
}

static char scan_sign(Scanner *in) { return accept(in, '+') ? '+' : accept(in, '-') ? '-' : 0; }

static int radix_named(int letter)
{
    return letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'd' ? 10 : letter == 'x' ? 16 : 0;
}

static bool scan_prefixes(Scanner *in)
{
    while (accept(in, '#')) {
        int letter = at_end(in) ? 0 : lower(*in->next++);
        if (radix_named(letter) && !in->has_radix_prefix) {
            in->radix = radix_named(letter);
            in->has_radix_prefix = true;
        } else if ((letter == 'e' || letter == 'i') && !in->exactness) {
            in->exactness = (char)letter;
        } else {
            return false;
        }
    }
    return true;
}

/* Scans the longest run of digits, which may be empty, and computes its value while that fits a
 * word. */
SCM_INLINE Digits scan_digits(Scanner *in, bool allow_point)
{
    Digits digits = {.first = in->next, .fits = true};
    const char *next = in->next;
    for (; next < in->end; next++) {
        int digit = digit_value(*next);
        if (digit < in->radix) {
            digits.count++;
            digits.places += digits.has_point;
            digits.fits &= digits.word <= UINT64_MAX / 36 - 1;
            digits.word = digits.word * (uint64_t)in->radix + (uint64_t)digit;
        } else if (*next == '.' && allow_point && !digits.has_point) {
            digits.has_point = true;
        } else {
            break;
        }
    }
    digits.end = in->next = next;
    return digits;
}

static bool is_zero(const Digits *digits) { return digits->fits && digits->word == 0; }

static bool scan_exponent(Scanner *in, Numeral *numeral)
{
    if (at_end(in) || in->radix != 10 || !accept_any(in, "esfdl")) return true;
    char sign = scan_sign(in);
    Digits digits = scan_digits(in, false);
    bool is_huge = !digits.fits || digits.word > HUGE_EXPONENT;
    int64_t size = is_huge ? HUGE_EXPONENT : (int64_t)digits.word;
    numeral->form = DECIMAL;
    numeral->exponent = sign == '-' ? -size : size;
    return digits.count > 0;
}

/* Scans one real; false if there is none. A bare sign, as in `+i`, is accepted as the UNIT. A ratio
 * with a zero denominator is an infinity or a NaN under #i, and otherwise
 * sets `divides_by_zero`. */
static bool scan_numeral(Scanner *in, Numeral *numeral)
{
    numeral->sign = scan_sign(in);
    numeral->exponent = 0;
    if (numeral->sign && accept_word(in, "inf.0")) {
        numeral->form = INFINITE;
        return in->exactness != 'e';
    }
    if (numeral->sign && accept_word(in, "nan.0")) {
        numeral->form = NOT_A_NUMBER;
        return in->exactness != 'e';
    }
    numeral->digits = scan_digits(in, in->radix == 10 || !in->has_radix_prefix);
    if (numeral->digits.count == 0) {
        numeral->form = UNIT;
        return numeral->sign && !numeral->digits.has_point;
    }
    if (!numeral->digits.has_point && accept(in, '/')) {
        numeral->form = RATIO;
        numeral->denominator = scan_digits(in, false);
        if (!is_zero(&numeral->denominator)) return true;
        numeral->form = is_zero(&numeral->digits) ? NOT_A_NUMBER : INFINITE;
        in->divides_by_zero |= in->exactness != 'i';
        return numeral->denominator.count > 0;
    }
    numeral->form = numeral->digits.has_point ? DECIMAL : INTEGER;
    return scan_exponent(in, numeral);
}

/* The exact integer that the digits spell, ignoring any point. */
static Value integer_value(const Digits *digits, int radix)
{
    if (digits->fits) return scm_from_uint64(digits->word);
    uint8_t *values = scm_bytevector_bytes(scm_make_raw(SCM_BYTEVECTOR, digits->count));
    size_t count = 0;
    for (const char *c = digits->first; c < digits->end; c++)
        if (*c != '.' && (count > 0 || *c != '0')) values[count++] = (uint8_t)digit_value(*c);

    size_t capacity = (size_t)((double)count * log2(radix)) / GMP_NUMB_BITS + 2;
    Value integer = scm_begin_bignum(capacity);
    scm_require_workspace(capacity);
    mp_size_t size = mpn_set_str(scm_limbs(integer), values, count, radix);
    mpn_zero(scm_limbs(integer) + size, (mp_size_t)capacity - size);
    return scm_finish_bignum(integer, false);
}

/* Would the exact value of a decimal need an integer beyond the largest that there can be? */
static bool is_too_large(const Numeral *numeral, const Scanner *in)
{
    if (in->exactness != 'e' || numeral->form != DECIMAL || is_zero(&numeral->digits)) return false;
    double digits = (double)llabs(numeral->exponent) + (double)numeral->digits.count;
    return digits * log2(in->radix) > (double)SCM_MAX_INTEGER_BITS;
}

static Value exact_magnitude(const Numeral *numeral, int radix)
{
    if (numeral->form == UNIT) return scm_fixnum(1);
    Value integer = integer_value(&numeral->digits, radix);
    if (numeral->form == INTEGER || integer == scm_fixnum(0)) return integer;
    if (numeral->form == RATIO)
        return scm_divide(integer, integer_value(&numeral->denominator, radix));
    int64_t exponent = numeral->exponent - (int64_t)numeral->digits.places;
    return scm_multiply(integer, scm_expt(scm_fixnum(radix), scm_fixnum(exponent)));
}

/* The nearest double to digits * 10^exponent. strtod rounds correctly, and is given no point, whose
 * spelling depends on the locale. Digits beyond the decisive ones matter only by not all being
 * zero, which a final 1 stands for. */
static double long_decimal_value(const Digits *digits, int64_t exponent)
{
    char text[DECISIVE_DIGITS + 32];
    size_t count = 0;
    for (const char *c = digits->first; c < digits->end; c++) {
        if (*c == '.' || (count == 0 && *c == '0')) continue;
        if (count < DECISIVE_DIGITS) {
            text[count++] = *c;
        } else {
            exponent++;
            if (*c != '0') text[count - 1] = '1';
        }
    }
    if (count == 0) return 0;
    snprintf(text + count, sizeof text - count, "e%lld", (long long)exponent);
    return strtod(text, NULL);
}

static double decimal_value(const Numeral *numeral)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const Digits *digits = &numeral->digits;
    int64_t exponent = numeral->exponent - (int64_t)digits->places;
    if (!digits->fits || digits->word > (uint64_t)1 << 53 || llabs(exponent) > 22)
        return long_decimal_value(digits, exponent);
    /* Clinger's shortcut: both operands are exact, so there is a single rounding. */
    double whole = (double)digits->word;
    return exponent < 0 ? whole / powers[-exponent] : whole * powers[exponent];
}

static Value magnitude_of(const Numeral *numeral, const Scanner *in)
{
    if (numeral->form == INFINITE) return scm_flonum(INFINITY);
    bool inexact = in->exactness ? in->exactness == 'i' : numeral->form == DECIMAL;
    if (inexact && numeral->form == DECIMAL && in->radix == 10)
        return scm_flonum(decimal_value(numeral));
    Value exact = exact_magnitude(numeral, in->radix);
    return inexact ? scm_inexact(exact) : exact;
}

static Value value_of(const Numeral *numeral, const Scanner *in)
{
    if (numeral->form == NOT_A_NUMBER) return scm_flonum(NAN);
    Value magnitude = magnitude_of(numeral, in);
    return numeral->sign == '-' ? scm_negate(magnitude) : magnitude;
}

static Value polar_value(const Numeral *magnitude, const Numeral *angle, const Scanner *in)
{
    Value z = scm_make_polar(value_of(magnitude, in), value_of(angle, in));
    if (in->exactness != 'e') return z;
    return scm_is_finite(z) ? scm_exact(z) : SCM_FALSE;
}

/* The number that the whole text spells, or #f: a real, an imaginary such as +2i, a polar such as
 * 1@2, or a rectangular such as 1+2i. */
static Value parse(Scanner *in)
{
    Numeral first, second;
    if (!scan_prefixes(in) || !scan_numeral(in, &first) || is_too_large(&first, in))
        return SCM_FALSE;
    if (first.sign && accept(in, 'i'))
        return at_end(in) ? scm_make_rectangular(scm_fixnum(0), value_of(&first, in)) : SCM_FALSE;
    if (first.form == UNIT) return SCM_FALSE;
    if (at_end(in)) return value_of(&first, in);

    bool is_polar = accept(in, '@');
    if (!scan_numeral(in, &second) || is_too_large(&second, in)) return SCM_FALSE;
    if (is_polar)
        return second.form != UNIT && at_end(in) ? polar_value(&first, &second, in) : SCM_FALSE;
    if (!second.sign || !accept(in, 'i') || !at_end(in)) return SCM_FALSE;
    return scm_make_rectangular(value_of(&first, in), value_of(&second, in));
}

Value scm_parse_number(const char *text, size_t size, int radix)
{
    Scanner in = {.next = text, .end = text + size, .radix = radix};
    Value number = parse(&in);
    return in.divides_by_zero ? SCM_FALSE : number;
}

bool scm_has_zero_denominator(const char *text, size_t size)
{
    Scanner in = {.next = text, .end = text + size, .radix = 10};
    return parse(&in) != SCM_FALSE && in.divides_by_zero;
}

Value scm_string_to_number(Value string, Value radix)
{
    int base = scm_radix(radix);
    size_t size = scm_string_size(string);
    char usual[64], *text = usual;
    if (size > sizeof usual) text = (char *)scm_fields(scm_make_raw(SCM_BYTEVECTOR, size));
    for (size_t i = 0; i < size; i++) {
        if (scm_string_chars(string)[i] > 0x7f) return SCM_FALSE;
        text[i] = (char)scm_string_chars(string)[i];
    }
    return scm_parse_number(text, size, base);
}
