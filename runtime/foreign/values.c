/* Converting between Scheme's values and C's. */
#include "foreign/values.h"

#include "error/error.h"
#include "foreign/callbacks.h"
#include "foreign/pointers.h"
#include "text/symbols.h"
#include "text/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int scm_foreign_error_number;

Value scm_foreign_errno(void) { return scm_fixnum(scm_foreign_error_number); }

void scm_foreign_fail(const char *who, Value given, const char *cause, ...)
{
    char text[400];
    va_list details;
    va_start(details, cause);
    vsnprintf(text, sizeof text, cause, details);
    va_end(details);
    scm_fail_in(scm_intern(who, strlen(who)), scm_string_from_utf8(text, strlen(text)), given,
                SCM_ABSENT, SCM_ABSENT, SCM_ABSENT);
}

static SCM_NORETURN void refuse(ScmForeignType *type, Value value, ScmForeignPlace place)
{
    scm_foreign_fail(place.who, value, "%s is not a valid `%s`", place.what, type->name);
}

static ScmForeignWord number_from(ScmForeignType *type, Value value, ScmForeignPlace place)
{
    ScmElement element = type->element;
    uint64_t natural;
    int64_t integer;
    if (element >= SCM_F32) {
        if (scm_is_real(value)) return (ScmForeignWord){.real = scm_to_double(value)};
    } else if (element == SCM_U64) {
        if (scm_to_uint64(value, &natural)) return (ScmForeignWord){.integer = natural};
    } else if (element == SCM_S64 || (scm_is_fixnum(value) && scm_fixnum_fits(element, value))) {
        if (scm_to_int64(value, &integer)) return (ScmForeignWord){.integer = integer};
    }
    refuse(type, value, place);
}

/* A new bytevector with room for `size` bytes, and a zero after them. */
static uint8_t *make_text(size_t size, Value *bytevector)
{
    *bytevector = scm_make_raw(SCM_BYTEVECTOR, size + 1);
    scm_bytevector_bytes(*bytevector)[size] = 0;
    return scm_bytevector_bytes(*bytevector);
}

static void *text_from(Value *value, ScmForeignPlace place)
{
    Value string = *value;
    const uint32_t *chars = scm_string_chars(string);
    size_t count = scm_string_size(string), size = scm_utf8_size(chars, count);
    uint8_t *bytes = make_text(size, value);
    scm_utf8_encode(bytes, chars, count);
    if (memchr(bytes, 0, size))
        scm_foreign_fail(place.who, string, "%s has a null character in it", place.what);
    return bytes;
}

/* May a pointer to `given` stand for one to `wanted`? Numbers go by layout, not by name. */
static bool is_compatible(const ScmForeignType *wanted, const ScmForeignType *given)
{
    if (wanted->kind == SCM_FOREIGN_VOID || given->kind == SCM_FOREIGN_VOID) return true;
    if (wanted->kind != SCM_FOREIGN_NUMBER || given->kind != SCM_FOREIGN_NUMBER)
        return wanted->record_type == given->record_type;
    return wanted->size == given->size && (wanted->element == given->element || wanted->size == 1);
}

static void *lend(ScmForeignType *type, Value *value, ScmForeignPlace place)
{
    Value vector = *value;
    ScmElement element = scm_is_bytevector(vector) ? SCM_U8 : scm_numeric(vector)->element;
    ScmForeignType held = {.kind = SCM_FOREIGN_NUMBER, .element = element};
    held.size = scm_element_bytes(element);
    if (!is_compatible(type->target, &held)) refuse(type, vector, place);
    if (!place.may_lend)
        scm_foreign_fail(place.who, vector, "C may have a vector only during a call; use c-new");
    if (!type->is_read_only && !scm_is_writable(vector))
        scm_foreign_fail(place.who, vector, "%s is read-only", place.what);
    ScmForeignSpan span = scm_foreign_span(vector);
    bool is_text = type->kind == SCM_FOREIGN_STRING && type->is_read_only;
    if (!is_text || (span.size > 0 && span.first[span.size - 1] == 0)) return span.first;
    /* C may look for the end of the text. */
    return memcpy(make_text(span.size, value), span.first, span.size);
}

static void *pointer_from(ScmForeignType *type, Value *value, ScmForeignPlace place)
{
    ScmForeignType *target = scm_pointer_target(*value);
    if (*value == SCM_FALSE) return NULL;
    if (target && is_compatible(type->target, target)) {
        char *address = scm_pointer_address(*value);
        if (type->target->kind == SCM_FOREIGN_STRUCT &&
            scm_pointer_room(*value, address) < type->target->size)
            scm_foreign_fail(place.who, *value, "%s points to too little memory", place.what);
        return address;
    }
    if (scm_is_string(*value) && type->kind == SCM_FOREIGN_STRING) return text_from(value, place);
    if (scm_is_bytevector(*value) || scm_is_numeric_vector(*value)) return lend(type, value, place);
    if (scm_is_procedure(*value) && type->target->trampoline)
        return scm_foreign_callback(type->target, *value);
    refuse(type, *value, place);
}

ScmForeignWord scm_foreign_from_scheme(ScmForeignType *type, Value *value, ScmForeignPlace place)
{
    switch (type->kind) {
    case SCM_FOREIGN_VOID:
        return (ScmForeignWord){0};
    case SCM_FOREIGN_NUMBER:
        return number_from(type, *value, place);
    case SCM_FOREIGN_BOOLEAN:
        if (!scm_is_boolean(*value)) break;
        return (ScmForeignWord){.integer = *value == SCM_TRUE};
    case SCM_FOREIGN_STRING:
    case SCM_FOREIGN_POINTER:
        return (ScmForeignWord){.pointer = pointer_from(type, value, place)};
    default:
        if (!scm_is_record_of(*value, type->record_type)) break;
        if (scm_pointer_room(*value, scm_pointer_address(*value)) < type->size) break;
        return (ScmForeignWord){.pointer = scm_pointer_address(*value)};
    }
    refuse(type, *value, place);
}

ScmForeignWord scm_foreign_argument(ScmForeignType *function, int index, Value *value)
{
    const ScmForeignPart *parameter = &function->parts[index];
    ScmForeignPlace place = {function->name, parameter->name, true};
    return scm_foreign_from_scheme(parameter->type, value, place);
}

Value scm_foreign_to_scheme(ScmForeignType *type, ScmForeignWord word, Value lenders)
{
    switch (type->kind) {
    case SCM_FOREIGN_VOID:
        return SCM_UNSPECIFIED;
    case SCM_FOREIGN_NUMBER:
        return scm_foreign_number_to_scheme(type->element, word);
    case SCM_FOREIGN_BOOLEAN:
        return scm_boolean(word.integer);
    case SCM_FOREIGN_STRING:
        return word.pointer ? scm_string_from_utf8(word.pointer, strlen(word.pointer)) : SCM_FALSE;
    case SCM_FOREIGN_POINTER:
        return scm_make_pointer(type->target, word.pointer, lenders);
    default: {
        /* The struct may be on C's stack. */
        Value copy = scm_allocate_pointer(type, 1);
        memcpy(scm_pointer_address(copy), word.pointer, type->size);
        return copy;
    }
    }
}
