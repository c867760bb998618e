/* Adding rows to the program's tables. A table moves from static data to malloc's memory when it
 * first grows, and rows are never removed. */
#include "error/evaluated.h"

#include "data/fields.h"
#include "error/backtrace.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdlib.h>
#include <string.h>

/* What fits in scm_call, and in a record's header. */
enum { MOST_SITES = SCM_FIRST_PAGED_SITE, MOST_FIELDS = 1023 };

typedef struct {
    char *bytes;
    size_t size, capacity;
} Table;

static Table texts, sites, record_types;

/* Gives the offset of the new bytes. `compiled` is what the table holds before it first grows. */
static size_t append(Table *table, const void *compiled, size_t compiled_size, const void *bytes,
                     size_t size)
{
    size_t offset = table->bytes ? table->size : compiled_size;
    if (offset + size > table->capacity) {
        char *larger = realloc(table->bytes, 2 * (offset + size));
        if (!larger) scm_die_of_memory();
        if (!table->bytes) memcpy(larger, compiled, compiled_size);
        table->bytes = larger;
        table->capacity = 2 * (offset + size);
    }
    memcpy(table->bytes + offset, bytes, size);
    table->size = offset + size;
    return offset;
}

static uint32_t add_bytes(const void *bytes, size_t size)
{
    size_t offset = append(&texts, scm_program.text, scm_program.text_size, bytes, size);
    scm_program.text = texts.bytes;
    return offset;
}

static uint32_t add_text(Value symbol)
{
    size_t size;
    const char *name = scm_symbol_name(symbol, &size);
    return add_bytes(name, size + 1);
}

/* The rows that were added: a hash table with linear probing, at most half full. A row's key is the
 * stretch of bytes that it added to the texts. */

typedef struct {
    uint32_t start, size;
    uint32_t row; /* one more than its index, or 0 if the entry is free */
} Entry;

static Entry *entries;
static size_t entry_count, entry_capacity;

static Entry *probe(Entry key)
{
    const char *bytes = texts.bytes + key.start;
    uint32_t hash = 0;
    for (size_t i = 0; i < key.size; i++) hash = hash * 31 + bytes[i];
    for (size_t index = hash * 0x9e3779b97f4a7c15u >> 32;; index++) {
        Entry *entry = &entries[index & (entry_capacity - 1)];
        if (entry->row == 0) return entry;
        if (entry->size == key.size && memcmp(texts.bytes + entry->start, bytes, key.size) == 0)
            return entry;
    }
}

static void make_room_for_entry(void)
{
    if (2 * entry_count < entry_capacity) return;
    Entry *old = entries;
    size_t old_capacity = entry_capacity;
    entry_capacity = old_capacity ? 2 * old_capacity : 256;
    entries = calloc(entry_capacity, sizeof *entries);
    if (!entries) scm_die_of_memory();
    for (size_t index = 0; index < old_capacity; index++)
        if (old[index].row != 0) *probe(old[index]) = old[index];
    free(old);
}

/* The entry for the texts from `start` on. If it is new, its row is 0 and the caller fills that in.
 * Otherwise those texts are taken back. */
static Entry *entry_for(uint32_t start)
{
    make_room_for_entry();
    Entry key = {start, texts.size - start, 0}, *entry = probe(key);
    if (entry->row != 0) {
        texts.size = start;
    } else {
        *entry = key;
        entry_count++;
    }
    return entry;
}

Value scm_make_place(Value operation, Value cause, Value procedure, Value file, Value line,
                     Value column)
{
    ScmSite site = {
        .line = scm_fixnum_value(line),
        .column = scm_fixnum_value(column),
        .in_library = line == scm_fixnum(0),
    };
    uint32_t start = add_bytes((uint32_t[]){site.line, site.column}, 2 * sizeof(uint32_t));
    site.operation = add_text(operation);
    site.cause = add_text(cause);
    site.procedure = add_text(procedure);
    site.file = add_text(file);
    Entry *entry = entry_for(start);
    if (entry->row == 0) {
        if (sites.size / sizeof site == MOST_SITES) scm_fail("too much evaluated code");
        append(&sites, scm_program.sites, scm_program.site_count * sizeof site, &site, sizeof site);
        scm_program.sites = (const ScmSite *)sites.bytes;
        entry->row = sites.size / sizeof site;
    }
    return scm_fixnum(2 * (entry->row - 1));
}

Value scm_current_position(void)
{
    return scm_condition_position(SCM_FALSE, scm_find_origin());
}

Value scm_add_record_type(Value names, Value count)
{
    if (scm_fixnum_value(count) > MOST_FIELDS) scm_fail_on("too many fields", count);
    /* No site's key starts with this line number. */
    uint32_t start = add_bytes(&(uint32_t){UINT32_MAX}, sizeof(uint32_t));
    ScmRecordType type = {.name = add_text(names)};
    Entry *entry = entry_for(start);
    if (entry->row == 0) {
        size_t compiled_size = scm_program.record_type_count * sizeof type;
        if ((record_types.bytes ? record_types.size : compiled_size) / sizeof type ==
            SCM_MOST_RECORD_TYPES)
            scm_fail("too many record types");
        type.fields = type.name + strlen(scm_program.text + type.name) + 1;
        append(&record_types, scm_program.record_types, compiled_size, &type, sizeof type);
        scm_program.record_types = (const ScmRecordType *)record_types.bytes;
        entry->row = record_types.size / sizeof type;
    }
    return scm_new_record_type(SCM_STATIC_RECORD_TYPE(entry->row - 1, scm_fixnum_value(count)));
}

Value scm_record_type_name(Value type)
{
    ScmRecordType row = scm_program.record_types[scm_record_type_index(type)];
    const char *name = scm_program.text + row.name;
    return scm_string_from_utf8(name, strlen(name));
}

/* A field beyond the end of the list is unspecified. */
Value scm_list_to_record(Value type, Value fields)
{
    size_t count = scm_record_field_count(type);
    Value record = scm_make_object(SCM_RECORD, count);
    scm_header(record) = scm_record_header(type);
    for (size_t index = 0; index < count; index++) {
        scm_fields(record)[index] = scm_is_pair(fields) ? scm_car(fields) : SCM_UNSPECIFIED;
        if (scm_is_pair(fields)) fields = scm_cdr(fields);
    }
    return record;
}
