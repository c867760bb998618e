/* Numbers that stay with objects as they move, kept in weak tables keyed by address. There is
 * one for each generation, so that a minor collection has only young keys to update, and no hash
 * table of the program's ever has to be rebuilt. */
#include "heap/collection.h"

#include <stdlib.h>

typedef struct {
    Value object; /* zero in an empty entry */
    size_t identity;
} Entry;

typedef struct {
    Entry *entries;
    size_t count, capacity;
} Table;

enum { RUN_BYTES = 128 };

static Table young, old;
static size_t latest_identity;

/* The entry of `object`, or the empty one where it belongs. */
static Entry *find(const Table *table, Value object)
{
    size_t mask = table->capacity - 1;
    /* Neighbours in the heap are neighbours here, as they are often looked up together. */
    size_t run = (object / RUN_BYTES * 0x9e3779b97f4a7c15u) >> __builtin_clzl(mask);
    size_t index = (run + object % RUN_BYTES / 16) & mask;
    while (table->entries[index].object && table->entries[index].object != object)
        index = (index + 1) & mask;
    return &table->entries[index];
}

/* Keeps the table at most half full after `more` entries are added. */
static void reserve(Table *table, size_t more)
{
    size_t needed = (table->count + more) * 2;
    if (needed <= table->capacity) return;
    Table grown = {.count = table->count, .capacity = 64};
    while (grown.capacity < needed) grown.capacity *= 2;
    grown.entries = calloc(grown.capacity, sizeof(Entry));
    if (!grown.entries) scm_die_of_memory();
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].object) *find(&grown, table->entries[i].object) = table->entries[i];
    free(table->entries);
    *table = grown;
}

static void clear(Table *table)
{
    free(table->entries);
    *table = (Table){0};
}

/* Empties `table`, and enters its live objects in the old table under their new addresses. */
static void keep_survivors(Table *table, bool major)
{
    size_t survivors = 0;
    for (size_t i = 0; i < table->capacity; i++) {
        Entry entry = table->entries[i];
        if (entry.object) entry.object = scm_survivor(entry.object, major);
        if (scm_is_pointer(entry.object)) table->entries[survivors++] = entry;
    }
    reserve(&old, survivors);
    for (size_t i = 0; i < survivors; i++)
        *find(&old, table->entries[i].object) = table->entries[i];
    old.count += survivors;
    clear(table);
}

static void update(bool major)
{
    if (major) {
        Table condemned = old;
        old = (Table){0};
        keep_survivors(&condemned, major);
    }
    keep_survivors(&young, major);
}

static void release(void)
{
    clear(&young);
    clear(&old);
}

size_t scm_identity(Value pointer)
{
    Table *table = scm_in_nursery(pointer) ? &young : &old;
    /* Static and large objects never move. */
    if (table == &old && scm_chunk_state(pointer) == NOT_A_CHUNK) return pointer >> 3;
    reserve(table, 1);
    Entry *entry = find(table, pointer);
    if (!entry->object) {
        scm_identity_hooks = (ScmIdentityHooks){update, release};
        *entry = (Entry){pointer, ++latest_identity};
        table->count++;
    }
    return entry->identity;
}
