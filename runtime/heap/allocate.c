/* Allocation off the fast path. Nothing here collects: it asks the next poll to. */
#include "heap/heap.h"

#include "heap/collection.h"
#include "heap/fail.h"

static SCM_NORETURN SCM_COLD void refuse(void)
{
    scm_request_full_collection();
    scm_fail_memory();
}

/* Fails if a request can never fit the limit, or would take the heap past `most_heap_bytes`. That
 * bound is above the limit, since some of the heap may be garbage and only a collection can tell.
 * Asks for a poll if a major collection is due. */
static void admit(size_t bytes, size_t most_heap_bytes)
{
    if (bytes > scm_policy.limit) refuse();
    size_t heap_bytes = scm_heap_bytes() + bytes;
    if (heap_bytes > most_heap_bytes) refuse();
    if (heap_bytes > scm_policy.threshold) scm_request_poll();
}

/* Memory that never moves needs no room to be copied to, so more of it is let in. */
#define MOST_WITH_IMMOVABLE (2 * scm_policy.limit + CHUNK_BYTES)

static void admit_immovable(size_t bytes)
{
    admit(bytes, MOST_WITH_IMMOVABLE);
}

bool scm_may_borrow(size_t bytes)
{
    if (scm_heap_bytes() + bytes <= MOST_WITH_IMMOVABLE) return true;
    scm_request_full_collection();
    return false;
}

void scm_note_external(ptrdiff_t bytes)
{
    if (bytes > 0) admit_immovable(bytes);
    scm_policy.external_bytes += bytes;
    /* Its owners may be young and dead, and too small ever to fill the nursery themselves. */
    if (scm_policy.external_bytes > scm_policy.external_threshold) scm_request_poll();
}

Value *scm_allocate_fixed(size_t words)
{
    if (words > SIZE_MAX / sizeof(Value)) refuse();
    admit_immovable(words * sizeof(Value));
    Value *block = scm_allocate_block(words);
    if (!block) refuse();
    scm_statistics.allocated_bytes += words * sizeof(Value);
    return block;
}

static SCM_COLD void extend_old_space(void)
{
    admit(0, scm_policy.limit + scm_policy.limit / 2);
    if (!scm_extend_old_space()) refuse();
}

static bool may_be_young(size_t words)
{
    return words <= scm_largest_young(scm_nursery.bytes) / sizeof(Value) &&
           !scm_nursery_is_bypassed() && scm_hp + words <= scm_nursery.end;
}

/* A request comes from the nursery, or its slack beyond the limit for polls, if it may. Otherwise a
 * large one gets a block of its own, and another comes from the old space. */
Value *scm_allocate_slowly(size_t words)
{
    if (words >= LARGE_WORDS && !may_be_young(words)) return scm_allocate_fixed(words);
    if (scm_hp + words > scm.heap_limit) scm_request_poll();
    if (scm_hp + words <= scm_nursery.end) {
        scm_hp += words;
        return scm_hp - words;
    }
    if ((size_t)(scm_old.end - scm_old.top) < words) extend_old_space();
    scm_statistics.allocated_bytes += words * sizeof(Value);
    scm_old.top += words;
    return scm_old.top - words;
}

Value scm_allocated_bytes(void)
{
    return scm_fixnum(scm_statistics.allocated_bytes + bytes_between(scm_nursery.first, scm_hp));
}

Value scm_box_flonum(double real)
{
    Value box = scm_make_raw(SCM_BOXED_FLONUM, sizeof real);
    scm_fields(box)[0] = scm_double_to_bits(real);
    return box;
}
