/* Python's objects as Scheme's values. Lists and tuples may nest to any depth, so the walk keeps
 * its own stack. What is shared stays shared, and a list that contains itself is refused. */
#include "host/python/embed.h"

#include "host/python/callable.h"
#include "numbers/numbers.h"
#include "text/symbols.h"

enum { FEW_ARGUMENTS = 8 };

/* A list or tuple that is being copied. */
typedef struct {
    PyObject *source;
    Value copy, rest;
    Py_ssize_t index, count;
} Level;

static Level *levels;
static size_t depth, capacity;
/* By address: the copy, or None while it is open. Made only once containers nest. */
static PyObject *seen;
/* Any allocation may jump out of the walk, so the references that it owns are kept here. */
static PyObject *kept, *current_item;

/* Takes over the reference until the walk ends. */
static PyObject *keep(PyObject *object)
{
    bool is_kept = object && (kept || (kept = PyList_New(0))) && PyList_Append(kept, object) == 0;
    Py_XDECREF(object);
    return is_kept ? object : NULL;
}

/* Atoms. */

static bool bignum_of(PyObject *integer, bool is_negative, Value *value)
{
    PyObject *magnitude = keep(PyNumber_Absolute(integer));
    PyObject *bits = magnitude ? keep(PyObject_CallMethod(magnitude, "bit_length", NULL)) : NULL;
    if (!bits) return false;
    Py_ssize_t size = (PyLong_AsSsize_t(bits) + 63) / 64 * 8;
    PyObject *limbs = keep(PyObject_CallMethod(magnitude, "to_bytes", "ns", size, "little"));
    if (!limbs) return false;
    *value = scm_make_raw(is_negative ? SCM_NEGATIVE_BIGNUM : SCM_POSITIVE_BIGNUM, size);
    memcpy(scm_fields(*value), PyBytes_AsString(limbs), size);
    return true;
}

static bool integer_of(PyObject *integer, Value *value)
{
    int overflow;
    long long small = PyLong_AsLongLongAndOverflow(integer, &overflow);
    if (overflow) {
        /* A subclass could have its own idea of the methods that are used next. */
        integer = keep(PyNumber_Index(integer));
        return integer && bignum_of(integer, overflow < 0, value);
    }
    if (small == -1 && PyErr_Occurred()) return false;
    *value = scm_from_int64(small);
    return true;
}

static bool part_of(PyObject *fraction, const char *name, Value *value)
{
    PyObject *part = keep(PyObject_GetAttrString(fraction, name));
    return part && integer_of(part, value);
}

static bool ratio_of(PyObject *fraction, Value *value)
{
    Value numerator, denominator;
    if (!part_of(fraction, "numerator", &numerator)) return false;
    if (!part_of(fraction, "denominator", &denominator)) return false;
    *value = scm_divide(numerator, denominator);
    return true;
}

static bool string_of(PyObject *text, Value *value)
{
    Py_ssize_t count = PyUnicode_GetLength(text);
    *value = scm_make_raw(SCM_STRING, count * sizeof(uint32_t));
    uint32_t *chars = scm_string_chars(*value);
    if (!PyUnicode_AsUCS4(text, chars, count, false)) return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (chars[i] >= 0xd800 && chars[i] <= 0xdfff) {
            PyErr_Format(PyExc_TypeError, "a Scheme string cannot hold the surrogate U+%04x",
                         chars[i]);
            return false;
        }
    }
    return true;
}

static bool symbol_of(PyObject *symbol, Value *value)
{
    PyObject *name = keep(PyObject_GetAttrString(symbol, "name"));
    Py_ssize_t size;
    const char *bytes = name ? PyUnicode_AsUTF8AndSize(name, &size) : NULL;
    if (bytes) *value = scm_intern(bytes, size);
    return bytes != NULL;
}

static Value bytevector_of(PyObject *bytes)
{
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, PyBytes_Size(bytes));
    memcpy(scm_bytevector_bytes(bytevector), PyBytes_AsString(bytes), scm_length(bytevector));
    return bytevector;
}

static Value complex_of(PyObject *number)
{
    Value real = scm_flonum(PyComplex_RealAsDouble(number));
    return scm_make_rectangular(real, scm_flonum(PyComplex_ImagAsDouble(number)));
}

static bool atom_of(PyObject *object, Value *value);

/* The Runtime finds a plain number or a view of a buffer in it, or else raises TypeError. */
static bool adapted(PyObject *object, Value *value)
{
    PyObject *plain = keep(PyObject_CallMethod(scm_python.runtime, "adapt", "(O)", object));
    if (!plain) return false;
    if (PyMemoryView_Check(plain)) return scm_python_lend_buffer(object, plain, value);
    return atom_of(plain, value);
}

static bool has_type(PyObject *object, PyObject *type)
{
    return PyObject_TypeCheck(object, (PyTypeObject *)type);
}

/* Converts anything but a list or a tuple. The order matters: a bool is also an int, and the
 * handle of a procedure is also callable. */
static bool atom_of(PyObject *object, Value *value)
{
    if (PyBool_Check(object))
        *value = scm_boolean(object == Py_True);
    else if (PyLong_Check(object))
        return integer_of(object, value);
    else if (PyFloat_Check(object))
        *value = scm_flonum(PyFloat_AsDouble(object));
    else if (object == Py_None)
        *value = SCM_UNSPECIFIED;
    else if (PyUnicode_Check(object))
        return string_of(object, value);
    else if (PyBytes_Check(object))
        *value = bytevector_of(object);
    else if (scm_python_is_handle(object))
        *value = scm_python_handle_value(object);
    else if (has_type(object, scm_python.symbol_type))
        return symbol_of(object, value);
    else if (has_type(object, scm_python.fraction_type))
        return ratio_of(object, value);
    else if (PyComplex_Check(object))
        *value = complex_of(object);
    else if (PyCallable_Check(object))
        *value = scm_make_callable(scm_python_guest(object));
    else
        return adapted(object, value);
    return true;
}

/* Containers. */

static bool is_container(PyObject *object)
{
    return PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS);
}

/* Takes over the reference to `entry`. */
static bool remember(PyObject *container, PyObject *entry)
{
    PyObject *key = entry ? PyLong_FromVoidPtr(container) : NULL;
    bool is_stored = key && PyDict_SetItem(seen, key, entry) == 0;
    Py_XDECREF(key);
    Py_XDECREF(entry);
    return is_stored;
}

/* Begins to copy a list or tuple. The copy gets all its pairs or slots at once, filled with #f, so
 * that it is a valid object if the walk fails; fill_next then stores its items. */
static bool open_level(PyObject *container, Value *copy)
{
    if (depth == capacity) {
        Level *larger = realloc(levels, (2 * capacity + 8) * sizeof *levels);
        if (!larger) return PyErr_NoMemory() != NULL;
        levels = larger;
        capacity = 2 * capacity + 8;
    }
    Py_ssize_t count;
    if (PyList_Check(container)) {
        count = PyList_Size(container);
        *copy = SCM_NULL;
        for (Py_ssize_t i = 0; i < count; i++) *copy = scm_make_pair(SCM_FALSE, *copy);
    } else {
        count = PyTuple_Size(container);
        *copy = scm_make_object(SCM_VECTOR, count);
        for (Py_ssize_t i = 0; i < count; i++) scm_vector_items(*copy)[i] = SCM_FALSE;
    }
    levels[depth++] = (Level){container, *copy, *copy, 0, count};
    return true;
}

/* Like open_level, but a container that was copied before gives the same copy, and one that is
 * still open is refused. */
static bool open_nested(PyObject *container, Value *copy)
{
    if (!seen && !((seen = PyDict_New()) && remember(levels[0].source, Py_NewRef(Py_None))))
        return false;
    PyObject *key = PyLong_FromVoidPtr(container);
    if (!key) return false;
    PyObject *known = PyDict_GetItem(seen, key);
    Py_DECREF(key);
    if (known == Py_None) {
        PyErr_SetString(PyExc_TypeError, "a list that contains itself cannot be passed to Scheme");
        return false;
    }
    if (known) {
        *copy = PyLong_AsSize_t(known);
        return true;
    }
    return keep(Py_NewRef(container)) && remember(container, Py_NewRef(Py_None)) &&
           open_level(container, copy);
}

/* Converts the level's next item. If that is a container, it opens a new level. */
static bool fill_next(Level *level)
{
    Value *slot;
    PyObject *item;
    if (scm_is_pair(level->copy)) {
        slot = &scm_car(level->rest);
        level->rest = scm_cdr(level->rest);
        /* Fails if another thread has shortened the list. */
        item = PyList_GetItem(level->source, level->index++);
    } else {
        slot = &scm_vector_items(level->copy)[level->index];
        item = PyTuple_GetItem(level->source, level->index++);
    }
    if (!item) return false;
    current_item = Py_NewRef(item);
    bool is_filled = is_container(item) ? open_nested(item, slot) : atom_of(item, slot);
    Py_CLEAR(current_item);
    return is_filled;
}

typedef struct {
    PyObject *object;
    Value *value;
} Conversion;

/* The walk. It reports failure by the Python exception that it leaves set. */
static void convert(void *context)
{
    Conversion *conversion = context;
    PyObject *object = conversion->object;
    bool is_sound = (is_container(object) ? open_level : atom_of)(object, conversion->value);
    while (is_sound && depth > 0) {
        Level *level = &levels[depth - 1];
        if (level->index < level->count) {
            is_sound = fill_next(level);
        } else {
            is_sound = !seen || remember(level->source, PyLong_FromSize_t(level->copy));
            depth--;
        }
    }
}

static bool attempt(PyObject *object, Value *value)
{
    bool is_converted = scm_python_allocating(convert, &(Conversion){object, value});
    depth = 0;
    Py_CLEAR(seen);
    Py_CLEAR(kept);
    Py_CLEAR(current_item);
    return is_converted;
}

/* The commonest values need no room in the heap, and so none of the walk's preparations. */
static bool is_immediate(PyObject *object, Value *value)
{
    if (PyFloat_CheckExact(object)) {
        *value = scm_encode_flonum(scm_double_to_bits(PyFloat_AsDouble(object)));
        return scm_is_immediate_flonum(*value);
    }
    if (!PyLong_CheckExact(object)) return false;
    int overflow;
    long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);
    *value = scm_fixnum(integer);
    return !overflow && scm_fixnum_value(*value) == integer;
}

bool scm_from_python(PyObject *object, Value *value)
{
    if (is_immediate(object, value) || attempt(object, value)) return true;
    if (!PyErr_ExceptionMatches(PyExc_MemoryError)) return false;
    PyErr_Clear();
    scm_collect_all();
    return attempt(object, value);
}

bool scm_arguments_from_python(PyObject *tuple, Value *vector)
{
    /* Outside the heap, so it may hold no pointer. */
    static Value few[1 + FEW_ARGUMENTS];
    Py_ssize_t count = PyTuple_Size(tuple);
    for (Py_ssize_t i = 0; i < count; i++)
        if (i == FEW_ARGUMENTS || !is_immediate(PyTuple_GetItem(tuple, i), &few[1 + i]))
            return scm_from_python(tuple, vector);
    few[0] = SCM_HEADER(SCM_VECTOR, count);
    *vector = SCM_TAGGED(few, SCM_TAG_VECTOR);
    return true;
}
