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
    size_t external_threshold; /* more external bytes than this bring on a collection */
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
/* Gives back the pages that a deep recursion has left far above the top of the stack. */
void scm_trim_stack(void);

/* Calls `scan` on the roots and on ranges that hold all live objects (walk.c). The nursery must be
 * empty, and no chunk may have been lent since the last major collection. */
void scm_walk_heap(ScmScanner *scan);

/* Tracing (trace.c). The first returns how many bytes it has promoted. The second returns how many
 * survive, not counting large blocks. */

size_t scm_trace_young(void);
size_t scm_trace_all(bool in_place);
/* All that a minor collection has to do when nothing is young. */
void scm_settle_fresh_objects(void);

/* For weak references, once tracing is done: where an object is now, or #f if it is dead. */
Value scm_survivor(Value pointer, bool major);
/* For ephemerons: keeps the value in `slot`, and all that it leads to. */
void scm_trace_from(Value *slot, bool major);

/* Weak references */

/* Null until there is such a reference, so that other programs link none of this. */
typedef struct {
    void (*update)(bool major);
    void (*release)(void);
    void (*scan)(ScmScanner *scan); /* for values that scm_walk_heap would miss */
} ScmWeakHooks;

/* In the order of their updates. Ephemerons keep more objects alive, so they come first. Symbols
 * are updated only by a major collection, once it has swept. */
enum { WEAK_EPHEMERONS, WEAK_IDENTITIES, WEAK_WATCHES, WEAK_SYMBOLS, WEAK_KINDS };

extern ScmWeakHooks scm_weak_hooks[WEAK_KINDS];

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
