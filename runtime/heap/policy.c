/* When to collect, which generation, and how big the spaces are. */
#include "heap/collection.h"

#include "heap/tables.h"

/* The nursery starts within the cache, and grows only while much of it survives. */
#define LEAST_NURSERY (1 * MIB)
#define USUAL_MOST_NURSERY (16 * MIB)
#define MOST_NURSERY (64 * MIB)
#define LEAST_BYPASSED_NURSERY (8 * MIB)
/* The old generation may always grow by this much between major collections. */
#define LEAST_HEADROOM (8 * MIB)
/* A bigger old space is marked in place, which is quicker and needs no second copy. */
#define MOST_COPIED_HEAP (16 * MIB)

enum {
    /* The nursery doubles when more than one part in so many survives. */
    CROWDED = 16,
    /* It halves once less than one part in CALM has survived CALM_SPELL times in a row. */
    CALM = 128,
    CALM_SPELL = 8,
    /* A big nursery that mostly survives is bypassed for this many times its size. */
    SHORTEST_BYPASS = 1,
    LONGEST_BYPASS = 8,
    /* Old data that has died is found, even if nothing is promoted, by the time this many times
     * the heap's size has been allocated. */
    STALE = 128,
    /* Under stress, one collection in so many is verified, and more seldom in a big heap. */
    STRESS_PERIOD = 2,
    STRESS_BYTES_PER_COLLECTION = 2048,
};

ScmPolicy scm_policy;
ScmWeakHooks scm_weak_hooks[WEAK_KINDS];

static struct {
    size_t live_bytes;   /* after the last major collection */
    size_t headroom;     /* how much the heap could grow before the next one */
    size_t major_cost;   /* the bytes that it traced */
    size_t allocated_at; /* the allocation counter then */
    size_t major_credit; /* see major_is_cheaper */
    size_t calm_collections;
    size_t chunks_to_borrow, bypass_length;
    size_t unverified_collections, verifications;
} history;

void scm_request_full_collection(void)
{
    scm_policy.major_requested = true;
    scm_request_poll();
}

size_t scm_heap_limit(void)
{
    return scm_policy.limit;
}

#define stack_bytes() bytes_between(scm.stack_bottom, scm.stack_pointer)

static size_t root_bytes(void)
{
    return stack_bytes() + (scm_program.constant_words + scm_program.global_count) * sizeof(Value);
}

static bool needs_major(void)
{
    size_t allocated = scm_statistics.allocated_bytes - history.allocated_at;
    size_t heap_bytes = scm_heap_bytes();
    return scm_policy.major_requested || scm_barrier_overflowed() ||
           heap_bytes > scm_policy.threshold || allocated / STALE > heap_bytes + LEAST_HEADROOM;
}

/* Is a major collection likely to be cheaper than a minor one? When an old cell of a queue or
 * stream dies, a minor collection cannot tell, and promotes every cell that follows it; a major one
 * would find little to copy. So the bytes that a minor collection copied after stores into old
 * objects are kept as credit, and major collections replace minor ones for as long as the credit
 * pays for them. */
static bool major_is_cheaper(void)
{
    if (history.major_credit <= history.major_cost) return false;
    history.major_credit -= history.major_cost;
    return true;
}

/* Decides whether to bypass the nursery for a while, and doubles that while each time it still
 * seems right. An object that is born old costs no copy if it lives, and about one if it dies,
 * since a major collection comes sooner. So bypassing pays once about half of the nursery survives;
 * the test asks for two thirds. */
static void plan_bypass(size_t allocated, size_t survived)
{
    if (allocated >= LEAST_BYPASSED_NURSERY && survived > allocated / 3 * 2)
        history.bypass_length =
            smaller(larger(2 * history.bypass_length, SHORTEST_BYPASS), LONGEST_BYPASS);
    else
        history.bypass_length = 0;
    history.chunks_to_borrow = history.bypass_length * allocated / CHUNK_BYTES;
}

/* The size that the nursery may grow to, if it would like `wanted` bytes. */
static size_t most_nursery(size_t wanted)
{
    return smaller(smaller(larger(USUAL_MOST_NURSERY, wanted), MOST_NURSERY), scm_policy.limit / 8);
}

/* After a major collection: if it was brought on by blocks that have died, grows the nursery so
 * that more of their size can die young. The dearer such a collection, the more that is worth. */
static void make_room_for_large_objects(void)
{
    if (scm_large.freed_count < 2 || scm_large.freed_bytes < history.headroom / 2) return;
    size_t usual = scm_large.freed_bytes / scm_large.freed_count, bytes = scm_nursery.bytes;
    while (bytes < CROWDED * usual && 2 * bytes <= most_nursery(4 * history.live_bytes)) bytes *= 2;
    if (usual > scm_largest_young(bytes)) return;
    scm_resize_nursery(bytes);
    history.chunks_to_borrow = 0;
}

/* After a minor collection: bypasses, grows or shrinks the nursery by how much of it survived. */
static void adapt_nursery(size_t allocated, size_t survived)
{
    size_t bytes = scm_nursery.bytes;
    /* A collection of a nursery that was not half full says little about survival. */
    if (allocated < bytes / 2) return;
    plan_bypass(allocated, survived);
    if (history.chunks_to_borrow > 0) return;
    history.calm_collections = survived < allocated / CALM ? history.calm_collections + 1 : 0;
    if (survived > allocated / CROWDED && 2 * bytes <= most_nursery(history.live_bytes / 4)) {
        scm_resize_nursery(2 * bytes);
    } else if (history.calm_collections >= CALM_SPELL && bytes > LEAST_NURSERY) {
        history.calm_collections = 0;
        scm_resize_nursery(bytes / 2);
    }
}

/* Sets the size of heap that brings on the next major collection: about twice the live data. */
static void set_threshold(size_t live_bytes)
{
    size_t limit = scm_policy.limit, headroom = larger(live_bytes + stack_bytes(), LEAST_HEADROOM);
    /* Gaps in sparse chunks count as heap, but may use up only half of the headroom. */
    size_t threshold = larger(live_bytes + headroom, scm_heap_bytes() + headroom / 2);
    /* Near the limit, wait until just past it: one collection then stops endless growth. */
    if (threshold > limit / 4 * 3) threshold = limit + limit / 32;
    /* Near or past the limit there is still room to work in, as a handler needs. */
    scm_policy.threshold = larger(threshold, live_bytes + smaller(live_bytes, limit) / 8);
    history.headroom = scm_policy.threshold - live_bytes;
}

static size_t collect_minor(size_t allocated)
{
    bool after_stores = scm_barrier.next != scm_remembered;
    size_t survived = scm_trace_young();
    history.major_credit = after_stores ? survived : 0;
    if (!scm_policy.stressed) adapt_nursery(allocated, survived);
    return survived;
}

/* Collects both generations, plans the next such collection, and gives back the memory that will
 * not be needed before it. Under stress, copying and marking in place take turns. */
static size_t collect_major(void)
{
    bool in_place = scm_policy.stressed ? history.verifications % 4 == 1
                                        : scm_old_bytes() > MOST_COPIED_HEAP;
    size_t traced = scm_trace_all(in_place);
    size_t live_bytes = traced + scm_large.bytes + scm_policy.external_bytes;
    scm_policy.major_requested = false;
    history.live_bytes = live_bytes;
    history.major_cost = traced + scm_large.bytes + root_bytes() + 4 * KIB;
    history.allocated_at = scm_statistics.allocated_bytes;
    scm_statistics.most_live_bytes = larger(scm_statistics.most_live_bytes, live_bytes);
    if (!scm_policy.stressed) make_room_for_large_objects();
    set_threshold(live_bytes);
    /* Keep what it takes to reach the threshold, and to copy a small heap. */
    scm_trim_spare_chunks(history.headroom + smaller(traced, MOST_COPIED_HEAP) + CHUNK_BYTES);
    scm_trim_nursery();
    scm_trim_stack();
    return traced;
}

/* Makes a major collection if one is asked for, due or cheaper, and otherwise a minor one. True if
 * the heap fits within the limit, as far as this collection can tell. */
static bool collect(bool major)
{
    size_t allocated = bytes_between(scm_nursery.first, scm.heap_pointer);
    scm_statistics.allocated_bytes += allocated;
    major = major || needs_major();
    if (!major && scm_nursery_is_bypassed()) {
        scm_settle_fresh_objects();
        return true;
    }
    major = major || major_is_cheaper();
    ScmTally *tally = major ? &scm_statistics.major : &scm_statistics.minor;
    double start = scm_statistics_clock();
    tally->traced_bytes += major ? collect_major() : collect_minor(allocated);
    tally->count++;
    tally->seconds += scm_statistics_clock() - start;
    return !major || history.live_bytes <= scm_policy.limit;
}

static void resume_allocation(void)
{
    Value *limit = NULL;
    if (history.chunks_to_borrow > 0) {
        history.chunks_to_borrow--;
        limit = scm_bypass_nursery();
    }
    if (!limit) limit = scm_open_nursery();
    scm_statistics.largest_nursery = larger(scm_statistics.largest_nursery, scm_nursery.bytes);
    scm_policy.external_threshold =
        scm_nursery_is_bypassed() ? SIZE_MAX : scm_policy.external_bytes + 2 * scm_nursery.bytes;
    scm.heap_pointer = scm_nursery.first;
    scm.heap_limit = scm_policy.stressed ? scm_nursery.first : limit;
}

/* Collects, poisons the nursery and now and then verifies the heap. It leaves the limit at the heap
 * pointer, so that the first poll after any allocation collects again. */
static bool collect_under_stress(void)
{
    size_t period = STRESS_PERIOD + (scm_heap_bytes() + root_bytes()) / STRESS_BYTES_PER_COLLECTION;
    bool verifies = ++history.unverified_collections >= period;
    bool fits = collect(verifies && history.verifications % 2 == 1);
    scm_poison(scm_nursery.first, scm.heap_pointer);
    if (verifies) {
        history.unverified_collections = 0;
        history.verifications++;
        scm_verify_heap();
    }
    /* Allocation goes on from where it stopped, so that a stale pointer keeps seeing poison. */
    if (scm.heap_pointer < scm_open_nursery()) scm_nursery.first = scm.heap_pointer;
    scm.heap_pointer = scm.heap_limit = scm_nursery.first;
    return fits;
}

bool scm_collect(void)
{
    if (scm_policy.stressed) return collect_under_stress();
    bool fits = collect(false);
    resume_allocation();
    return fits;
}

bool scm_collect_all(void)
{
    scm_policy.major_requested = true;
    return scm_collect();
}

SCM_COLD void scm_heap_start(void)
{
    scm_policy.limit = scm_read_heap_limit();
    scm_policy.stressed = scm_read_switch("SCHEMEOPT_GC_STRESS");
    set_threshold(0);
    history.major_cost = root_bytes() + 4 * KIB;
    scm_start_statistics();
    scm_resize_nursery(LEAST_NURSERY);
    resume_allocation();
}

void scm_heap_stop(void)
{
    scm_statistics.allocated_bytes += bytes_between(scm_nursery.first, scm.heap_pointer);
    for (int kind = 0; kind < WEAK_KINDS; kind++)
        if (scm_weak_hooks[kind].release) scm_weak_hooks[kind].release();
    scm_forget_roots();
    scm_release_blocks();
    scm_release_chunks();
    scm_release_nursery();
    scm.heap_pointer = scm.heap_limit = NULL;
}
