/* Random numbers, from Blackman and Vigna's xoshiro256++. Its four words lie in a bytevector. */
#include "numbers/tower.h"

#include "platform/entropy.h"

#define STATE_WORDS 4

static uint64_t *words_of(Value state)
{
    if (scm_length(state) != STATE_WORDS * sizeof(uint64_t))
        scm_fail_type("the state of a random source", state);
    return (uint64_t *)scm_fields(state);
}

static uint64_t rotate(uint64_t word, int count) { return word << count | word >> (64 - count); }

SCM_INLINE uint64_t next(uint64_t *words)
{
    uint64_t a = words[0], b = words[1], c = words[2] ^ a, d = words[3] ^ b;
    uint64_t result = rotate(a + words[3], 23) + a;
    words[0] = a ^ d;
    words[1] = b ^ c;
    words[2] = c ^ b << 17;
    words[3] = rotate(d, 45);
    return result;
}

/* Lemire's method: the high word of a product, rejecting the few low words that would bias it. */
static uint64_t word_below(uint64_t *words, uint64_t bound)
{
    for (;;) {
        unsigned __int128 product = (unsigned __int128)next(words) * bound;
        uint64_t low = (uint64_t)product;
        if (low >= bound || low >= -bound % bound) return (uint64_t)(product >> 64);
    }
}

static Value integer_below(uint64_t *words, ScmDigits bound)
{
    Value result = scm_begin_bignum((size_t)bound.size);
    mp_limb_t *limbs = scm_limbs(result);
    mp_size_t top = bound.size - 1;
    do {
        for (mp_size_t i = 0; i <= top; i++) limbs[i] = next(words);
        limbs[top] >>= __builtin_clzll(bound.limbs[top]);
    } while (mpn_cmp(limbs, bound.limbs, bound.size) >= 0);
    return scm_finish_bignum(result, false);
}

Value scm_random_integer(Value state, Value bound)
{
    if (!scm_is_exact_integer(bound) || scm_integer_sign(bound) <= 0)
        scm_fail_type("a positive exact integer", bound);
    if (scm_is_bignum(bound)) return integer_below(words_of(state), SCM_DIGITS(bound));
    return scm_fixnum(word_below(words_of(state), (uint64_t)scm_fixnum_value(bound)));
}

/* An odd multiple of 2^-53, so neither 0 nor 1. */
Value scm_random_real(Value state)
{
    return scm_flonum((double)(int64_t)(next(words_of(state)) >> 11 | 1) * 0x1p-53);
}

/* The step of Steele, Lea and Flood's SplitMix: each bit of `word` changes half of the result. */
static uint64_t scramble(uint64_t word)
{
    word += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

static void absorb(uint64_t *words, const mp_limb_t *seed, mp_size_t size)
{
    for (mp_size_t i = 0; i < size; i++) {
        uint64_t carried = seed[i];
        for (int j = 0; j < STATE_WORDS; j++) carried = words[j] = scramble(words[j] ^ carried);
    }
}

void scm_random_stir(Value state, Value seed)
{
    uint64_t *words = words_of(state);
    if (scm_is_false(seed)) {
        mp_limb_t entropy[STATE_WORDS];
        if (!scm_read_entropy(entropy, sizeof entropy))
            scm_fail("the system has no source of entropy");
        absorb(words, entropy, STATE_WORDS);
    } else {
        scm_require_exact_integer(seed);
        absorb(words, SCM_DIGITS(seed).limbs, (mp_size_t)scm_limb_count(seed));
    }
}
