/* Hash functions. Each returns a fixnum that is not negative and that no collection changes. */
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

/* These take a pointer or a flonum. */
Value scm_hash_eqv_slowly(Value value);
Value scm_hash_equal_slowly(Value value);

#define scm_hashes_as_word(value) (((value) & 3) == 0)

SCM_INLINE Value scm_hash_eqv(Value value)
{
    return scm_hashes_as_word(value) ? scm_hash_immediate(value) : scm_hash_eqv_slowly(value);
}

SCM_INLINE Value scm_hash_equal(Value value)
{
    return scm_hashes_as_word(value) ? scm_hash_immediate(value) : scm_hash_equal_slowly(value);
}

/* Can `procedure` be called with this fixnum of arguments? */
bool scm_accepts(Value procedure, Value count);
/* SRFI 69 gives such a hash function a bound too. */
#define scm_needs_two_arguments(procedure) (!scm_accepts(procedure, scm_fixnum(1)))

#pragma GCC visibility pop

#endif
