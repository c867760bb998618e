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

Value scm_hash_pointer_eqv(Value pointer);
Value scm_hash_pointer_equal(Value pointer);

SCM_INLINE Value scm_hash_eqv(Value value)
{
    return scm_is_pointer(value) ? scm_hash_pointer_eqv(value) : scm_hash_immediate(value);
}

SCM_INLINE Value scm_hash_equal(Value value)
{
    return scm_is_pointer(value) ? scm_hash_pointer_equal(value) : scm_hash_immediate(value);
}

/* True unless `procedure` accepts one argument. SRFI 69 then gives a hash function a bound too. */
bool scm_needs_two_arguments(Value procedure);

#pragma GCC visibility pop

#endif
