#include "data/scratch.h"

#include <stdlib.h>

enum { FIRST_STACK_BYTES = 1024, KEPT_STACK_BYTES = 64 * 1024, FIRST_TABLE_ENTRIES = 32 };

bool scm_stack_grow(ScmStack *stack, size_t extra)
{
    size_t capacity = 2 * stack->size + extra + FIRST_STACK_BYTES;
    char *bytes = scm_may_borrow(capacity) ? realloc(stack->bytes, capacity) : NULL;
    if (!bytes) return false;
    stack->bytes = bytes;
    stack->capacity = capacity;
    return true;
}

void scm_stack_reset(ScmStack *stack)
{
    stack->size = 0;
    if (stack->capacity <= KEPT_STACK_BYTES) return;
    free(stack->bytes);
    *stack = (ScmStack){0};
}

/* The key's entry, or the free one where it belongs. */
static struct ScmEntry *probe(const ScmTable *table, Value key)
{
    for (size_t i = key * 0x9e3779b97f4a7c15 >> 32;; i++) {
        struct ScmEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (entry->key == key || entry->key == 0) return entry;
    }
}

Value *scm_table_find(const ScmTable *table, Value key)
{
    if (table->count == 0) return NULL;
    struct ScmEntry *entry = probe(table, key);
    return entry->key ? &entry->value : NULL;
}

static bool grow_table(ScmTable *table)
{
    size_t capacity = table->capacity ? 2 * table->capacity : FIRST_TABLE_ENTRIES;
    /* The entries are held twice while they are copied. */
    if (!scm_may_borrow((capacity + table->capacity) * sizeof *table->entries)) return false;
    ScmTable grown = {calloc(capacity, sizeof *table->entries), table->count, capacity};
    if (!grown.entries) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key) *probe(&grown, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = grown;
    return true;
}

bool scm_table_add(ScmTable *table, Value key, Value value)
{
    if (2 * table->count >= table->capacity && !grow_table(table)) return false;
    *probe(table, key) = (struct ScmEntry){key, value};
    table->count++;
    return true;
}

void scm_table_reset(ScmTable *table)
{
    if (!table->entries) return;
    free(table->entries);
    *table = (ScmTable){0};
}
