/* A handle holds a capsule, its reference, that names a slot of a vector in the heap. */
#include "embed/embed.h"

enum { FIRST_CAPACITY = 64, NONE = 0 };

/* A root. Slot 0 is not used, since a capsule cannot hold a null pointer. */
static Value table = SCM_FALSE;
static size_t capacity;

/* Two chains of slots run through `next`. Python may drop a handle while another thread runs
 * Scheme, so only the GIL guards `dropped`, and those slots are cleared at the next call. */
static size_t *next;
static size_t free_slots = NONE, dropped = NONE;

static void drop(PyObject *reference)
{
    size_t slot = (size_t)PyCapsule_GetPointer(reference, NULL);
    if (!next) return;
    next[slot] = dropped;
    dropped = slot;
}

static void free_slot(size_t slot)
{
    scm_vector_items(table)[slot] = SCM_FALSE;
    next[slot] = free_slots;
    free_slots = slot;
}

void scm_python_free_dropped_handles(void)
{
    while (dropped != NONE) {
        size_t slot = dropped;
        dropped = next[slot];
        free_slot(slot);
    }
}

static bool grow(void)
{
    size_t larger = capacity ? 2 * capacity : FIRST_CAPACITY;
    size_t *links = realloc(next, larger * sizeof *next);
    if (!links) return false;
    next = links;
    Value grown = scm_make_object(SCM_VECTOR, larger);
    if (capacity == 0) {
        scm_add_roots(&table, 1);
        scm_vector_items(grown)[capacity++] = SCM_FALSE;
    } else {
        memcpy(scm_vector_items(grown), scm_vector_items(table), capacity * sizeof(Value));
    }
    table = grown;
    while (capacity < larger) free_slot(capacity++);
    return true;
}

PyObject *scm_python_handle(Value value)
{
    if (free_slots == NONE && !grow()) return PyErr_NoMemory();
    size_t slot = free_slots;
    PyObject *reference = PyCapsule_New((void *)slot, NULL, drop);
    if (!reference) return NULL;
    PyCapsule_SetContext(reference, &table);
    free_slots = next[slot];
    scm_store(&scm_vector_items(table)[slot], value);

    PyObject *type = scm_is_procedure(value) ? scm_python.procedure_type : scm_python.handle_type;
    PyObject *handle = PyObject_CallFunctionObjArgs(type, scm_python.runtime, reference, NULL);
    Py_DECREF(reference);
    return handle;
}

bool scm_python_dereference(PyObject *reference, Value *value)
{
    if (!PyCapsule_IsValid(reference, NULL) || PyCapsule_GetContext(reference) != &table) {
        PyErr_SetString(PyExc_TypeError, "the handle belongs to another Scheme module");
        return false;
    }
    *value = scm_vector_items(table)[(size_t)PyCapsule_GetPointer(reference, NULL)];
    return true;
}

bool scm_python_handle_value(PyObject *handle, Value *value)
{
    static PyObject *attribute;
    if (!attribute && !(attribute = PyUnicode_InternFromString("_reference"))) return false;
    PyObject *reference = PyObject_GetAttr(handle, attribute);
    bool is_valid = reference && scm_python_dereference(reference, value);
    Py_XDECREF(reference);
    return is_valid;
}

void scm_python_close_handles(void)
{
    free(next);
    next = NULL;
}
