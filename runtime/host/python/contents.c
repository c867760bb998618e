/* Looking into a handle's value: the native methods on which schemeopt/embed/handles.py builds. */
#include "host/python/embed.h"

#include "data/numeric_vectors.h"
#include "error/backtrace.h"

static const ScmRecordType *type_of(Value record)
{
    return &scm_program.record_types[scm_record_type_index(scm_header(record))];
}

#define field_count(record) scm_record_field_count(scm_header(record))
#define first_field_name(record) (scm_program.text + type_of(record)->fields)
#define next_name(name) ((name) + strlen(name) + 1)

/* A tuple of the first `count` of some values. It takes one conversion, to keep what they share. */
typedef struct {
    Value source;
    size_t count;
    Value vector;
} Gathering;

static void gather(void *context)
{
    Gathering *gathering = context;
    Value source = gathering->source;
    gathering->vector = scm_make_object(SCM_VECTOR, gathering->count);
    Value *items = scm_vector_items(gathering->vector);
    if (!scm_is_pair(source)) {
        memcpy(items, scm_fields(source), gathering->count * sizeof(Value));
        return;
    }
    for (; scm_is_pair(source); source = scm_cdr(source)) *items++ = scm_car(source);
    *items = source;
}

static PyObject *tuple_of(Value source, size_t count)
{
    Gathering gathering = {source, count, SCM_FALSE};
    return scm_python_allocating(gather, &gathering) ? scm_to_python(gathering.vector) : NULL;
}

/* The items and the tail of an improper list. None for a pair that is on a cycle. */
static PyObject *parts_of_pair(Value pair)
{
    size_t count = 0;
    Value rest = pair, landmark = SCM_FALSE;
    for (; scm_is_pair(rest) && rest != landmark; rest = scm_cdr(rest), count++)
        if ((count & (count - 1)) == 0) landmark = rest;
    return scm_is_pair(rest) || rest == SCM_NULL ? Py_NewRef(Py_None) : tuple_of(pair, count + 1);
}

static PyObject *parts_of_numbers(Value vector)
{
    ScmElement element = scm_numeric(vector)->element;
    size_t size = scm_numeric(vector)->count * scm_element_bytes(element);
    PyObject *bytes = PyByteArray_FromStringAndSize(scm_elements(element, vector), size);
    return Py_BuildValue("sN", scm_element_names[element], bytes);
}

static PyObject *parts_of(Value value, PyObject *Py_UNUSED(argument))
{
    if (scm_is_kind(value, SCM_RECORD)) return tuple_of(value, field_count(value));
    if (scm_is_pair(value)) return parts_of_pair(value);
    if (scm_is_numeric_vector(value)) return parts_of_numbers(value);
    if (scm_is_char(value)) return PyUnicode_FromOrdinal(scm_char_code(value));
    return Py_NewRef(Py_None);
}

static PyObject *layout_of_record(Value record)
{
    PyObject *names = PyTuple_New(field_count(record));
    const char *name = first_field_name(record);
    for (size_t i = 0; names && i < field_count(record); i++, name = next_name(name)) {
        PyObject *text = PyUnicode_InternFromString(name);
        if (!text || PyTuple_SetItem(names, i, text) < 0) Py_CLEAR(names);
    }
    return Py_BuildValue("sN", scm_program.text + type_of(record)->name, names);
}

static PyObject *layout_of(Value value, PyObject *Py_UNUSED(argument))
{
    if (scm_is_kind(value, SCM_RECORD)) return layout_of_record(value);
    if (scm_is_numeric_vector(value)) return PyLong_FromSize_t(scm_numeric(value)->count);
    if (!scm_is_procedure(value)) return PyBool_FromLong(scm_is_pointer(value));
    uint32_t site = scm_procedure_site(value);
    const ScmSite *place = &scm_program.sites[site];
    return Py_BuildValue("sIIs", scm_site_text(site, operation), place->line, place->column,
                         scm_site_text(site, cause));
}

static bool is_spelled(const char *field, const char *attribute)
{
    while (*field && (*field == *attribute || (*field == '-' && *attribute == '_')))
        field++, attribute++;
    return *field == *attribute;
}

/* If both a-b and a_b are fields, the attribute a_b is the latter. */
static PyObject *field_of(Value record, PyObject *attribute)
{
    const char *wanted = PyUnicode_AsUTF8AndSize(attribute, NULL);
    if (!wanted) return NULL;
    if (!scm_is_kind(record, SCM_RECORD)) return PyErr_Format(PyExc_TypeError, "not a record");
    const Value *found = NULL;
    const char *name = first_field_name(record);
    for (size_t i = 0; i < field_count(record); i++, name = next_name(name))
        if (is_spelled(name, wanted) && (!found || strcmp(name, wanted) == 0))
            found = &scm_fields(record)[i];
    if (found) return scm_to_python(*found);
    return PyErr_Format(PyExc_AttributeError, "the record %s has no field %R",
                        scm_program.text + type_of(record)->name, attribute);
}

static PyObject *examine(PyObject *(*method)(Value, PyObject *), PyObject *self, PyObject *argument)
{
    if (!scm_python_enter()) return NULL;
    PyObject *result = method(scm_python_handle_value(self), argument);
    if (scm.heap_pointer > scm.heap_limit) scm_python_collect(false);
    scm_python.busy = false;
    scm_python_unlock();
    return result;
}

static PyObject *parts(PyObject *self, PyObject *none) { return examine(parts_of, self, none); }
static PyObject *layout(PyObject *self, PyObject *none) { return examine(layout_of, self, none); }
static PyObject *field(PyObject *self, PyObject *name) { return examine(field_of, self, name); }

static PyObject *inspect(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    return scm_python_inspect_table(arguments);
}

static PyObject *runtime(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(argument))
{
    return scm_python.runtime || scm_python_check_health() ? Py_NewRef(scm_python.runtime) : NULL;
}

PyMethodDef scm_python_handle_methods[] = {
    {"_parts", parts, METH_NOARGS, NULL},
    {"_layout", layout, METH_NOARGS, NULL},
    {"_field", field, METH_O, NULL},
    {"_inspect", inspect, METH_VARARGS, NULL},
    {"_runtime", runtime, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};
