/* Hash functions. Each returns a fixnum that is not negative and that no collection changes.
 *
 * There are two kinds. Those that programs call give the same result in every run. Those of tables
 * take a secret seed, so that keys from outside cannot be chosen to collide.
 */
#ifndef SCM_DATA_HASHING_H
#define SCM_DATA_HASHING_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

/* The low bits of the result depend on every bit of `word`. */
SCM_INLINE uint64_t scm_scramble(uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)word * 0x9e3779b97f4a7c15u;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

#define scm_as_hash(bits) scm_fixnum((bits) & SCM_FIXNUM_MAX)

/* Runs of 64 integers get neighbouring hashes, and so share the cache lines of a table. */
SCM_INLINE Value scm_hash_immediate(Value value)
{
    return scm_as_hash(scm_scramble(value & ~scm_fixnum(63)) + (value >> 3 & 63));
}

/* A symbol that was made at run time may be reclaimed, and made again with another index. */
SCM_INLINE Value scm_without_index(Value value)
{
    Value hash = value >> SCM_SYMBOL_HASH_SHIFT << SCM_SYMBOL_HASH_SHIFT;
    return scm_is_symbol(value) && hash ? hash | SCM_SYMBOL : value;
}

/* The seed is zero for the hashes that programs see. */
uint64_t scm_hash_bytes(const void *first, size_t size, uint64_t seed);

/* These take a pointer or a flonum. */
Value scm_hash_eqv_slowly(Value value, uint64_t seed);
Value scm_hash_equal_slowly(Value value, uint64_t seed, size_t reach);

#define scm_hashes_as_word(value) (((value) & 3) == 0)
/* How many elements of a key are read, at most. */
#define SCM_MOST_REACH 65536

SCM_INLINE Value scm_hash_eqv(Value value)
{
    if (scm_hashes_as_word(value)) return scm_hash_immediate(scm_without_index(value));
    return scm_hash_eqv_slowly(value, 0);
}

SCM_INLINE Value scm_hash_equal(Value value)
{
    if (scm_hashes_as_word(value)) return scm_hash_immediate(scm_without_index(value));
    return scm_hash_equal_slowly(value, 0, SCM_MOST_REACH);
}

/* Zero until scm_seed_hashes has been called, as it must be before the two that follow it. */
extern uint64_t scm_hash_seed;
void scm_choose_hash_seed(void);
#define scm_seed_hashes() (scm_likely(scm_hash_seed) ? (void)0 : scm_choose_hash_seed())

SCM_INLINE Value scm_table_hash_eqv(Value key)
{
    if (scm_hashes_as_word(key)) return scm_hash_immediate(key ^ scm_hash_seed);
    return scm_hash_eqv_slowly(key, scm_hash_seed);
}

/* Reads about `reach` elements of the key. That is a fixnum. */
SCM_INLINE Value scm_table_hash_equal(Value key, Value reach)
{
    if (scm_hashes_as_word(key)) return scm_hash_immediate(key ^ scm_hash_seed);
    return scm_hash_equal_slowly(key, scm_hash_seed, scm_fixnum_value(reach));
}

/* Has a bit for each count below 8 with which `procedure` can be called. */
SCM_PURE uint8_t scm_accepted_counts(Value procedure);
#define scm_accepts(procedure, count) \
    (scm_accepted_counts(procedure) >> scm_fixnum_value(count) & 1)
/* SRFI 69 gives such a hash function a bound too. */
#define scm_needs_two_arguments(procedure) (!scm_accepts(procedure, scm_fixnum(1)))

#pragma GCC visibility pop

#endif
