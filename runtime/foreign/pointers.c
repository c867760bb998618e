/* Making pointers, and knowing their types. */
#include "foreign/pointers.h"

#include "error/evaluated.h"
#include "foreign/callbacks.h"
#include "heap/fail.h"
#include "text/symbols.h"

#include <string.h>

/* By the index of a record type. Only the pages that are used cost memory. */
static ScmForeignType *targets[SCM_MOST_RECORD_TYPES];

ScmForeignType *scm_first_twin(const ScmForeignType *type)
{
    return targets[scm_record_type_index(type->record_type)];
}

static void add_type(ScmForeignType *type)
{
    static const char fields[] = "\0address\0private:owner";
    size_t size = strlen(type->pointer_name);
    char names[size + sizeof fields];
    memcpy(names, type->pointer_name, size);
    memcpy(names + size, fields, sizeof fields);
    /* Equal names give the same index. */
    type->record_type =
        scm_add_record_type(scm_intern(names, sizeof names - 1), scm_fixnum(SCM_POINTER_FIELDS));
    type->twin = scm_first_twin(type);
    if (type->twin) type->record_type = type->twin->record_type;
    targets[scm_record_type_index(type->record_type)] = type;
}

void scm_foreign_open(Value types)
{
    for (ScmForeignType *type = scm_foreign_address(types); type->name; type++) {
        if (type->trampoline) type->call_back = scm_foreign_call_back;
        if (type->pointer_name && !type->record_type) add_type(type);
    }
}

Value scm_foreign_type(Value types, Value index)
{
    ScmForeignType *type = (ScmForeignType *)scm_foreign_address(types) + scm_fixnum_value(index);
    /* A type that needs no c-declare, such as int, may be in a table that nothing has opened. */
    if (scm_unlikely(type->pointer_name && !type->record_type)) scm_foreign_open(types);
    return scm_fixnum((intptr_t)type);
}

void scm_foreign_pin_buffers(void) { scm.pins_buffers = true; }

ScmForeignSpan scm_foreign_span(Value vector)
{
    ScmElement element = scm_is_bytevector(vector) ? SCM_U8 : scm_numeric(vector)->element;
    size_t size = scm_element_count(element, vector) * scm_element_bytes(element);
    return (ScmForeignSpan){scm_elements(element, vector), size};
}

ScmForeignType *scm_pointer_target(Value value)
{
    if (!scm_is_kind(value, SCM_RECORD)) return NULL;
    return targets[scm_record_type_index(scm_header(value))];
}

static ScmForeignSpan owned_span(Value owner)
{
    return scm_foreign_span(scm_fields(owner)[SCM_OWNER_VECTOR]);
}

char *scm_pointer_address(Value pointer)
{
    Value address = scm_fields(pointer)[SCM_POINTER_ADDRESS], owner = scm_pointer_owner(pointer);
    if (owner != SCM_FALSE) {
        Value offset = address - scm_fields(owner)[SCM_OWNER_BASE];
        return owned_span(owner).first + scm_fixnum_value(offset);
    }
    int64_t bits;
    scm_to_int64(address, &bits);
    return (char *)bits;
}

size_t scm_pointer_room(Value pointer, const char *address)
{
    if (scm_pointer_owner(pointer) == SCM_FALSE) return SIZE_MAX;
    ScmForeignSpan span = owned_span(scm_pointer_owner(pointer));
    size_t offset = (uintptr_t)address - (uintptr_t)span.first;
    return offset <= span.size ? span.size - offset : 0;
}

static Value make_owner(Value vector)
{
    Value owner = scm_make_object(SCM_ENVIRONMENT, SCM_OWNER_FIELDS);
    scm_fields(owner)[SCM_OWNER_VECTOR] = vector;
    scm_fields(owner)[SCM_OWNER_BASE] = scm_fixnum((intptr_t)scm_foreign_span(vector).first);
    scm_fields(owner)[SCM_OWNER_KEPT] = SCM_NULL;
    return owner;
}

/* The owner of the memory at `address`, if that is one of the lenders'. Its end counts too. */
static Value find_owner(const char *address, Value lenders)
{
    for (; lenders != SCM_NULL; lenders = scm_cdr(lenders)) {
        Value lender = scm_car(lenders);
        Value owner = scm_pointer_target(lender) ? scm_pointer_owner(lender) : SCM_FALSE;
        Value vector = owner == SCM_FALSE ? lender : scm_fields(owner)[SCM_OWNER_VECTOR];
        if (!scm_is_bytevector(vector) && !scm_is_numeric_vector(vector)) continue;
        ScmForeignSpan span = scm_foreign_span(vector);
        if ((uintptr_t)address - (uintptr_t)span.first <= span.size)
            return owner == SCM_FALSE ? make_owner(vector) : owner;
    }
    return SCM_FALSE;
}

static Value owned_pointer(ScmForeignType *target, char *address, Value owner)
{
    Value number = owner == SCM_FALSE ? scm_from_int64((intptr_t)address)
                                      : scm_fields(owner)[SCM_OWNER_BASE] +
                                            scm_fixnum(address - owned_span(owner).first);
    Value *record = scm_allocate(1 + SCM_POINTER_FIELDS);
    record[0] = scm_record_header(target->record_type);
    record[1 + SCM_POINTER_ADDRESS] = number;
    record[1 + SCM_POINTER_OWNER] = owner;
    return SCM_TAGGED(record, SCM_TAG_OBJECT);
}

Value scm_make_pointer(ScmForeignType *target, void *address, Value lenders)
{
    return address ? owned_pointer(target, address, find_owner(address, lenders)) : SCM_FALSE;
}

/* The memory is a numeric vector that lends itself its elements, so that they can be aligned. */
Value scm_allocate_pointer(ScmForeignType *target, size_t count)
{
    size_t size, alignment = target->alignment > 16 ? target->alignment : 16;
    if (__builtin_mul_overflow(count, target->size, &size) || size > SIZE_MAX / 2)
        scm_fail_memory();
    size_t bytes = sizeof(ScmNumericVector) + alignment + size;
    Value *object = scm_allocate_fixed(1 + (bytes + 7) / 8);
    object[0] = SCM_HEADER(SCM_NUMERIC_VECTOR, bytes);
    Value vector = SCM_TAGGED(object, SCM_TAG_OBJECT);
    char *first = (char *)(((uintptr_t)(scm_numeric(vector) + 1) + alignment - 1) & -alignment);
    *scm_numeric(vector) = (ScmNumericVector){.element = SCM_S8, .count = size, .external = first};
    memset(first, 0, size);
    return owned_pointer(target, first, make_owner(vector));
}
