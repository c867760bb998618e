/* Cheney's copying algorithm, but for one thing: a pair brings its chain of cdrs along, so that
 * a list lies in order. The loop is compiled twice, for minor and for major collections. */
#include "heap/collection.h"

#include <string.h>

/* What the loop keeps in registers. */
typedef struct {
    Value *top, *end;
    Value nursery;
    size_t nursery_bytes;
    bool major;
} Copier;

static ScmBlock *grey_blocks;

static SCM_COLD void extend_old_space(Value *top)
{
    scm_old.top = top;
    if (!scm_extend_old_space()) scm_die_of_memory();
}

SCM_INLINE Value *take_words(Copier *copier, size_t words)
{
    if (scm_unlikely(copier->top + words > copier->end)) {
        extend_old_space(copier->top);
        copier->top = scm_old.top;
        copier->end = scm_old.end;
    }
    copier->top += words;
    return copier->top - words;
}

SCM_INLINE bool must_move(const Copier *copier, Value pointer)
{
    return pointer - copier->nursery < copier->nursery_bytes ||
           (copier->major && scm_chunk_state(pointer) == CHUNK_CONDEMNED);
}

SCM_INLINE Value move_list(Copier *copier, Value pair)
{
    Value *copy = take_words(copier, 2);
    Value head = SCM_TAGGED(copy, SCM_TAG_PAIR);
    for (;;) {
        Value rest = scm_cdr(pair);
        copy[0] = scm_car(pair);
        scm_car(pair) = forwarding(SCM_TAGGED(copy, SCM_TAG_PAIR));
        if (!scm_is_pair(rest) || !must_move(copier, rest) || is_forwarding(scm_car(rest))) {
            copy[1] = rest;
            return head;
        }
        Value *next = take_words(copier, 2);
        copy[1] = SCM_TAGGED(next, SCM_TAG_PAIR);
        copy = next;
        pair = rest;
    }
}

SCM_INLINE Value move_object(Copier *copier, Value pointer)
{
    Value *object = address_of(pointer);
    size_t words = object_words(object[0]);
    Value *copy = take_words(copier, words);
    if (scm_unlikely(words > 16))
        memcpy(copy, object, words * sizeof(Value));
    else
        for (size_t i = 0; i < words; i++) copy[i] = object[i];
    Value moved = SCM_TAGGED(copy, pointer & 7);
    object[0] = forwarding(moved);
    return moved;
}

SCM_INLINE Value move(Copier *copier, Value pointer)
{
    Value first = *address_of(pointer);
    if (is_forwarding(first)) return forwarding_destination(first);
    return scm_is_pair(pointer) ? move_list(copier, pointer) : move_object(copier, pointer);
}

static __attribute__((noinline)) void mark_block(Value pointer)
{
    ScmBlock *block = scm_find_block(pointer);
    if (!block || block->marked) return;
    block->marked = true;
    block->next_grey = grey_blocks;
    grey_blocks = block;
}

/* Scans up to `end`, or up to the top of the old space, which rises as it goes. */
SCM_INLINE void scan(Value *word, Value *end, bool major)
{
    Copier copier = {
        scm_old.top, scm_old.end, (Value)scm_barrier.nursery, scm_barrier.nursery_bytes, major,
    };
    while (word != end && word != copier.top) {
        Value value = *word;
        if (scm_is_pointer(value)) {
            if (must_move(&copier, value))
                *word = move(&copier, value);
            else if (major && scm_chunk_state(value) == NOT_A_CHUNK)
                mark_block(value);
            word++;
        } else {
            word = is_header(value) ? skip_header(word) : word + 1;
        }
    }
    scm_old.top = copier.top;
}

static __attribute__((noinline)) void scan_minor(Value *first, Value *end)
{
    scan(first, end, false);
}

static __attribute__((noinline)) void scan_major(Value *first, Value *end)
{
    scan(first, end, true);
}

static void scan_old_space(ScmScanner *scanner)
{
    scanner(scm_old.scanned, NULL);
    scm_old.scanned = scm_old.top;
}

static void update_weak_references(bool major)
{
    if (scm_identity_hooks.update) scm_identity_hooks.update(major);
    scm_notice_deaths(major);
}

size_t scm_copy_young(void)
{
    if (!scm_old.last) extend_old_space(NULL);
    size_t before = scm_old_bytes();
    scm_scan_roots(scan_minor, false);
    for (Value **slot = scm_remembered; slot != scm_barrier.next; slot++)
        scan_minor(*slot, *slot + 1);
    for (; scm_large.first_fresh < scm_large.count; scm_large.first_fresh++) {
        ScmBlock *block = &scm_large.blocks[scm_large.first_fresh];
        scan_minor(block->first, block->end);
    }
    scan_old_space(scan_minor);
    update_weak_references(false);
    return scm_old_bytes() - before;
}

size_t scm_copy_all(void)
{
    Value *condemned_top = scm_old.top;
    ScmChunk *condemned = scm_condemn_old_space();
    extend_old_space(NULL);
    scm_sort_blocks();
    scm_scan_roots(scan_major, true);
    scan_old_space(scan_major);
    while (grey_blocks) {
        ScmBlock *block = grey_blocks;
        grey_blocks = block->next_grey;
        scan_major(block->first, block->end);
        scan_old_space(scan_major);
    }
    update_weak_references(true);
    if (scm_policy.stressed) scm_poison_chunks(condemned, condemned_top);
    scm_recycle_chunks(condemned);
    scm_sweep_blocks();
    return scm_old_bytes();
}

Value scm_survivor(Value pointer, bool major)
{
    if (scm_in_nursery(pointer) || scm_chunk_state(pointer) == CHUNK_CONDEMNED) {
        Value first = *address_of(pointer);
        return is_forwarding(first) ? forwarding_destination(first) : SCM_FALSE;
    }
    ScmBlock *block = major ? scm_find_block(pointer) : NULL;
    return block && !block->marked ? SCM_FALSE : pointer;
}
