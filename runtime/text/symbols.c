/* The symbol table: the program's own symbols, then those made while it runs.
 *
 * Tracing passes over symbols, as they are not pointers. Instead, when they have come to take much
 * of the heap, a major collection is followed by a walk over all that lives, and the indexes of
 * those that it does not meet are used again.
 */
#include "heap/heap.h"

#include "data/hashing.h"
#include "data/scratch.h"
#include "heap/collection.h"
#include "heap/tables.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t size;
} Name;

/* A symbol that was made at run time. A free entry has no bytes, and its size is the next one's
 * place plus one. */
typedef struct {
    Name name;
    Value symbol;
    uint32_t hash;
    bool is_met;
} Entry;

typedef struct {
    uint32_t hash;
    uint32_t number; /* the symbol's index plus one; zero in a free slot */
} Slot;

/* The walk is made if the entries take more than one part in so many of the heap. */
enum { WORTH_A_WALK = 16 };

static ScmStack made;
static size_t first_free; /* a place plus one, or zero */
static size_t made_count, made_bytes;

/* From names to symbols. It is built when a name is looked up, and dropped when symbols are. */
static Slot *slots;
static size_t slot_count;

/* #f, or a vector by index: the name as a string, or 0 until it is asked for. */
static Value strings = SCM_FALSE;

#define entries ((Entry *)made.bytes)
#define entry_count (made.size / sizeof(Entry))
#define string_count (strings == SCM_FALSE ? 0 : scm_vector_size(strings))
#define is_made(index) ((index) >= scm_program.symbol_rows)
#define entry_at(index) (&entries[(index) - scm_program.symbol_rows])
#define cost_of(name) ((name).size + 1 + sizeof(Entry) + 4 * sizeof(Slot))

/* Indexes count the program's rows, and then the entries. */
static inline size_t index_of(Value symbol)
{
    size_t number = scm_symbol_number(symbol), rows = scm_program.symbol_rows;
    if (number >= SCM_FIRST_MADE_SYMBOL) return number - SCM_FIRST_MADE_SYMBOL + rows;
    size_t index = number & (rows - 1);
    while (scm_program.symbols[index].number != number) index = (index + 1) & (rows - 1);
    return index;
}

/* A free row or entry has no bytes. */
static inline Name name_at(size_t index)
{
    if (is_made(index)) return entry_at(index)->name;
    ScmName name = scm_program.symbols[index];
    return (Name){name.number ? scm_program.text + name.name : NULL, name.size};
}

const char *scm_symbol_name(Value symbol, size_t *size)
{
    Name name = name_at(index_of(symbol));
    *size = name.size;
    return name.bytes;
}

/* Reclaiming */

static void meet_symbols(Value *word, Value *end)
{
    for (; word != end; word = is_header(*word) ? skip_header(word) : word + 1)
        if (scm_is_symbol(*word) && scm_symbol_number(*word) >= SCM_FIRST_MADE_SYMBOL)
            entry_at(index_of(*word))->is_met = true;
}

static void forget(Entry *entry)
{
    size_t index = index_of(entry->symbol);
    if (index < string_count) scm_vector_items(strings)[index] = 0;
    made_count--;
    made_bytes -= cost_of(entry->name);
    scm_policy.external_bytes -= cost_of(entry->name);
    free((char *)entry->name.bytes);
    entry->name.bytes = NULL;
}

/* Frees the entries that were not met. The lowest free ones will be used first. */
static void sweep(void)
{
    first_free = 0;
    for (size_t place = entry_count; place > 0; place--) {
        Entry *entry = &entries[place - 1];
        if (entry->name.bytes && !entry->is_met) forget(entry);
        entry->is_met = false;
        if (entry->name.bytes) continue;
        if (place == entry_count) {
            scm_stack_pop(&made, Entry);
        } else {
            entry->name.size = first_free;
            first_free = place;
        }
    }
    free(slots);
    slots = NULL;
    slot_count = 0;
}

static void reclaim(bool major)
{
    (void)major;
    if (made_bytes <= scm_heap_bytes() / WORTH_A_WALK && !scm_policy.stressed) return;
    scm_walk_heap(meet_symbols);
    sweep();
}

static void release(void)
{
    strings = SCM_FALSE;
    sweep();
    free(made.bytes);
    made = (ScmStack){0};
}

/* Interning */

static uint32_t hash_of(Name name)
{
    return scm_hash_bytes(name.bytes, name.size, scm_hash_seed);
}

/* The name's slot, or the free one where it belongs. */
static inline Slot *probe(Name name, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        Slot *slot = &slots[i & (slot_count - 1)];
        if (slot->number == 0) return slot;
        if (slot->hash != hash) continue;
        Name found = name_at(slot->number - 1);
        if (found.size == name.size && memcmp(found.bytes, name.bytes, name.size) == 0) return slot;
    }
}

static SCM_NOINLINE void rebuild_index(void)
{
    scm_seed_hashes();
    scm_weak_hooks[WEAK_SYMBOLS] = (ScmWeakHooks){reclaim, release, NULL};
    size_t count = 256;
    while (count < 4 * (scm_program.symbol_rows + made_count)) count *= 2;
    Slot *empty = calloc(count, sizeof(Slot));
    if (!empty) scm_fail_memory();
    free(slots);
    slots = empty;
    slot_count = count;
    for (size_t index = 0; index < scm_program.symbol_rows + entry_count; index++) {
        Name name = name_at(index);
        if (!name.bytes) continue;
        uint32_t hash = is_made(index) ? entry_at(index)->hash : hash_of(name);
        *probe(name, hash) = (Slot){hash, index + 1};
    }
}

/* NULL if there is no room. */
static Entry *take_entry(void)
{
    if (!first_free) return scm_stack_push(&made, Entry);
    Entry *entry = &entries[first_free - 1];
    first_free = entry->name.size;
    return entry;
}

/* Returns the new symbol's index. */
static size_t add_symbol(Name name, uint32_t hash)
{
    scm_note_external(cost_of(name));
    char *copy = malloc(name.size + 1);
    Entry *entry = copy ? take_entry() : NULL;
    if (!entry) {
        free(copy);
        scm_note_external(-(ptrdiff_t)cost_of(name));
        scm_fail_memory();
    }
    memcpy(copy, name.bytes, name.size);
    copy[name.size] = 0;
    size_t place = entry - entries;
    Value lasting_hash = (scm_hash_bytes(copy, name.size, 0) | 1) << SCM_SYMBOL_HASH_SHIFT;
    Value symbol = scm_symbol(SCM_FIRST_MADE_SYMBOL + place) | lasting_hash;
    *entry = (Entry){{copy, name.size}, symbol, hash, false};
    made_count++;
    made_bytes += cost_of(name);
    return scm_program.symbol_rows + place;
}

Value scm_intern(const char *bytes, size_t size)
{
    if (scm_unlikely(2 * (scm_program.symbol_rows + made_count) >= slot_count)) rebuild_index();
    Name name = {bytes, size};
    uint32_t hash = hash_of(name);
    Slot *slot = probe(name, hash);
    if (slot->number == 0) *slot = (Slot){hash, add_symbol(name, hash) + 1};
    size_t index = slot->number - 1;
    return is_made(index) ? entry_at(index)->symbol : scm_symbol(scm_program.symbols[index].number);
}

Value scm_string_to_symbol(Value string)
{
    enum { SHORT = 64 };
    size_t count = scm_string_size(string);
    if (count > SHORT) {
        Value name = scm_string_as_utf8(string);
        return scm_intern((const char *)scm_bytevector_bytes(name), scm_length(name));
    }
    uint8_t bytes[SHORT * SCM_LONGEST_UTF8];
    uint8_t *end = scm_utf8_encode(bytes, scm_string_chars(string), count);
    return scm_intern((const char *)bytes, end - bytes);
}

/* Names as strings */

static SCM_NOINLINE Value keep_string(size_t index)
{
    size_t count = string_count;
    if (index >= count) {
        Value grown = scm_make_object(SCM_VECTOR, 2 * index + 16);
        memset(scm_vector_items(grown), 0, scm_vector_size(grown) * sizeof(Value));
        if (count > 0)
            memcpy(scm_vector_items(grown), scm_vector_items(strings), count * sizeof(Value));
        else
            scm_add_roots(&strings, 1);
        strings = grown;
    }
    Name name = name_at(index);
    Value string = scm_string_from_utf8(name.bytes, name.size);
    scm_store(&scm_vector_items(strings)[index], string);
    return string;
}

/* R7RS makes the result a constant, like a literal, so every call can return the same one. */
Value scm_symbol_to_string(Value symbol)
{
    size_t index = index_of(symbol);
    Value string = index < string_count ? scm_vector_items(strings)[index] : 0;
    return scm_likely(string) ? string : keep_string(index);
}
