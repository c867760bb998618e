/* The collector's interface. It pins no register; heap.h adds allocation and the barrier. */
#ifndef SCM_HEAP_COLLECTOR_H
#define SCM_HEAP_COLLECTOR_H

#include "heap/state.h"

#pragma GCC visibility push(hidden)

/* After a poll, and after any helper, compiled code may allocate this many words with no test. */
#define SCM_INLINE_RESERVE 4096

/* What the write barrier reads and writes. */
typedef struct {
    char *nursery;
    size_t nursery_bytes;
    /* The remembered slots end at `next`. It stops at `last`, and the next collection is then a
     * full one, which needs none of them: so the barrier never has to call anything. */
    Value **next, **last;
} ScmBarrier;

extern ScmBarrier scm_barrier;

#define scm_in_nursery(address) \
    ((Value)(address) - (Value)scm_barrier.nursery < scm_barrier.nursery_bytes)
#define scm_is_young(value) (scm_is_pointer(value) && scm_in_nursery(value))

/* Sets scm.heap_pointer and scm.heap_limit. */
void scm_heap_start(void);

/* Calls every pending release function and gives all memory back. No value survives it. */
void scm_heap_stop(void);

/* Collects, with the registers stored in `scm`. False if the live data exceeds the heap limit;
 * a handler then still has room to run. */
bool scm_collect(void);

/* The same, for both generations. */
bool scm_collect_all(void);

/* The most live data that the program may hold, in bytes. */
size_t scm_heap_limit(void);

/* Makes the next poll collect both generations. */
void scm_request_full_collection(void);

/* Adds `count` words at a fixed address to the roots. */
void scm_add_roots(Value *first, size_t count);

/* Has `release(resource)` called once `object` is dead. Whenever the object may have moved,
 * `follow` is given its new place, and returns the resource. Neither may allocate or fail. */
void scm_watch(Value object, void (*release)(void *), void *resource, void *(*follow)(Value));

/* The same for a resource outside the heap. */
#define scm_on_death(object, release, resource) scm_watch(object, release, resource, NULL)

#pragma GCC visibility pop

#endif
