/* Growable storage outside the heap, within what the heap limit allows. Users keep it in static
 * variables and reset it before use, so that a failure, which never returns, leaks nothing. */
#ifndef SCM_DATA_SCRATCH_H
#define SCM_DATA_SCRATCH_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

typedef struct {
    char *bytes;
    size_t size, capacity;
} ScmStack;

bool scm_stack_grow(ScmStack *stack, size_t extra);
/* Empties the stack, and frees its memory if that is much. */
void scm_stack_reset(ScmStack *stack);

/* Room for `size` more bytes, or NULL if memory has run out. Earlier items may move. */
SCM_INLINE void *scm_stack_extend(ScmStack *stack, size_t size)
{
    if (scm_unlikely(stack->capacity - stack->size < size) && !scm_stack_grow(stack, size))
        return NULL;
    stack->size += size;
    return stack->bytes + stack->size - size;
}

#define scm_stack_push(stack, Type) ((Type *)scm_stack_extend(stack, sizeof(Type)))
#define scm_stack_top(stack, Type) ((Type *)((stack)->bytes + (stack)->size) - 1)
#define scm_stack_pop(stack, Type) ((void)((stack)->size -= sizeof(Type)))

/* A hash table from words other than zero to words. */
typedef struct {
    struct ScmEntry {
        Value key, value;
    } *entries;
    size_t count, capacity;
} ScmTable;

/* Where the key's value is, or NULL if it has none. */
Value *scm_table_find(const ScmTable *table, Value key);
/* Adds a new key. False if memory has run out. */
bool scm_table_add(ScmTable *table, Value key, Value value);
void scm_table_reset(ScmTable *table);

#pragma GCC visibility pop

#endif
