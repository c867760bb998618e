/* The parts of the printer. None allocates in the heap or recurses on the C stack. */
#ifndef SCM_IO_PRINTER_PARTS_H
#define SCM_IO_PRINTER_PARTS_H

#include "data/scratch.h"
#include "io/buffers.h"

#pragma GCC visibility push(hidden)

/* labels.c */

/* The values that are printed inside a value, apart from raw doubles. If it has nothing but those,
 * one other atom stands for them. */
typedef struct {
    const Value *first; /* NULL for an atom */
    size_t count;
} ScmParts;

#define scm_words(pointer) ((const Value *)((pointer) & ~(Value)7))

ScmParts scm_object_parts(Value object);

SCM_INLINE ScmParts scm_parts(Value value)
{
    if (scm_is_pair(value)) return (ScmParts){&scm_car(value), 2};
    if (scm_is_vector(value) || scm_is_object(value)) return scm_object_parts(value);
    return (ScmParts){NULL, 0};
}

typedef enum { SCM_LABEL_NOTHING, SCM_LABEL_CYCLES, SCM_LABEL_SHARED } ScmLabelling;

/* A value's mark. Once its label is printed, the mark is SCM_FIRST_LABEL plus the number. */
enum { SCM_BEING_SEARCHED, SCM_NEEDS_NO_LABEL, SCM_NEEDS_LABEL, SCM_FIRST_LABEL };

/* Marks at least the values that need a label, among the first `limit` that would be printed.
 * False if memory has run out. */
bool scm_find_labels(Value value, ScmLabelling labelling, size_t limit, ScmTable *marks);

/* atoms.c */

/* Prints a value that has no parts, as `write` does or else as `display` does. */
void scm_print_atom(ScmPort *port, Value value, bool as_write);
void scm_print_integer(ScmPort *port, intptr_t integer);
/* Drops the angle brackets that a record type's name has by custom. */
void scm_print_type_name(ScmPort *port, const char *name);

#pragma GCC visibility pop

#endif
