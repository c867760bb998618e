/* The old space's chunks. Spare ones are used again, since a page fault costs about as much as
 * copying a page of objects. */
#include "heap/spaces.h"

#include <stdlib.h>
#include <string.h>

/* A heap that needs no more chunks than this is not worth the memory that huge pages round up. */
enum { SMALL_HEAP_CHUNKS = 2 };
/* A chunk with fewer live bytes is sparse, and the next major collection empties it. */
#define DENSE_BYTES (CHUNK_BYTES / 4 * 3)

ScmOldSpace scm_old;
uint8_t *scm_chunk_states[REGION_COUNT];

static ScmChunk *spare;
static size_t spare_count, mapped_count;

static uint8_t **region_of(ScmChunk *chunk)
{
    return &scm_chunk_states[(uintptr_t)chunk >> REGION_SHIFT];
}

static void set_state(ScmChunk *chunk, ScmChunkState state)
{
    (*region_of(chunk))[((uintptr_t)chunk >> CHUNK_SHIFT) % CHUNKS_PER_REGION] = state;
}

static ScmChunk *map_chunk(void)
{
    ScmChunk *chunk = scm_map_pages(CHUNK_BYTES, mapped_count >= SMALL_HEAP_CHUNKS);
    if (!chunk) return NULL;
    uint8_t **region = region_of(chunk);
    if (!*region) *region = calloc(CHUNKS_PER_REGION, 1);
    if (!*region) {
        scm_unmap_pages(chunk, CHUNK_BYTES);
        return NULL;
    }
    mapped_count++;
    return chunk;
}

static ScmChunk *take_spare(void)
{
    ScmChunk *chunk = spare;
    spare = chunk->next;
    spare_count--;
    return chunk;
}

static ScmChunk *take_chunk(void)
{
    ScmChunk *chunk = spare ? take_spare() : map_chunk();
    if (!chunk) return NULL;
    set_state(chunk, CHUNK_IN_USE);
    chunk->live_bytes = CHUNK_BYTES; /* it counts as dense until it has been marked */
    return chunk;
}

/* The chunk that was last ends with a forwarding word that points at the new one, so that a scan
 * goes on from one to the other. */
bool scm_extend_old_space(void)
{
    ScmChunk *chunk = take_chunk();
    if (!chunk) return false;
    chunk->next = NULL;
    if (scm_old.last) {
        scm_old.earlier_bytes = scm_old_bytes();
        *scm_old.top = forwarding(chunk->words);
        scm_old.last->next = chunk;
    } else {
        scm_old.first = chunk;
        scm_old.scanned = chunk->words;
    }
    scm_old.last = chunk;
    scm_old.top = chunk->words;
    /* One word is kept for the link. */
    scm_old.end = chunk_end(chunk) - LOOKAHEAD - 1;
    return true;
}

static void seal(ScmChunk *chunk)
{
    set_state(chunk, CHUNK_IN_USE);
    chunk->next = scm_old.sealed;
    scm_old.sealed = chunk;
    scm_old.earlier_bytes += CHUNK_BYTES;
}

ScmChunk *scm_lend_chunk(void)
{
    ScmChunk *chunk = take_chunk();
    if (chunk) seal(chunk);
    return chunk;
}

ScmChunk *scm_detach_chunks(bool in_place)
{
    ScmChunk *chunks = scm_old.first;
    if (chunks) scm_old.last->next = scm_old.sealed;
    scm_old = (ScmOldSpace){0};
    for (ScmChunk *chunk = chunks; chunk; chunk = chunk->next) {
        bool kept = in_place && chunk->live_bytes >= DENSE_BYTES;
        set_state(chunk, kept ? CHUNK_KEPT : CHUNK_CONDEMNED);
        if (kept) memset(chunk->marks, 0, sizeof chunk->marks);
        chunk->live_bytes = 0;
    }
    return chunks;
}

/* A condemned chunk's objects were copied and not marked, so it counts no live bytes. */
size_t scm_sweep_chunks(ScmChunk *chunks)
{
    size_t live_bytes = 0;
    while (chunks) {
        ScmChunk *chunk = chunks;
        chunks = chunk->next;
        live_bytes += chunk->live_bytes;
        if (chunk->live_bytes > 0) {
            seal(chunk);
        } else {
            set_state(chunk, CHUNK_SPARE);
            chunk->next = spare;
            spare = chunk;
            spare_count++;
        }
    }
    return live_bytes;
}

void scm_trim_spare_chunks(size_t bytes)
{
    while (spare_count * CHUNK_BYTES > bytes) {
        ScmChunk *chunk = take_spare();
        set_state(chunk, NOT_A_CHUNK);
        scm_unmap_pages(chunk, CHUNK_BYTES);
        mapped_count--;
    }
}

void scm_release_chunks(void)
{
    scm_sweep_chunks(scm_detach_chunks(false));
    scm_trim_spare_chunks(0);
    for (size_t i = 0; i < REGION_COUNT; i++) {
        if (!scm_chunk_states[i]) continue;
        free(scm_chunk_states[i]);
        scm_chunk_states[i] = NULL;
    }
}
