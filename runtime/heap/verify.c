/* What SCHEMEOPT_GC_STRESS adds: poison in freed space, and a check of every pointer. */
#include "heap/collection.h"

#include <stdio.h>
#include <stdlib.h>

/* Poison reads as a forwarding address, so a collection that follows a stale pointer swaps it for
 * this one, which faults if it is used and is reported if it is kept. */
#define STALE_POINTER SCM_TAGGED(0xde8, SCM_TAG_OBJECT)

void scm_poison(Value *first, Value *end)
{
    while (first != end) *first++ = forwarding(STALE_POINTER);
}

void scm_poison_chunks(ScmChunk *chunks, Value *top)
{
    for (ScmChunk *chunk = chunks; chunk; chunk = chunk->next)
        if (chunk->live_bytes == 0)
            scm_poison(chunk->words, chunk == chunk_of(top) ? top : chunk_end(chunk));
}

static bool starts_as_tagged(Value pointer)
{
    Value first = *address_of(pointer);
    ScmKind kind = scm_header_kind(first);
    if (scm_is_pair(pointer)) return !is_header(first) && !is_header(scm_cdr(pointer));
    bool is_vector = kind == SCM_VECTOR || kind == SCM_FLONUM_VECTOR;
    if (scm_is_vector(pointer)) return is_vector;
    if (scm_is_procedure(pointer)) return kind == SCM_PROCEDURE;
    return is_header(first) && !is_vector && kind != SCM_PROCEDURE && kind != SCM_FORWARDED;
}

static const char *fault_of(Value pointer)
{
    if (pointer >> REGION_SHIFT >= REGION_COUNT) return "is no address";
    if (pointer == STALE_POINTER) return "was kept across a collection by something not a root";
    if (scm_in_nursery(pointer)) return "points into the empty nursery: a store missed the barrier";
    if (scm_chunk_state(pointer) == CHUNK_SPARE) return "points into freed space";
    return starts_as_tagged(pointer) ? NULL : "does not point at the start of such an object";
}

static void verify(Value *word, Value *end)
{
    while (word != end) {
        const char *fault = scm_is_pointer(*word) ? fault_of(*word) : NULL;
        if (fault) {
            fprintf(stderr, "corrupt heap: %#zx, at %p, %s\n", (size_t)*word, (void *)word, fault);
            abort();
        }
        word = is_header(*word) ? skip_header(word) : word + 1;
    }
}

/* The nursery is never bypassed under stress. */
void scm_verify_heap(void)
{
    scm_walk_heap(verify);
}
