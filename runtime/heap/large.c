/* Large blocks come from malloc, and are marked and swept in place. A block may hold several
 * objects, and a pointer to any of them keeps it. */
#include "heap/spaces.h"

#include <stdlib.h>

ScmLargeSpace scm_large;

/* The new block goes last in the table, and so counts as fresh. */
Value *scm_allocate_block(size_t words)
{
    if (scm_large.count == scm_large.capacity) {
        size_t capacity = 2 * scm_large.capacity + 16;
        ScmBlock *blocks = realloc(scm_large.blocks, capacity * sizeof *blocks);
        if (!blocks) return NULL;
        scm_large.blocks = blocks;
        scm_large.capacity = capacity;
    }
    Value *first = malloc(words * sizeof(Value));
    if (!first) return NULL;
    scm_prefer_huge_pages(first, first + words);
    scm_large.blocks[scm_large.count++] = (ScmBlock){.first = first, .end = first + words};
    scm_large.bytes += words * sizeof(Value);
    return first;
}

static int compare_blocks(const void *left, const void *right)
{
    Value one = (Value)((const ScmBlock *)left)->first;
    Value other = (Value)((const ScmBlock *)right)->first;
    return (one > other) - (one < other);
}

void scm_sort_blocks(void)
{
    if (scm_large.count > 1)
        qsort(scm_large.blocks, scm_large.count, sizeof(ScmBlock), compare_blocks);
    scm_large.first_fresh = scm_large.count;
}

ScmBlock *scm_find_block(Value address)
{
    size_t low = 0, high = scm_large.first_fresh;
    while (low < high) {
        size_t middle = (low + high) / 2;
        ScmBlock *block = &scm_large.blocks[middle];
        if (address < (Value)block->first)
            high = middle;
        else if (address >= (Value)block->end)
            low = middle + 1;
        else
            return block;
    }
    return NULL;
}

void scm_sweep_blocks(void)
{
    size_t kept = 0, former_bytes = scm_large.bytes;
    for (size_t i = 0; i < scm_large.count; i++) {
        ScmBlock block = scm_large.blocks[i];
        if (block.marked) {
            block.marked = false;
            scm_large.blocks[kept++] = block;
        } else {
            scm_large.bytes -= bytes_between(block.first, block.end);
            free(block.first);
        }
    }
    scm_large.freed_count = scm_large.count - kept;
    scm_large.freed_bytes = former_bytes - scm_large.bytes;
    scm_large.count = scm_large.first_fresh = kept;
}

void scm_release_blocks(void)
{
    scm_sweep_blocks();
    free(scm_large.blocks);
    scm_large = (ScmLargeSpace){0};
}
