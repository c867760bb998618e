/* The nursery's pages, and the buffer of remembered slots. */
#include "heap/spaces.h"

#include <stdlib.h>

/* Past the limit lies room for helpers to finish in, which is seldom touched. */
#define with_slack(bytes) ((bytes) + scm_largest_young(bytes) + 512 * KIB)

ScmNursery scm_nursery;
ScmBarrier scm_barrier;
Value **scm_remembered;

static char *pages;
static size_t mapped_bytes;

static bool map_nursery(size_t bytes)
{
    char *mapped = scm_map_pages(with_slack(bytes), bytes >= CHUNK_BYTES);
    if (!mapped) return false;
    scm_unmap_pages(pages, mapped_bytes);
    pages = mapped;
    mapped_bytes = with_slack(bytes);
    return true;
}

void scm_resize_nursery(size_t bytes)
{
    if (with_slack(bytes) <= mapped_bytes || map_nursery(bytes)) scm_nursery.bytes = bytes;
    if (!pages) scm_die_of_memory();
}

/* Gives back the pages of a nursery that has shrunk to a small part of them. */
void scm_trim_nursery(void)
{
    if (mapped_bytes > 4 * with_slack(scm_nursery.bytes)) map_nursery(scm_nursery.bytes);
}

/* Empties the buffer of remembered slots. The buffer grows with the heap, so that the major
 * collection which follows an overflow costs only a few words for each store that led to it. */
static void reset_remembered(void)
{
    size_t old_bytes = scm_old_bytes() + scm_large.bytes;
    size_t wanted = (scm_nursery.bytes + old_bytes / 16) / sizeof(Value);
    size_t capacity = scm_remembered ? (size_t)(scm_barrier.last - scm_remembered) : 0;
    if (capacity < wanted / 2 || capacity > wanted * 4) {
        Value **buffer = malloc((wanted + 1) * sizeof *buffer);
        if (buffer) {
            free(scm_remembered);
            scm_remembered = buffer;
            scm_barrier.last = buffer + wanted;
        }
        if (!scm_remembered) scm_die_of_memory();
    }
    scm_barrier.next = scm_remembered;
}

Value *scm_open_nursery(void)
{
    reset_remembered();
    scm_barrier.nursery = pages;
    scm_barrier.nursery_bytes = mapped_bytes;
    scm_nursery.first = (Value *)pages;
    scm_nursery.end = (Value *)(pages + mapped_bytes) - SCM_INLINE_RESERVE;
    return (Value *)(pages + scm_nursery.bytes);
}

Value *scm_bypass_nursery(void)
{
    ScmChunk *chunk = scm_lend_chunk();
    if (!chunk) return NULL;
    scm_barrier.next = scm_remembered;
    scm_barrier.nursery_bytes = 0;
    scm_nursery.first = chunk->words;
    scm_nursery.end = chunk_end(chunk) - SCM_INLINE_RESERVE;
    return scm_nursery.end;
}

void scm_release_nursery(void)
{
    scm_unmap_pages(pages, mapped_bytes);
    pages = NULL;
    mapped_bytes = 0;
    free(scm_remembered);
    scm_remembered = NULL;
    scm_barrier = (ScmBarrier){0};
    scm_nursery = (ScmNursery){0};
}
