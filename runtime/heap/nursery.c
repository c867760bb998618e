/* The nursery's pages, and the buffer of remembered slots. */
#include "heap/spaces.h"

#include <stdlib.h>

/* Past the limit lies room for helpers to finish in, which is seldom touched. */
#define SLACK_BYTES (512 * KIB)

ScmNursery scm_nursery;
ScmBarrier scm_barrier;
Value **scm_remembered;

static bool map_nursery(size_t bytes)
{
    size_t mapped = bytes + SLACK_BYTES;
    char *pages = scm_map_pages(mapped, bytes >= CHUNK_BYTES);
    if (!pages) return false;
    scm_unmap_pages(scm_barrier.nursery, scm_barrier.nursery_bytes);
    scm_barrier.nursery = pages;
    scm_barrier.nursery_bytes = mapped;
    scm_nursery.first = (Value *)pages;
    scm_nursery.end = (Value *)(pages + mapped) - SCM_INLINE_RESERVE;
    return true;
}

void scm_resize_nursery(size_t bytes)
{
    if (bytes + SLACK_BYTES <= scm_barrier.nursery_bytes || map_nursery(bytes))
        scm_nursery.bytes = bytes;
    if (!scm_barrier.nursery) scm_die_of_memory();
}

void scm_trim_nursery(void)
{
    if (scm_barrier.nursery_bytes > 4 * (scm_nursery.bytes + SLACK_BYTES))
        map_nursery(scm_nursery.bytes);
}

/* The buffer grows with the heap, so that the major collection which follows an overflow costs
 * only a few words for each store that led to it. */
void scm_reset_barrier(size_t old_bytes)
{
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

void scm_release_nursery(void)
{
    scm_unmap_pages(scm_barrier.nursery, scm_barrier.nursery_bytes);
    free(scm_remembered);
    scm_remembered = NULL;
    scm_barrier = (ScmBarrier){0};
    scm_nursery = (ScmNursery){0};
}
