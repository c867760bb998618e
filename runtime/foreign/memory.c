/* c-new, c-cast, c-ref and c-set!: the memory that pointers lead to. */
#include "foreign/pointers.h"

#include "text/utf8.h"

#include <string.h>

static ScmForeignType *sized(const char *who, ScmForeignType *type, Value given)
{
    for (ScmForeignType *twin = scm_first_twin(type); !type->size && twin; twin = twin->twin)
        if (twin->size) return twin;
    if (!type->size) scm_foreign_fail(who, given, "the size of `%s` is unknown", type->name);
    return type;
}

Value scm_foreign_new(Value type, Value count)
{
    if (count == SCM_ABSENT) count = scm_fixnum(1);
    if (!scm_is_fixnum(count) || scm_fixnum_value(count) < 0)
        scm_foreign_fail("c-new", count, "not a count");
    ScmForeignType *target = scm_foreign_address(type);
    size_t total = scm_fixnum_value(count);
    /* As in C, an array is a pointer to its first item. */
    if (target->kind == SCM_FOREIGN_ARRAY) {
        if (__builtin_mul_overflow(total, target->size / target->target->size, &total))
            total = SIZE_MAX;
        target = target->target;
    }
    return scm_allocate_pointer(target, total);
}

Value scm_foreign_sizeof(Value type)
{
    return scm_fixnum(((ScmForeignType *)scm_foreign_address(type))->size);
}

static Value bounded_string(const char *text, size_t room)
{
    return scm_string_from_utf8(text, room == SIZE_MAX ? strlen(text) : strnlen(text, room));
}

Value scm_foreign_cast(Value type_address, Value value)
{
    ScmForeignType *type = scm_foreign_address(type_address);
    uint64_t bits = 0;
    size_t room = SIZE_MAX;
    if (scm_pointer_target(value)) {
        bits = (uintptr_t)scm_pointer_address(value);
        room = scm_pointer_room(value, (char *)bits);
    } else if (scm_is_bytevector(value) || scm_is_numeric_vector(value)) {
        bits = (uintptr_t)scm_foreign_span(value).first;
        room = scm_foreign_span(value).size;
    } else if (value != SCM_FALSE && !scm_to_uint64(value, &bits) &&
               !scm_to_int64(value, (int64_t *)&bits)) {
        scm_foreign_fail("c-cast", value, "not a pointer or an address");
    }
    if (type->kind == SCM_FOREIGN_STRING && bits) return bounded_string((char *)bits, room);
    ScmForeignWord word = {.integer = bits};
    if (type->kind == SCM_FOREIGN_NUMBER) {
        int unused = 64 - 8 * type->size;
        word.integer = type->element % 2 ? (int64_t)(bits << unused) >> unused
                                         : (int64_t)(bits << unused >> unused);
    }
    return scm_foreign_to_scheme(type, word, scm_make_pair(value, SCM_NULL));
}

/* An item or a field. For a bit-field, `address` is the struct's. */
typedef struct {
    ScmForeignType *type;
    char *address;
    const ScmForeignPart *bit_field;
} Slot;

static bool is_named(const ScmForeignPart *field, Value name)
{
    size_t count = scm_string_size(name);
    for (size_t i = 0; i < count; i++)
        if (!field->name[i] || (uint8_t)field->name[i] != scm_string_chars(name)[i]) return false;
    return !field->name[count];
}

static Slot find_field(const char *who, ScmForeignType *target, char *address, Value name)
{
    for (ScmForeignType *twin = target; twin && twin->kind == SCM_FOREIGN_STRUCT; twin = twin->twin)
        for (int index = 0; index < twin->part_count; index++) {
            const ScmForeignPart *field = &twin->parts[index];
            if (is_named(field, name))
                return (Slot){field->type, address + field->offset, field->get ? field : NULL};
        }
    scm_foreign_fail(who, name, "`%s` has no such field", target->name);
}

static Slot find_slot(const char *who, Value pointer, Value key)
{
    ScmForeignType *target = scm_pointer_target(pointer);
    if (!target) scm_foreign_fail(who, pointer, "not a C pointer");
    Slot slot = {target, scm_pointer_address(pointer), NULL};
    intptr_t offset;
    if (scm_is_string(key)) {
        slot = find_field(who, target, slot.address, key);
    } else {
        slot.type = sized(who, target, pointer);
        if (!scm_is_fixnum(key) ||
            __builtin_mul_overflow(scm_fixnum_value(key), (intptr_t)slot.type->size, &offset))
            scm_foreign_fail(who, key, "not an index or a field's name");
        slot.address = (char *)((uintptr_t)slot.address + offset);
    }
    size_t needed = slot.bit_field ? sized(who, target, pointer)->size : slot.type->size;
    if (scm_pointer_room(pointer, slot.address) < needed)
        scm_foreign_fail(who, key, "outside the pointer's memory");
    return slot;
}

/* These use memcpy, since a packed struct's fields are not aligned. */

static ScmForeignWord load(const ScmForeignType *type, const char *address)
{
    union {
        int8_t s8;
        int16_t s16;
        int32_t s32;
        float f32;
        long double wide;
        ScmForeignWord word;
    } bits = {.word = {0}};
    memcpy(&bits, address, type->size);
    if (type->kind != SCM_FOREIGN_NUMBER) return bits.word;
    switch (type->element) {
    case SCM_S8: return (ScmForeignWord){.integer = bits.s8};
    case SCM_S16: return (ScmForeignWord){.integer = bits.s16};
    case SCM_S32: return (ScmForeignWord){.integer = bits.s32};
    case SCM_F32: return (ScmForeignWord){.real = bits.f32};
    default: return type->size > 8 ? (ScmForeignWord){.real = bits.wide} : bits.word;
    }
}

static void store(const ScmForeignType *type, char *address, ScmForeignWord word)
{
    if (type->kind == SCM_FOREIGN_STRUCT)
        memmove(address, word.pointer, type->size);
    else if (type->kind == SCM_FOREIGN_NUMBER && type->element == SCM_F32)
        memcpy(address, &(float){word.real}, type->size);
    else if (type->size > sizeof word)
        memcpy(address, &(long double){word.real}, type->size);
    else
        memcpy(address, &word, type->size);
}

/* The place that keeps alive what a pointer stored at `address` leads to, or NULL. */
static Value *keeper(Value pointer, const char *address, bool may_add)
{
    Value owner = scm_pointer_owner(pointer);
    if (owner == SCM_FALSE) return NULL;
    Value *kept = &scm_fields(owner)[SCM_OWNER_KEPT];
    ScmForeignSpan span = scm_foreign_span(scm_fields(owner)[SCM_OWNER_VECTOR]);
    if (*kept == SCM_NULL) {
        if (!may_add) return NULL;
        Value entries = scm_make_object(SCM_VECTOR, span.size / sizeof(void *));
        for (size_t i = 0; i < scm_vector_size(entries); i++)
            scm_vector_items(entries)[i] = SCM_FALSE;
        scm_store(kept, entries);
    }
    return &scm_vector_items(*kept)[(address - span.first) / sizeof(void *)];
}

Value scm_foreign_ref(Value pointer, Value key)
{
    Slot slot = find_slot("c-ref", pointer, key);
    ScmForeignType *type = slot.type;
    if (slot.bit_field) {
        ScmForeignWord bits = {.integer = slot.bit_field->get(slot.address)};
        return scm_foreign_to_scheme(type, bits, SCM_NULL);
    }
    if (type->kind == SCM_FOREIGN_NUMBER)
        return scm_foreign_number_to_scheme(type->element, load(type, slot.address));
    Value lenders = scm_make_pair(pointer, SCM_NULL);
    if (type->kind == SCM_FOREIGN_STRUCT) return scm_make_pointer(type, slot.address, lenders);
    if (type->kind == SCM_FOREIGN_ARRAY) {
        if (!type->target->is_text) return scm_make_pointer(type->target, slot.address, lenders);
        size_t room = type->size ? type->size : scm_pointer_room(pointer, slot.address);
        return bounded_string(slot.address, room);
    }
    Value *kept = type->kind == SCM_FOREIGN_POINTER ? keeper(pointer, slot.address, false) : NULL;
    if (kept) lenders = scm_make_pair(*kept, lenders);
    return scm_foreign_to_scheme(type, load(type, slot.address), lenders);
}

static void store_text(Slot slot, Value string)
{
    Value bytes = scm_is_string(string) ? scm_string_as_utf8(string) : SCM_FALSE;
    if (bytes == SCM_FALSE || !slot.type->target->is_text || scm_length(bytes) >= slot.type->size)
        scm_foreign_fail("c-set!", string, "the value is not a valid `%s`", slot.type->name);
    memcpy(slot.address, scm_bytevector_bytes(bytes), scm_length(bytes) + 1);
}

/* A copy of a string that does not move, for a pointer in memory. */
static Value lasting_text(ScmForeignType *type, Value pointer, Value string)
{
    if (scm_pointer_owner(pointer) == SCM_FALSE)
        scm_foreign_fail("c-set!", string, "C's own memory cannot keep a string; use strdup");
    Value bytes = scm_string_as_utf8(string);
    Value copy = scm_allocate_pointer(type->target, scm_length(bytes) + 1);
    memcpy(scm_pointer_address(copy), scm_bytevector_bytes(bytes), scm_length(bytes));
    return copy;
}

void scm_foreign_set(Value pointer, Value key, Value value)
{
    Slot slot = find_slot("c-set!", pointer, key);
    ScmForeignKind kind = slot.type->kind;
    Value owner = scm_pointer_owner(pointer);
    if (owner != SCM_FALSE && !scm_is_writable(scm_fields(owner)[SCM_OWNER_VECTOR]))
        scm_foreign_fail("c-set!", pointer, "the memory is read-only");
    if (kind == SCM_FOREIGN_ARRAY) return store_text(slot, value);
    if (kind == SCM_FOREIGN_STRING && scm_is_string(value))
        value = lasting_text(slot.type, pointer, value);
    ScmForeignPlace place = {"c-set!", "the value", false};
    ScmForeignWord word = scm_foreign_from_scheme(slot.type, &value, place);
    if (!slot.bit_field)
        store(slot.type, slot.address, word);
    else if (!slot.bit_field->set(slot.address, word.integer))
        scm_foreign_fail("c-set!", value, "the value does not fit in `%s`", slot.bit_field->name);
    bool is_pointer = kind == SCM_FOREIGN_POINTER || kind == SCM_FOREIGN_STRING;
    Value *kept = is_pointer ? keeper(pointer, slot.address, value != SCM_FALSE) : NULL;
    if (kept) scm_store(kept, value);
}
