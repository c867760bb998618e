/* The Python objects for values that stay in the Scheme heap.
 *
 * Each module has two native types, of which one can be called. The Runtime combines them with the
 * classes of schemeopt/embed/handles.py, to make a type for each kind of value. */
#include "host/python/embed.h"

#include "data/numeric_vectors.h"
#include "heap/identity.h"
#include "host/python/callable.h"
#include "io/printer/printer.h"

#include <structmember.h>

enum { DESCRIPTION_BYTES = 1 << 16 };

typedef struct {
    PyObject_HEAD
    size_t slot;
    PyObject *weak_references;
} Handle;

/* In the order of the Runtime's `handle_types`. */
typedef enum { OTHER, PROCEDURE, RECORD, TABLE, NUMERIC_VECTOR, IMPROPER } Kind;

/* Never released: they are few, and refer to nothing of the module's. */
static PyObject *native_type, *types;

static Kind kind_of(Value value)
{
    if (scm_is_procedure(value)) return PROCEDURE;
    if (scm_is_numeric_vector(value)) return NUMERIC_VECTOR;
    if (scm_is_pair(value) || scm_is_vector(value)) return IMPROPER;
    if (!scm_is_kind(value, SCM_RECORD)) return OTHER;
    /* There is none to compare with if the top level has failed. */
    Value table = scm_entries[SCM_EMPTY_TABLE];
    Value header = scm_header(value);
    if (scm_is_object(table) && header == scm_header(table)) return TABLE;
    return scm_shown_field_count(header) == scm_record_field_count(header) ? RECORD : OTHER;
}

PyObject *scm_python_handle(Value value)
{
    size_t slot = scm_take_slot(value);
    PyObject *type = PyTuple_GetItem(types, kind_of(value));
    Handle *handle = (Handle *)PyType_GenericAlloc((PyTypeObject *)type, 0);
    if (!handle) {
        scm_drop_slot(slot);
        return NULL;
    }
    handle->slot = slot;
    Py_INCREF(scm_python.instance);
    return (PyObject *)handle;
}

bool scm_python_is_handle(PyObject *object)
{
    return PyType_IsSubtype(Py_TYPE(object), (PyTypeObject *)native_type);
}

Value scm_python_handle_value(PyObject *handle) { return scm_slot_value(((Handle *)handle)->slot); }

static int traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(scm_python.instance);
    return 0;
}

static void deallocate(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    PyObject_ClearWeakRefs(self);
    scm_drop_slot(((Handle *)self)->slot);
    PyObject_GC_Del(self);
    Py_DECREF(type);
    Py_DECREF(scm_python.instance);
}

static PyObject *call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    size_t slot = ((Handle *)self)->slot;
    if (!keywords || PyDict_Size(keywords) == 0) return scm_python_call(slot, arguments);
    PyObject *positional = PyObject_CallMethod(self, "_bind", "OO", arguments, keywords);
    PyObject *result = positional ? scm_python_call(slot, positional) : NULL;
    Py_XDECREF(positional);
    return result;
}

/* Runs a step that only looks at the heap, but may find no memory to work in. Python may do that
 * even while the module is busy, when there is no way to jump out of it. */
static bool look(void (*step)(void *), void *argument)
{
    if (!scm_python_lock()) return false;
    bool is_done = true;
    if (scm_python.busy)
        step(argument);
    else
        is_done = scm_python_allocating(step, argument);
    scm_python_unlock();
    return is_done;
}

typedef struct {
    PyObject *handle;
    union {
        PyObject *description;
        size_t identity;
    };
} Look;

static void write_description(void *context)
{
    static char text[DESCRIPTION_BYTES];
    Look *at = context;
    scm_describe(scm_python_handle_value(at->handle), true, text, sizeof text);
    at->description = PyUnicode_DecodeUTF8(text, strlen(text), "replace");
}

static PyObject *describe(PyObject *self)
{
    Look at = {.handle = self};
    return look(write_description, &at) ? at.description : NULL;
}

static void find_identity(void *context)
{
    Look *at = context;
    Value value = scm_python_handle_value(at->handle);
    at->identity = scm_is_pointer(value) ? scm_identity(value) : value;
}

static Py_hash_t hash(PyObject *self)
{
    Look at = {.handle = self};
    return look(find_identity, &at) ? (Py_hash_t)(at.identity & PY_SSIZE_T_MAX) : -1;
}

static PyObject *compare(PyObject *self, PyObject *other, int relation)
{
    if (!scm_python_is_handle(other) || (relation != Py_EQ && relation != Py_NE))
        return Py_NewRef(Py_NotImplemented);
    if (!scm_python_lock()) return NULL;
    bool is_same = scm_python_handle_value(self) == scm_python_handle_value(other);
    scm_python_unlock();
    return PyBool_FromLong(is_same == (relation == Py_EQ));
}

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Handle, weak_references), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

static PyType_Slot handle_slots[] = {
    {Py_tp_dealloc, deallocate},
    {Py_tp_traverse, traverse},
    {Py_tp_repr, describe},
    {Py_tp_hash, hash},
    {Py_tp_richcompare, compare},
    {Py_tp_methods, scm_python_handle_methods},
    {Py_tp_members, members},
    {0, NULL},
};

static PyType_Slot procedure_slots[] = {
    {Py_tp_dealloc, deallocate}, {Py_tp_traverse, traverse}, {Py_tp_call, call}, {0, NULL},
};

static PyObject *make_type(const char *name, PyType_Slot *slots, PyObject *base)
{
    int flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION;
    return PyType_FromSpecWithBases(&(PyType_Spec){name, sizeof(Handle), 0, flags, slots}, base);
}

bool scm_python_make_types(void)
{
    if (!(native_type = make_type("schemeopt.Native", handle_slots, NULL))) return false;
    PyObject *callable = make_type("schemeopt.NativeProcedure", procedure_slots, native_type);
    types = scm_python_ask("handle_types", "ON", native_type, callable);
    return types != NULL;
}
