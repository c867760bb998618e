/* Where objects live. The files of this folder keep these invariants:
 *
 * - An object is born in the nursery, and moves to the old space if it survives one collection.
 *   What a helper makes when the nursery is full, and what would fill much of it, is born old.
 * - While most objects survive, the nursery is bypassed: allocation goes on in a chunk that the
 *   old space lends, and nothing is young.
 * - The old space is made of aligned chunks. Those that objects are copied to are linked at their
 *   ends, into one sequence that can be scanned word by word. The others are sealed: they were
 *   lent, or kept in place by a major collection, and may hold dead objects with wild pointers.
 * - A large object that is old has a block of its own, and never moves again.
 * - An old word that points into the nursery is remembered by the barrier, or else it is fresh:
 *   it lies at or after `scanned`, or in a large block made since the last collection.
 * - Every other address is static data, which is left alone.
 */
#ifndef SCM_HEAP_SPACES_H
#define SCM_HEAP_SPACES_H

#include "heap/collector.h"
#include "heap/fail.h"
#include "platform/pages.h"

#pragma GCC visibility push(hidden)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define CHUNK_SHIFT SCM_HUGE_PAGE_SHIFT
#define CHUNK_BYTES ((size_t)1 << CHUNK_SHIFT)
#define LARGE_WORDS (128 * KIB / sizeof(Value))

#define bytes_between(first, end) ((size_t)((end) - (first)) * sizeof(Value))

SCM_INLINE size_t smaller(size_t left, size_t right) { return left < right ? left : right; }
SCM_INLINE size_t larger(size_t left, size_t right) { return left > right ? left : right; }

/* Takes the place of a moved object's first word, and links a full chunk to the next. */
#define forwarding(destination) SCM_HEADER(SCM_FORWARDED, (Value)(destination))
#define is_forwarding(word) (scm_header_kind(word) == SCM_FORWARDED)
#define forwarding_destination(word) ((Value)scm_header_length(word))

#define is_header(word) scm_has_tag(word, SCM_TAG_HEADER)
#define address_of(pointer) ((Value *)((pointer) & ~(Value)7))

SCM_INLINE size_t object_words(Value header)
{
    ScmKind kind = scm_header_kind(header);
    if (kind == SCM_RECORD) return 1 + scm_record_field_count(header);
    if (kind == SCM_PROCEDURE) return 2 + scm_procedure_free_count(header);
    if (kind >= SCM_FIRST_RAW) return 1 + (scm_header_length(header) + 7) / 8;
    return 1 + scm_header_length(header);
}

/* The next word that may hold a value, after the header at `word`. */
SCM_INLINE Value *skip_header(Value *word)
{
    ScmKind kind = scm_header_kind(*word);
    bool holds_values = kind >= SCM_VECTOR && kind < SCM_PROCEDURE;
    if (scm_likely(holds_values && !scm_has_raw_fields(*word))) return word + 1;
    if (kind == SCM_RECORD) return word + 1 + scm_raw_field_count(*word);
    if (kind == SCM_PROCEDURE) return word + 2 + scm_raw_free_count(*word);
    if (kind == SCM_FORWARDED) return (Value *)forwarding_destination(*word);
    return word + object_words(*word);
}

/* The nursery (nursery.c) */

typedef struct {
    Value *first; /* where allocation began after the last collection */
    Value *end;   /* helpers stop here, which leaves the inline reserve */
    size_t bytes; /* how much may be allocated before a poll collects */
} ScmNursery;

extern ScmNursery scm_nursery;

/* No request for more than this goes to a nursery of that many bytes. */
#define scm_largest_young(bytes) ((bytes) / 4)
#define scm_nursery_is_bypassed() (scm_barrier.nursery_bytes == 0)

/* The nursery must be empty for all of these. Resizing does nothing if the system has no room. */
void scm_resize_nursery(size_t bytes);
void scm_trim_nursery(void);
/* These two set scm_nursery.first, where allocation goes on, and return the limit for polls.
 * Bypassing returns NULL if the system has no chunk to give. */
Value *scm_open_nursery(void);
Value *scm_bypass_nursery(void);
void scm_release_nursery(void);

extern Value **scm_remembered;
#define scm_barrier_overflowed() (scm_barrier.next == scm_barrier.last)

/* The old space (chunks.c) */

typedef struct ScmChunk {
    struct ScmChunk *next;
    /* As the last major collection found, if it marked this chunk. A mark is a bit for the first
     * word of an object. */
    size_t live_bytes;
    uint64_t marks[CHUNK_BYTES / sizeof(Value) / 64];
    Value words[];
} ScmChunk;

typedef struct {
    ScmChunk *first, *last, *sealed;
    Value *top, *end; /* the free part of the last chunk */
    Value *scanned;   /* the words from here to `top` are still to be traced */
    size_t earlier_bytes; /* in use in all chunks but the last */
} ScmOldSpace;

extern ScmOldSpace scm_old;

/* The collector reads this many words ahead of where it scans. */
#define LOOKAHEAD 32
#define chunk_of(address) ((ScmChunk *)((Value)(address) & -CHUNK_BYTES))
#define mark_word(address) (chunk_of(address)->marks[(Value)(address) % CHUNK_BYTES / 8 / 64])
#define mark_bit(address) ((uint64_t)1 << (Value)(address) / 8 % 64)
#define chunk_end(chunk) ((Value *)((char *)(chunk) + CHUNK_BYTES))

#define scm_old_bytes() \
    (scm_old.last ? scm_old.earlier_bytes + bytes_between(scm_old.last->words, scm_old.top) : 0)

typedef enum {
    NOT_A_CHUNK,
    CHUNK_SPARE,
    CHUNK_IN_USE,
    /* During a major collection, the live objects of these are copied out, or marked. */
    CHUNK_CONDEMNED,
    CHUNK_KEPT,
} ScmChunkState;

/* The state of every chunk, by address. The table has two levels, so that it covers the whole
 * address space and takes memory only for the regions in use. */
#define REGION_SHIFT 35
#define REGION_COUNT ((size_t)1 << (SCM_ADDRESS_BITS - REGION_SHIFT))
#define CHUNKS_PER_REGION ((size_t)1 << (REGION_SHIFT - CHUNK_SHIFT))
extern uint8_t *scm_chunk_states[REGION_COUNT];

SCM_INLINE ScmChunkState scm_chunk_state(Value address)
{
    const uint8_t *region = scm_chunk_states[address >> REGION_SHIFT];
    return region ? region[(address >> CHUNK_SHIFT) % CHUNKS_PER_REGION] : NOT_A_CHUNK;
}

/* Moves scm_old.top to an empty chunk. False if the system has no room. */
bool scm_extend_old_space(void);
/* A sealed chunk to allocate in while the nursery is bypassed. NULL if the system has no room. */
ScmChunk *scm_lend_chunk(void);
/* Begins a major collection: takes all chunks from the old space, and returns them as a list. They
 * are all condemned, unless `in_place`: then only those that were found sparse last time are. */
ScmChunk *scm_detach_chunks(bool in_place);
/* Ends a major collection: seals the chunks of that list in which something was marked, makes the
 * others spare, and returns the marked bytes. */
size_t scm_sweep_chunks(ScmChunk *chunks);
/* Gives back the spare chunks beyond this many bytes. */
void scm_trim_spare_chunks(size_t bytes);
void scm_release_chunks(void);

/* Large blocks (large.c) */

typedef struct ScmBlock {
    Value *first, *end;
    bool marked;
    size_t next_grey; /* an index plus one, among the blocks that are marked but not yet scanned */
} ScmBlock;

typedef struct {
    ScmBlock *blocks;
    size_t count, capacity;
    size_t first_fresh; /* the blocks from this index on were made since the last collection */
    size_t bytes;
    size_t freed_count, freed_bytes; /* by the last sweep */
} ScmLargeSpace;

extern ScmLargeSpace scm_large;

/* NULL if the system has no room. */
Value *scm_allocate_block(size_t words);
/* Sorts the blocks by address, and counts none as fresh. scm_find_block sees only these. */
void scm_sort_blocks(void);
ScmBlock *scm_find_block(Value address);
/* Frees the blocks that are not marked, and unmarks the others. */
void scm_sweep_blocks(void);
void scm_release_blocks(void);

#pragma GCC visibility pop

#endif
