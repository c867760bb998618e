/* The shortest decimal for a double, by Raffaello Giulietti's Schubfach method.
 *
 * The reals that round to a double form an interval. Measure it in the power of ten that makes its
 * width between 1 and 10: it then holds at most one multiple of ten, which is the answer, and
 * otherwise the nearest integer inside it is.
 */
#include "numbers/tower.h"

typedef unsigned __int128 Wide;

enum { LEAST_POWER = -292, GREATEST_POWER = 324, FRACTION_BITS = 52, EXPONENT_BIAS = 1075 };

/* Floors of logarithms, in fixed point that is right for every exponent of a double. */
static int log2_of_power_of_ten(int power) { return power * 1741647 >> 19; }

static int log10_of_width(int exponent, bool three_quarters)
{
    return (exponent * 1262611 - (three_quarters ? 524031 : 0)) >> 22;
}

/* The leading 128 bits of 10^power, rounded up. */
static Wide compute_leading_bits(int power)
{
    int shift = 127 - log2_of_power_of_ten(power);
    mpz_t top, bottom;
    mpz_inits(top, bottom, NULL);
    mpz_ui_pow_ui(top, 10, (unsigned long)(power > 0 ? power : 0));
    mpz_ui_pow_ui(bottom, 10, (unsigned long)(power < 0 ? -power : 0));
    if (shift > 0)
        mpz_mul_2exp(top, top, (mp_bitcnt_t)shift);
    else
        mpz_mul_2exp(bottom, bottom, (mp_bitcnt_t)-shift);
    mpz_cdiv_q(top, top, bottom);
    Wide bits = (Wide)mpz_getlimbn(top, 1) << 64 | mpz_getlimbn(top, 0);
    mpz_clears(top, bottom, NULL);
    return bits;
}

/* A program meets few of the powers, so the table fills on demand. */
static Wide leading_bits(int power)
{
    static Wide known[GREATEST_POWER - LEAST_POWER + 1];
    Wide *entry = &known[power - LEAST_POWER];
    if (*entry == 0) *entry = compute_leading_bits(power);
    return *entry;
}

/* The top word of a product, made odd if it is inexact: it then compares with even numbers as the
 * exact product would. */
static uint64_t scale_to_odd(Wide factor, uint64_t n)
{
    Wide product = (factor >> 64) * n + ((Wide)(uint64_t)factor * n >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* All three are in quarters of the unit, and the bounds are inclusive. */
static uint64_t shortest_between(uint64_t low, uint64_t value, uint64_t high)
{
    uint64_t below = value / 4, ten_below = below - below % 10;
    if (4 * ten_below >= low) return ten_below;
    if (4 * (ten_below + 10) <= high) return ten_below + 10;
    if (4 * below < low) return below + 1;
    if (4 * (below + 1) > high) return below;
    uint64_t middle = 4 * below + 2;
    return below + (value > middle || (value == middle && below & 1));
}

/* Scales `x` and the ends of its interval, which lie halfway to the neighbouring doubles, by the
 * power of ten described above. Then it picks the integer between them, and strips its trailing
 * zeros. */
ScmDecimal scm_shortest_decimal(double x)
{
    uint64_t bits = scm_double_to_bits(x), hidden_bit = (uint64_t)1 << FRACTION_BITS;
    int biased = (int)(bits >> FRACTION_BITS);
    uint64_t significand = (bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
    int exponent = (biased ? biased : 1) - EXPONENT_BIAS;
    /* Below a power of two the doubles lie twice as close. */
    bool lopsided = significand == hidden_bit && biased > 1;

    int unit = log10_of_width(exponent, lopsided);
    Wide factor = leading_bits(-unit);
    int shift = exponent + log2_of_power_of_ten(-unit) + 1;
    uint64_t quarters = 4 * significand;
    /* A tie reads as the even double, so an odd one does not own the ends of its interval. */
    uint64_t odd = significand & 1;
    uint64_t low = scale_to_odd(factor, (quarters - 2 + lopsided) << shift) + odd;
    uint64_t high = scale_to_odd(factor, (quarters + 2) << shift) - odd;

    uint64_t value = scale_to_odd(factor, quarters << shift);
    ScmDecimal decimal = {shortest_between(low, value, high), unit};
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.exponent++;
    return decimal;
}
