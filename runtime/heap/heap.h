/* Allocation and stores, as helpers and compiled code see them.
 *
 * - Only a poll in compiled code collects, or a host between two runs. Helpers allocate but never
 *   collect, so they keep no roots, and nothing moves under them.
 * - A collection may move any object but a static one. The roots are the fields so
 *   marked in state.h, the live slots of frames, the program's globals and constants, and what
 *   scm_add_roots was given.
 * - The stores that first fill a new object need no barrier, whatever its size. Every word that can
 *   hold a value must be filled before the helper returns or fails.
 * - Every other store into an object goes through the write barrier, scm_store.
 *
 * spaces.h has the invariants of the collector itself.
 */
#ifndef SCM_HEAP_HEAP_H
#define SCM_HEAP_HEAP_H

#include "platform/registers.h"

#include "heap/collector.h"

#pragma GCC visibility push(hidden)

/* Counts memory held outside the heap towards the next collection and the heap limit.
 * An increase fails with "out of memory", and is not counted, if the limit forbids it. */
void scm_note_external(ptrdiff_t bytes);

/* Does the heap limit leave room for this much working space outside the heap? It is not counted as
 * live data, since it serves only one operation. */
bool scm_may_borrow(size_t bytes);

/* Fails with "out of memory" if the request can never be met. */
Value *scm_allocate_slowly(size_t words);

/* The same for an object that never moves, whatever its size. */
SCM_COLD Value *scm_allocate_fixed(size_t words);

/* How many bytes the program has allocated so far, as a fixnum. */
Value scm_allocated_bytes(void);

/* Room for one object or for several, side by side. */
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

/* An object of `bytes` that hold no values, still to be filled. */
SCM_INLINE Value scm_make_raw(ScmKind kind, size_t bytes)
{
    size_t words = 1 + (bytes + 7) / 8;
    bool is_buffer = kind == SCM_BYTEVECTOR || kind == SCM_NUMERIC_VECTOR;
    Value *object = is_buffer && scm_unlikely(scm.pins_buffers) ? scm_allocate_fixed(words)
                                                                : scm_allocate(words);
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

/* Adds a slot to those that the next minor collection scans. See ScmBarrier for a full buffer. */
SCM_INLINE void scm_remember(Value *slot)
{
    Value **next = scm_barrier.next;
    *next = slot;
    scm_barrier.next = next + (next != scm_barrier.last);
}

/* The write barrier: every store into an object that may have survived a poll.
 * An old slot that holds a young pointer is remembered already. */
SCM_INLINE void scm_store(Value *slot, Value value)
{
    if (scm_is_young(value) && !scm_in_nursery(slot) && !scm_is_young(*slot)) scm_remember(slot);
    *slot = value;
}

#pragma GCC visibility pop

#endif
