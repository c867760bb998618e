/* The Python types of values that stay in the Scheme heap. Each module has its own pair. */
#include "host/python/embed.h"

#include "io/printer/printer.h"

#include <structmember.h>

enum { DESCRIPTION_BYTES = 1 << 16 };

typedef struct {
    PyObject_HEAD
    size_t slot;
    PyObject *weak_references;
} Handle;

static PyTypeObject *handle_type, *procedure_type;

PyObject *scm_python_handle(Value value)
{
    size_t slot = scm_take_slot(value);
    Handle *handle = PyObject_New(Handle, scm_is_procedure(value) ? procedure_type : handle_type);
    if (!handle) {
        scm_drop_slot(slot);
        return NULL;
    }
    handle->slot = slot;
    handle->weak_references = NULL;
    Py_INCREF(scm_python.runtime);
    return (PyObject *)handle;
}

bool scm_python_is_handle(PyObject *object)
{
    return Py_IS_TYPE(object, handle_type) || Py_IS_TYPE(object, procedure_type);
}

Value scm_python_handle_value(PyObject *handle) { return scm_slot_value(((Handle *)handle)->slot); }

static void deallocate(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    PyObject_ClearWeakRefs(self);
    scm_drop_slot(((Handle *)self)->slot);
    PyObject_Free(self);
    Py_DECREF(type);
    Py_DECREF(scm_python.runtime);
}

static PyObject *call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    if (keywords && PyDict_Size(keywords) > 0)
        return PyErr_Format(PyExc_TypeError, "%R takes no keyword arguments", self);
    if (!scm_python_lock()) return NULL;
    PyObject *result = scm_python_call(self, arguments);
    scm_python_unlock();
    return result;
}

static PyObject *describe(PyObject *self)
{
    static char text[DESCRIPTION_BYTES];
    if (!scm_python_lock()) return NULL;
    scm_describe(scm_python_handle_value(self), true, text, sizeof text);
    PyObject *description = PyUnicode_DecodeUTF8(text, strlen(text), "replace");
    scm_python_unlock();
    return description;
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

static Py_hash_t hash(PyObject *self)
{
    if (!scm_python_lock()) return -1;
    Value value = scm_python_handle_value(self);
    size_t identity = scm_is_pointer(value) ? scm_identity(value) : value;
    scm_python_unlock();
    return identity & PY_SSIZE_T_MAX;
}

static PyObject *itself(PyObject *self, PyObject *Py_UNUSED(memo)) { return Py_NewRef(self); }

static PyMethodDef methods[] = {
    {"__copy__", itself, METH_NOARGS, NULL},
    {"__deepcopy__", itself, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Handle, weak_references), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

/* A plain handle has all but the first. */
static PyType_Slot behaviour[] = {
    {Py_tp_call, call},       {Py_tp_dealloc, deallocate}, {Py_tp_repr, describe},
    {Py_tp_hash, hash},       {Py_tp_richcompare, compare}, {Py_tp_methods, methods},
    {Py_tp_members, members}, {0, NULL},
};

static PyTypeObject *make_type(const char *name, PyType_Slot *slots)
{
    PyType_Spec spec = {name, sizeof(Handle), 0, Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    return (PyTypeObject *)PyType_FromSpec(&spec);
}

bool scm_python_make_types(void)
{
    return (handle_type = make_type("schemeopt.Handle", behaviour + 1)) &&
           (procedure_type = make_type("schemeopt.Procedure", behaviour));
}
