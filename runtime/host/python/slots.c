/* The values that Python holds, each in a slot of one vector in the heap. */
#include "host/python/embed.h"

#include "heap/fail.h"

enum { FIRST_CAPACITY = 64 };
#define NONE SIZE_MAX

/* A root. */
static Value table = SCM_FALSE;
static size_t capacity;

/* Two chains of slots run through `next`. Python may drop a handle while another thread runs
 * Scheme, so only the GIL guards `dropped`, and those slots are cleared at the next call. */
static size_t *next;
static size_t free_slots = NONE, dropped = NONE;

static void free_slot(size_t slot)
{
    scm_vector_items(table)[slot] = SCM_FALSE;
    next[slot] = free_slots;
    free_slots = slot;
}

static void grow(void)
{
    size_t larger = capacity ? 2 * capacity : FIRST_CAPACITY;
    size_t *links = realloc(next, larger * sizeof *next);
    if (!links) scm_fail_memory();
    next = links;
    Value grown = scm_make_object(SCM_VECTOR, larger);
    if (capacity == 0)
        scm_add_roots(&table, 1);
    else
        memcpy(scm_vector_items(grown), scm_vector_items(table), capacity * sizeof(Value));
    table = grown;
    while (capacity < larger) free_slot(capacity++);
}

size_t scm_take_slot(Value value)
{
    if (free_slots == NONE) grow();
    size_t slot = free_slots;
    free_slots = next[slot];
    scm_store(&scm_vector_items(table)[slot], value);
    return slot;
}

Value scm_slot_value(size_t slot) { return scm_vector_items(table)[slot]; }

void scm_drop_slot(size_t slot)
{
    next[slot] = dropped;
    dropped = slot;
}

void scm_free_dropped_slots(void)
{
    while (dropped != NONE) {
        size_t slot = dropped;
        dropped = next[slot];
        free_slot(slot);
    }
}

void scm_release_slots(void) { free(next); }
