/* Tracing: finding what is live, and moving it.
 *
 * Objects are copied by Cheney's algorithm: the copies at the top of the old space are scanned in
 * turn, until the scan catches up. Unlike there, a pair brings its chain of cdrs along, so that a
 * list lies in order. In the same pass a major collection marks the objects that stay where they
 * are, as Immix does (Blackburn and McKinley). An object is grey while it is marked but not
 * scanned.
 */
#include "heap/collection.h"

#include <stdlib.h>
#include <string.h>

/* What the loops keep in registers. They are compiled apart for minor and major collections. */
typedef struct {
    Value *top, *end;
    Value nursery;
    size_t nursery_bytes;
    Value *grey_top;
    bool major;
} Tracer;

/* Marked, but not yet scanned. */
static struct {
    Value *bottom, *top, *end;
    size_t block; /* an index plus one */
} grey;

SCM_INLINE Tracer load_tracer(bool major)
{
    Value nursery = (Value)scm_barrier.nursery;
    return (Tracer){scm_old.top, scm_old.end, nursery, scm_barrier.nursery_bytes, grey.top, major};
}

SCM_INLINE void store_tracer(const Tracer *tracer)
{
    scm_old.top = tracer->top;
    if (tracer->major) grey.top = tracer->grey_top;
}

static SCM_COLD void find_room_or_die(void)
{
    if (!scm.on_shortage || !scm.on_shortage(SCM_SYSTEM_FULL)) scm_die_of_memory();
}

static SCM_COLD void extend_old_space(Value *top)
{
    scm_old.top = top;
    while (!scm_extend_old_space()) find_room_or_die();
}

SCM_INLINE Value *take_words(Tracer *tracer, size_t words)
{
    if (scm_unlikely(tracer->top + words > tracer->end)) {
        extend_old_space(tracer->top);
        tracer->top = scm_old.top;
        tracer->end = scm_old.end;
    }
    tracer->top += words;
    return tracer->top - words;
}

SCM_INLINE bool must_move(const Tracer *tracer, Value pointer)
{
    return pointer - tracer->nursery < tracer->nursery_bytes ||
           (tracer->major && scm_chunk_state(pointer) == CHUNK_CONDEMNED);
}

/* Copies a pair, and the pairs after it for as long as they too must move and have not yet. The
 * cars and the last cdr are left for the scan to trace. */
SCM_INLINE Value move_list(Tracer *tracer, Value pair)
{
    Value *copy = take_words(tracer, 2);
    Value head = SCM_TAGGED(copy, SCM_TAG_PAIR);
    for (;;) {
        Value rest = scm_cdr(pair);
        copy[0] = scm_car(pair);
        scm_car(pair) = forwarding(SCM_TAGGED(copy, SCM_TAG_PAIR));
        if (!scm_is_pair(rest) || !must_move(tracer, rest) || is_forwarding(scm_car(rest))) {
            copy[1] = rest;
            return head;
        }
        Value *next = take_words(tracer, 2);
        copy[1] = SCM_TAGGED(next, SCM_TAG_PAIR);
        copy = next;
        pair = rest;
    }
}

/* The block counts as fresh, and so will be scanned. */
static SCM_NOINLINE Value *move_to_block(const Value *object, size_t words, bool major)
{
    Value *block;
    while (!(block = scm_allocate_block(words))) find_room_or_die();
    scm_large.blocks[scm_large.count - 1].marked = major;
    return memcpy(block, object, words * sizeof(Value));
}

SCM_INLINE Value move_object(Tracer *tracer, Value pointer)
{
    Value *object = address_of(pointer);
    size_t words = object_words(object[0]);
    Value *copy;
    if (scm_likely(words <= 16)) {
        copy = take_words(tracer, words);
        for (size_t i = 0; i < words; i++) copy[i] = object[i];
    } else if (words < LARGE_WORDS) {
        copy = memcpy(take_words(tracer, words), object, words * sizeof(Value));
    } else {
        copy = move_to_block(object, words, tracer->major);
    }
    Value moved = SCM_TAGGED(copy, pointer & 7);
    object[0] = forwarding(moved);
    return moved;
}

SCM_INLINE Value move(Tracer *tracer, Value pointer)
{
    Value first = *address_of(pointer);
    if (is_forwarding(first)) return forwarding_destination(first);
    return scm_is_pair(pointer) ? move_list(tracer, pointer) : move_object(tracer, pointer);
}

static SCM_NOINLINE void mark_block(Value pointer)
{
    ScmBlock *block = scm_find_block(pointer);
    if (!block || block->marked) return;
    block->marked = true;
    block->next_grey = grey.block;
    grey.block = block - scm_large.blocks + 1;
}

/* Returns the new top. */
static SCM_COLD Value *grow_grey_stack(void)
{
    size_t count = grey.end - grey.bottom, capacity = 2 * count + 1024;
    Value *grown;
    while (!(grown = realloc(grey.bottom, capacity * sizeof(Value)))) find_room_or_die();
    grey.bottom = grown;
    grey.end = grey.bottom + capacity;
    return grey.bottom + count;
}

SCM_INLINE void mark(Tracer *tracer, Value pointer)
{
    if (mark_word(pointer) & mark_bit(pointer)) return;
    mark_word(pointer) |= mark_bit(pointer);
    if (scm_unlikely(tracer->grey_top == grey.end)) tracer->grey_top = grow_grey_stack();
    *tracer->grey_top++ = pointer;
    __builtin_prefetch((Value *)pointer);
}

SCM_INLINE void trace_pointer(Tracer *tracer, Value *slot)
{
    Value pointer = *slot;
    if (must_move(tracer, pointer))
        *slot = move(tracer, pointer);
    else if (tracer->major && scm_chunk_state(pointer) == CHUNK_KEPT)
        mark(tracer, pointer);
    else if (tracer->major && scm_chunk_state(pointer) == NOT_A_CHUNK)
        mark_block(pointer);
}

/* Returns the next word to scan. */
SCM_INLINE Value *scan_word(Tracer *tracer, Value *word)
{
    if (scm_is_pointer(*word))
        trace_pointer(tracer, word);
    else if (is_header(*word))
        return skip_header(word);
    return word + 1;
}

SCM_INLINE void scan_range(Value *word, Value *end, bool major)
{
    Tracer tracer = load_tracer(major);
    while (word != end) word = scan_word(&tracer, word);
    store_tracer(&tracer);
}

static void scan_minor(Value *first, Value *end)
{
    scan_range(first, end, false);
}

static void scan_major(Value *first, Value *end)
{
    scan_range(first, end, true);
}

/* Catches up with the top of the old space, which rises as it goes. */
SCM_INLINE void scan_old_space(bool major)
{
    Tracer tracer = load_tracer(major);
    for (Value *word = scm_old.scanned; word != tracer.top; word = scan_word(&tracer, word))
        __builtin_prefetch(scm_is_pointer(word[LOOKAHEAD]) ? (Value *)word[LOOKAHEAD] : word, 1);
    store_tracer(&tracer);
    scm_old.scanned = scm_old.top;
}

/* Empties the stack of grey objects, and counts each towards the live bytes of its chunk. */
static SCM_NOINLINE void scan_grey_objects(void)
{
    Tracer tracer = load_tracer(true);
    while (tracer.grey_top != grey.bottom) {
        Value pointer = *--tracer.grey_top;
        Value *object = address_of(pointer);
        if (scm_is_pair(pointer)) {
            chunk_of(object)->live_bytes += 2 * sizeof(Value);
            /* The car comes off the stack first, so that a long list does not deepen it. */
            if (scm_is_pointer(object[1])) trace_pointer(&tracer, &object[1]);
            if (scm_is_pointer(object[0])) trace_pointer(&tracer, &object[0]);
        } else {
            Value *end = object + object_words(*object);
            chunk_of(object)->live_bytes += bytes_between(object, end);
            for (Value *slot = skip_header(object); slot != end; slot++)
                if (scm_is_pointer(*slot)) trace_pointer(&tracer, slot);
        }
    }
    store_tracer(&tracer);
}

/* The blocks from this index on are fresh, and not yet scanned. */
static size_t unscanned_block;

/* Scanning a marked object, a copy or a large block can find more of any of the three, so this goes
 * on until none of them is left. */
static SCM_NOINLINE void finish_major(void)
{
    for (;;) {
        if (grey.top != grey.bottom) {
            scan_grey_objects();
        } else if (scm_old.scanned != scm_old.top) {
            scan_old_space(true);
        } else if (grey.block) {
            ScmBlock block = scm_large.blocks[grey.block - 1];
            grey.block = block.next_grey;
            scan_major(block.first, block.end);
        } else if (unscanned_block < scm_large.count) {
            ScmBlock block = scm_large.blocks[unscanned_block++];
            scan_major(block.first, block.end);
        } else {
            return;
        }
    }
}

static SCM_NOINLINE void finish_minor(void)
{
    for (;;) {
        scan_old_space(false);
        if (scm_large.first_fresh == scm_large.count) return;
        ScmBlock block = scm_large.blocks[scm_large.first_fresh++];
        scan_minor(block.first, block.end);
    }
}

void scm_trace_from(Value *slot, bool major)
{
    (major ? scan_major : scan_minor)(slot, slot + 1);
    (major ? finish_major : finish_minor)();
}

static void update_weak_references(bool major)
{
    for (int kind = 0; kind < WEAK_SYMBOLS; kind++)
        if (scm_weak_hooks[kind].update) scm_weak_hooks[kind].update(major);
    if (scm.after_tracing) scm.after_tracing(major);
}

/* By the invariants in spaces.h, a young object can be reached only from a root, a remembered slot,
 * a fresh large block, or the part of the old space that is not yet scanned. */
size_t scm_trace_young(void)
{
    if (!scm_old.last) extend_old_space(NULL);
    size_t before = scm_old_bytes() + scm_large.bytes;
    scm_scan_roots(scan_minor, false);
    for (Value **slot = scm_remembered; slot != scm_barrier.next; slot++)
        scan_minor(*slot, *slot + 1);
    finish_minor();
    update_weak_references(false);
    return scm_old_bytes() + scm_large.bytes - before;
}

void scm_settle_fresh_objects(void)
{
    scm_old.scanned = scm_old.top;
    scm_large.first_fresh = scm_large.count;
}

size_t scm_trace_all(bool in_place)
{
    Value *former_top = scm_old.top;
    ScmChunk *chunks = scm_detach_chunks(in_place);
    extend_old_space(NULL);
    scm_sort_blocks();
    unscanned_block = scm_large.count;
    scm_scan_roots(scan_major, true);
    finish_major();
    update_weak_references(true);
    free(grey.bottom);
    grey.bottom = grey.top = grey.end = NULL;
    size_t live_bytes = scm_old_bytes();
    if (scm_policy.stressed) scm_poison_chunks(chunks, former_top);
    scm_sweep_blocks();
    live_bytes += scm_sweep_chunks(chunks);
    if (scm_weak_hooks[WEAK_SYMBOLS].update) scm_weak_hooks[WEAK_SYMBOLS].update(true);
    return live_bytes;
}

Value scm_survivor(Value pointer, bool major)
{
    if (scm_in_nursery(pointer) || scm_chunk_state(pointer) == CHUNK_CONDEMNED) {
        Value first = *address_of(pointer);
        return is_forwarding(first) ? forwarding_destination(first) : SCM_FALSE;
    }
    if (scm_chunk_state(pointer) == CHUNK_KEPT)
        return mark_word(pointer) & mark_bit(pointer) ? pointer : SCM_FALSE;
    ScmBlock *block = major ? scm_find_block(pointer) : NULL;
    return block && !block->marked ? SCM_FALSE : pointer;
}
