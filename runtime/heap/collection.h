/* The parts of a collection. A minor one empties the nursery; a major one also frees what is
 * dead in the old space and among the large blocks. */
#ifndef SCM_HEAP_COLLECTION_H
#define SCM_HEAP_COLLECTION_H

#include "heap/spaces.h"

#pragma GCC visibility push(hidden)

/* Policy (policy.c) */

typedef struct {
    size_t limit;     /* on live data */
    size_t threshold; /* a heap beyond this size gets a major collection */
    size_t external_bytes;
    bool major_requested;
    bool stressed;
} ScmPolicy;

extern ScmPolicy scm_policy;

#define scm_heap_bytes() (scm_old_bytes() + scm_large.bytes + scm_policy.external_bytes)

/* Settings (settings.c) */

size_t scm_read_heap_limit(void);
bool scm_read_switch(const char *name);

/* Roots (roots.c) */

typedef void ScmScanner(Value *first, Value *end);

/* Calls `scan` on every range of roots. Unless `all`, it leaves out those that a minor collection
 * does not need: the constants, which the barrier covers, and the frames that have not run since
 * the last collection. */
void scm_scan_roots(ScmScanner *scan, bool all);
void scm_forget_roots(void);

/* Tracing (trace.c). Both return how many bytes survive, not counting large blocks. */

size_t scm_trace_young(void);
size_t scm_trace_all(bool in_place);
/* All that a minor collection has to do when nothing is young. */
void scm_settle_fresh_objects(void);

/* For weak references, once tracing is done: where an object is now, or #f if it is dead. */
Value scm_survivor(Value pointer, bool major);

/* Weak references (deaths.c, identity.c) */

/* Null until there is such a reference, so that other programs link none of this. */
typedef struct {
    void (*update)(bool major);
    void (*release)(void);
} ScmWeakHooks;

extern ScmWeakHooks scm_death_hooks, scm_identity_hooks;

/* Stress (verify.c) */

void scm_poison(Value *first, Value *end);
/* Poisons the chunks of the list that hold nothing live. The one that holds `top` is filled only up
 * to there. */
void scm_poison_chunks(ScmChunk *chunks, Value *top);
void scm_verify_heap(void);

/* Statistics (statistics.c) */

typedef struct {
    size_t count, traced_bytes;
    double seconds;
} ScmTally;

typedef struct {
    bool wanted;
    size_t allocated_bytes; /* not counting what the nursery holds now */
    size_t most_live_bytes, largest_nursery;
    ScmTally minor, major;
} ScmStatistics;

extern ScmStatistics scm_statistics;

void scm_start_statistics(void);
/* The thread's processor time, or zero if no statistics are wanted. */
double scm_statistics_clock(void);

#pragma GCC visibility pop

#endif
