/* Visiting everything that is live, without tracing it. */
#include "heap/collection.h"

static void scan_marked(ScmChunk *chunk, ScmScanner *scan)
{
    for (size_t i = 0; i < sizeof chunk->marks / sizeof *chunk->marks; i++) {
        for (uint64_t bits = chunk->marks[i]; bits; bits &= bits - 1) {
            Value *object = (Value *)chunk + 64 * i + __builtin_ctzl(bits);
            scan(object, object + (is_header(*object) ? object_words(*object) : 2));
        }
    }
}

void scm_walk_heap(ScmScanner *scan)
{
    scm_scan_roots(scan, true);
    scan(scm_old.first->words, scm_old.top);
    for (ScmChunk *chunk = scm_old.sealed; chunk; chunk = chunk->next) scan_marked(chunk, scan);
    for (size_t i = 0; i < scm_large.count; i++)
        scan(scm_large.blocks[i].first, scm_large.blocks[i].end);
    for (int kind = 0; kind < WEAK_KINDS; kind++)
        if (scm_weak_hooks[kind].scan) scm_weak_hooks[kind].scan(scan);
}
