/* A C pointer is a record of an address and an owner, with a record type for each C type.
 *
 * The owner is #f for memory that is C's. For memory in the Scheme heap it holds the vector whose
 * elements that memory is, which keeps the memory alive and gives its bounds. The vector may move,
 * and the pointer follows it.
 */
#ifndef SCM_FOREIGN_POINTERS_H
#define SCM_FOREIGN_POINTERS_H

#include "foreign/values.h"

#pragma GCC visibility push(hidden)

enum { SCM_POINTER_ADDRESS, SCM_POINTER_OWNER, SCM_POINTER_FIELDS };
enum {
    SCM_OWNER_VECTOR,
    SCM_OWNER_BASE, /* where the elements were when the addresses were taken */
    SCM_OWNER_KEPT, /* (), or a vector of the pointers stored in this memory, by word */
    SCM_OWNER_FIELDS,
};

#define scm_pointer_owner(pointer) (scm_fields(pointer)[SCM_POINTER_OWNER])

typedef struct {
    char *first;
    size_t size;
} ScmForeignSpan;

/* The elements of a bytevector or a numeric vector. */
ScmForeignSpan scm_foreign_span(Value vector);

/* What `value` points to, or NULL if it is no C pointer. */
ScmForeignType *scm_pointer_target(Value value);
char *scm_pointer_address(Value pointer);
/* How many bytes may be used from `address`, which was taken from `pointer`. */
size_t scm_pointer_room(Value pointer, const char *address);

/* #f for NULL. `lenders` is as for scm_foreign_to_scheme. */
Value scm_make_pointer(ScmForeignType *target, void *address, Value lenders);
/* A pointer to zeroed memory that never moves, and that the collector frees. */
Value scm_allocate_pointer(ScmForeignType *target, size_t count);

/* The first type that shares `type`'s pointers. Its twins may know more than `type` does. */
ScmForeignType *scm_first_twin(const ScmForeignType *type);

#pragma GCC visibility pop

#endif
