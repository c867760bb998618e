/* Allocation, stores and collection.
 *
 * Only a poll in compiled code collects. C helpers allocate but never collect, so they keep no
 * roots, and nothing moves under them. The stores that first fill a new object need no barrier,
 * whatever its size; every word must be filled before the helper returns or fails.
 */
#ifndef SCM_HEAP_H
#define SCM_HEAP_H

#include "registers.h"

#include "state.h"

#pragma GCC visibility push(hidden)

/* After a poll, and after any helper, compiled code may take this many words without a test. */
#define SCM_INLINE_RESERVE 4096

void scm_heap_start(void);

/* Collects, with the registers stored in `scm`. False if the live data exceeds the heap limit. */
bool scm_collect(void);

/* Adds `count` words at a fixed address to the roots. */
void scm_add_roots(Value *first, size_t count);

/* Has `release(resource)` called once `object` is dead. It must not allocate or fail. */
void scm_on_death(Value object, void (*release)(void *), void *resource);

/* Counts memory held outside the heap towards the next collection and the heap limit. */
void scm_note_external(ptrdiff_t bytes);

/* Fails with "out of memory" if the request can never be met. */
Value *scm_allocate_slowly(size_t words);
void scm_remember(Value *slot);

SCM_INLINE Value *scm_allocate(size_t words)
{
    if (scm_unlikely(words > SCM_INLINE_RESERVE || scm_hp + words > scm.heap_limit))
        return scm_allocate_slowly(words);
    scm_hp += words;
    return scm_hp - words;
}

/* An object of `length` values, still to be filled. */
SCM_INLINE Value scm_make_object(ScmKind kind, size_t length)
{
    Value *object = scm_allocate(1 + length);
    object[0] = SCM_HEADER(kind, length);
    return SCM_TAGGED(object, kind == SCM_VECTOR ? SCM_TAG_VECTOR : SCM_TAG_OBJECT);
}

SCM_INLINE Value scm_make_raw(ScmKind kind, size_t bytes)
{
    Value *object = scm_allocate(1 + (bytes + 7) / 8);
    object[0] = SCM_HEADER(kind, bytes);
    return SCM_TAGGED(object, SCM_TAG_OBJECT);
}

SCM_INLINE Value scm_make_pair(Value car, Value cdr)
{
    Value *pair = scm_allocate(2);
    pair[0] = car;
    pair[1] = cdr;
    return SCM_TAGGED(pair, SCM_TAG_PAIR);
}

SCM_COLD Value scm_box_flonum(double real);

SCM_INLINE Value scm_flonum(double real)
{
    Value encoded = scm_encode_flonum(scm_double_to_bits(real));
    return scm_likely(scm_is_immediate_flonum(encoded)) ? encoded : scm_box_flonum(real);
}

/* The write barrier: every store into an object that may have survived a poll. */
SCM_INLINE void scm_store(Value *slot, Value value)
{
    if (scm_is_pointer(value)) scm_remember(slot);
    *slot = value;
}

#pragma GCC visibility pop

#endif
