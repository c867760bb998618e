/* The symbol table: the program's own symbols, then those made while it runs, which are kept for
 * ever. The index from names to symbols is built only when a name is first looked up. */
#include "heap/heap.h"

#include "data/scratch.h"
#include "heap/fail.h"
#include "heap/tables.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t size;
} Name;

typedef struct {
    uint32_t hash;
    uint32_t number; /* the symbol's index plus one; zero in a free slot */
} Slot;

static ScmStack new_names;
/* By index: the name as a string outside the heap, or 0 until it is asked for. */
static ScmStack strings;
static Slot *slots;
static size_t slot_count;

static size_t symbol_count(void)
{
    return scm_program.symbol_count + new_names.size / sizeof(Name);
}

static inline Name name_at(size_t index)
{
    if (index >= scm_program.symbol_count)
        return ((Name *)new_names.bytes)[index - scm_program.symbol_count];
    ScmName name = scm_program.symbols[index];
    return (Name){scm_program.text + name.name, name.size};
}

/* FNV-1a (Fowler, Noll and Vo). */
static uint32_t hash_of(Name name)
{
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < name.size; i++) hash = (hash ^ (uint8_t)name.bytes[i]) * 16777619;
    return hash;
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

static SCM_COLD void rebuild_index(void)
{
    size_t count = 256;
    while (count < 4 * symbol_count()) count *= 2;
    Slot *empty = calloc(count, sizeof(Slot));
    if (!empty) scm_fail_memory();
    free(slots);
    slots = empty;
    slot_count = count;
    for (size_t index = 0; index < symbol_count(); index++) {
        uint32_t hash = hash_of(name_at(index));
        *probe(name_at(index), hash) = (Slot){hash, index + 1};
    }
}

static void add_name(Name name)
{
    scm_note_external(name.size + 1 + sizeof(Name) + 4 * sizeof(Slot));
    char *copy = malloc(name.size + 1);
    Name *entry = copy ? scm_stack_push(&new_names, Name) : NULL;
    if (!entry) {
        free(copy);
        scm_fail_memory();
    }
    memcpy(copy, name.bytes, name.size);
    copy[name.size] = 0;
    *entry = (Name){copy, name.size};
}

Value scm_intern(const char *bytes, size_t size)
{
    if (scm_unlikely(2 * symbol_count() >= slot_count)) rebuild_index();
    Name name = {bytes, size};
    uint32_t hash = hash_of(name);
    Slot *slot = probe(name, hash);
    if (slot->number == 0) {
        add_name(name);
        *slot = (Slot){hash, symbol_count()};
    }
    return scm_symbol(slot->number - 1);
}

const char *scm_symbol_name(Value symbol, size_t *size)
{
    Name name = name_at(scm_symbol_index(symbol));
    *size = name.size;
    return name.bytes;
}

/* Makes a symbol's name into a string outside the heap, where it never moves and needs no root. */
static SCM_COLD Value keep_string(size_t index)
{
    while (strings.size / sizeof(Value) <= index) {
        Value *entry = scm_stack_push(&strings, Value);
        if (!entry) scm_fail_memory();
        *entry = 0;
    }
    Name name = name_at(index);
    Value string = scm_string_from_utf8(name.bytes, name.size);
    size_t size = sizeof(Value) + scm_length(string);
    scm_note_external(size + sizeof(Value));
    Value *kept = calloc((size + sizeof(Value) - 1) / sizeof(Value), sizeof(Value));
    if (!kept) scm_fail_memory();
    memcpy(kept, &scm_header(string), size);
    return ((Value *)strings.bytes)[index] = SCM_TAGGED(kept, SCM_TAG_OBJECT);
}

/* R7RS makes the result a constant, like a literal, so every call can return the same one. */
Value scm_symbol_to_string(Value symbol)
{
    size_t index = scm_symbol_index(symbol);
    Value string = index < strings.size / sizeof(Value) ? ((Value *)strings.bytes)[index] : 0;
    return scm_likely(string) ? string : keep_string(index);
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
