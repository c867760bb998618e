/* Working on many characters or bytes at once, with the processor's vector instructions. They are
 * spelled out, since the C compiler's vectorizer is turned off. */
#ifndef SCM_PLATFORM_LANES_H
#define SCM_PLATFORM_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define SCM_LANES 16

typedef uint32_t ScmFourWords __attribute__((vector_size(16)));

/* Is there an i below SCM_LANES with both left[i] == a and right[i] == b? */
static inline bool scm_any_lane_has(const uint32_t *left, uint32_t a, const uint32_t *right,
                                    uint32_t b)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    Halves hits = {0, 0};
#pragma GCC unroll 4
    for (int i = 0; i < SCM_LANES; i += 4) {
        ScmFourWords lefts, rights;
        memcpy(&lefts, left + i, sizeof lefts);
        memcpy(&rights, right + i, sizeof rights);
        hits |= (Halves)((lefts == a) & (rights == b));
    }
    return hits[0] | hits[1];
}

static inline bool scm_lanes_are_ascii(const uint32_t *chars)
{
    ScmFourWords parts[SCM_LANES / 4];
#pragma GCC unroll 4
    for (int i = 0; i < SCM_LANES / 4; i++) memcpy(&parts[i], chars + 4 * i, sizeof *parts);
    ScmFourWords all = parts[0] | parts[1] | parts[2] | parts[3];
    return (all[0] | all[1] | all[2] | all[3]) < 128;
}

/* How many bytes these characters take as UTF-8. */
static inline unsigned scm_utf8_size_of_lanes(const uint32_t *chars)
{
    typedef int32_t Signed __attribute__((vector_size(16)));
    Signed extra = {0};
#pragma GCC unroll 4
    for (int i = 0; i < SCM_LANES; i += 4) {
        Signed part;
        memcpy(&part, chars + i, sizeof part);
        extra -= (part >= 0x80) + (part >= 0x800) + (part >= 0x10000);
    }
    return SCM_LANES + extra[0] + extra[1] + extra[2] + extra[3];
}

static inline void scm_widen_lanes(uint32_t *chars, const uint8_t *bytes)
{
#ifdef __SSE2__
    __m128i all = _mm_loadu_si128((const __m128i *)bytes), zero = _mm_setzero_si128();
    __m128i low = _mm_unpacklo_epi8(all, zero), high = _mm_unpackhi_epi8(all, zero);
    __m128i *to = (__m128i *)chars;
    _mm_storeu_si128(to, _mm_unpacklo_epi16(low, zero));
    _mm_storeu_si128(to + 1, _mm_unpackhi_epi16(low, zero));
    _mm_storeu_si128(to + 2, _mm_unpacklo_epi16(high, zero));
    _mm_storeu_si128(to + 3, _mm_unpackhi_epi16(high, zero));
#else
    for (int i = 0; i < SCM_LANES; i++) chars[i] = bytes[i];
#endif
}

/* The characters must be ASCII. */
static inline void scm_narrow_lanes(uint8_t *bytes, const uint32_t *chars)
{
#ifdef __SSE2__
    const __m128i *from = (const __m128i *)chars;
    __m128i low = _mm_packs_epi32(_mm_loadu_si128(from), _mm_loadu_si128(from + 1));
    __m128i high = _mm_packs_epi32(_mm_loadu_si128(from + 2), _mm_loadu_si128(from + 3));
    _mm_storeu_si128((__m128i *)bytes, _mm_packus_epi16(low, high));
#else
    for (int i = 0; i < SCM_LANES; i++) bytes[i] = (uint8_t)chars[i];
#endif
}

#define SCM_COUNTED_BYTES 128

/* How many of the next SCM_COUNTED_BYTES are `wanted`. */
static inline unsigned scm_count_in_lanes(const uint8_t *bytes, uint8_t wanted)
{
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    Bytes counts = {0};
    for (int i = 0; i < SCM_COUNTED_BYTES; i += SCM_LANES) {
        Bytes part;
        memcpy(&part, bytes + i, sizeof part);
        counts -= (Bytes)(part == wanted);
    }
    uint64_t halves[2];
    memcpy(halves, &counts, sizeof halves);
    /* The product's top byte is the sum of all eight. */
    return (halves[0] + halves[1]) * 0x0101010101010101 >> 56;
}

#endif
