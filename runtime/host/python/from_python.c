/* Python's objects as Scheme's values. Lists, tuples and mappings may nest to any depth, so the
 * walk keeps its own stack. What is shared stays shared, and a list that contains itself is
 * refused. */
#include "host/python/guests.h"

#include "data/scratch.h"
#include "heap/fail.h"
#include "host/python/callable.h"
#include "numbers/numbers.h"
#include "text/symbols.h"

enum { FEW_ARGUMENTS = 8 };

/* How the objects of a type that is not built in are converted: see schemeopt/embed/adapt.py. */
typedef enum { OPAQUE, MAPPING, NDARRAY, BUFFER, ADAPTED } Kind;

/* A list or tuple that is being copied. */
typedef struct {
    PyObject *source;
    Value copy, rest;
    Py_ssize_t index, count;
} Level;

static Level *levels;
static size_t depth, capacity;
/* By address: the copy, or SCM_ABSENT while it is open. It is empty until containers nest. */
static ScmTable seen;
/* NumPy's type of arrays, once one has been seen. It is never freed. */
static PyObject *ndarray_type;
static Value new_tables = SCM_NULL;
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

static bool value_of(PyObject *object, Value *value);
static bool open_mapping(PyObject *mapping, Value *table);

/* The Runtime finds a plain number or a view of a buffer in the object, or gives None for one that
 * is opaque, or raises TypeError. */
static bool adapted(PyObject *object, Value *value)
{
    PyObject *plain = keep(scm_python_ask("adapt", "(O)", object));
    if (!plain) return false;
    if (PyMemoryView_Check(plain)) return scm_python_lend_buffer(object, plain, value);
    if (plain != Py_None) return value_of(plain, value);
    *value = scm_python_opaque(object);
    return true;
}

static bool buffer_of(PyObject *object, Value *value)
{
    if (scm_python_lend_buffer(object, object, value)) return true;
    return !PyErr_Occurred() && adapted(object, value);
}

/* Converts an object of a type that is not built in. The Runtime remembers each type's kind. */
static bool stranger_of(PyObject *object, PyObject *kind, Value *value)
{
    switch ((Kind)PyLong_AsLong(kind)) {
    case OPAQUE:
        *value = scm_python_opaque(object);
        return true;
    case MAPPING:
        return open_mapping(object, value);
    case NDARRAY:
        ndarray_type = (PyObject *)Py_TYPE(object);
        return scm_python_lend_ndarray(object, value) || buffer_of(object, value);
    case BUFFER:
        return buffer_of(object, value);
    default:
        return adapted(object, value);
    }
}

static bool has_type(PyObject *object, PyObject *type)
{
    return PyObject_TypeCheck(object, (PyTypeObject *)type);
}

static bool open_sequence(PyObject *sequence, Value *copy);

/* Converts an atom, or begins on a container. The order matters: a bool is also an int, and the
 * handle of a procedure is also callable. */
static bool value_of(PyObject *object, Value *value)
{
    PyObject *type = (PyObject *)Py_TYPE(object), *kind;
    if (type == ndarray_type && scm_python_lend_ndarray(object, value)) return true;
    unsigned long flags = PyType_GetFlags(Py_TYPE(object));
    if (PyBool_Check(object))
        *value = scm_boolean(object == Py_True);
    else if (flags & Py_TPFLAGS_LONG_SUBCLASS)
        return integer_of(object, value);
    else if (flags & Py_TPFLAGS_UNICODE_SUBCLASS)
        return string_of(object, value);
    else if (flags & (Py_TPFLAGS_LIST_SUBCLASS | Py_TPFLAGS_TUPLE_SUBCLASS))
        return open_sequence(object, value);
    else if (flags & Py_TPFLAGS_BYTES_SUBCLASS)
        *value = bytevector_of(object);
    else if (object == Py_None)
        *value = SCM_UNSPECIFIED;
    else if (!PyFloat_CheckExact(object) && (kind = PyDict_GetItem(scm_python.kinds, type)))
        return stranger_of(object, kind, value);
    else if (PyFloat_Check(object))
        *value = scm_flonum(PyFloat_AsDouble(object));
    else if (scm_python_is_handle(object))
        *value = scm_python_handle_value(object);
    else if (has_type(object, scm_python.symbol_type))
        return symbol_of(object, value);
    else if (has_type(object, scm_python.fraction_type))
        return ratio_of(object, value);
    else if (PyComplex_Check(object))
        *value = complex_of(object);
    else if (PyCallable_Check(object))
        *value = scm_python_callable(object);
    else
        return (kind = keep(scm_python_ask("kind_of", "Oi", type, PyObject_CheckBuffer(object)))) &&
               stranger_of(object, kind, value);
    return true;
}

/* Containers. */

/* Keeps the container alive, so that no other object takes its address. */
static bool remember(PyObject *container, Value copy)
{
    if (!scm_table_add(&seen, (Value)container, copy)) scm_fail_memory();
    return keep(Py_NewRef(container));
}

/* Where the copy of a container is, if it has been met before. */
static Value *recall(PyObject *container)
{
    if (depth > 0 && seen.count == 0 && !scm_table_add(&seen, (Value)levels[0].source, SCM_ABSENT))
        scm_fail_memory();
    return scm_table_find(&seen, (Value)container);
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

/* Like open_level, but a sequence that was copied before gives the same copy, and one that is still
 * open is refused. */
static bool open_sequence(PyObject *sequence, Value *copy)
{
    if (depth == 0) return open_level(sequence, copy);
    Value *known = recall(sequence);
    if (!known) return remember(sequence, SCM_ABSENT) && open_level(sequence, copy);
    if (*known == SCM_ABSENT) {
        PyErr_SetString(PyExc_TypeError, "a list that contains itself cannot be passed to Scheme");
        return false;
    }
    *copy = *known;
    return true;
}

/* A tuple in which the keys and the values take turns. */
static PyObject *entries_of(PyObject *mapping)
{
    if (!PyDict_CheckExact(mapping)) return scm_python_ask("entries_of", "(O)", mapping);
    PyObject *entries = PyTuple_New(2 * PyDict_Size(mapping)), *key, *value;
    for (Py_ssize_t at = 0, i = 0; entries && PyDict_Next(mapping, &at, &key, &value); i += 2) {
        PyTuple_SetItem(entries, i, Py_NewRef(key));
        PyTuple_SetItem(entries, i + 1, Py_NewRef(value));
    }
    return entries;
}

/* Only Scheme knows how a table holds its entries. So this makes a copy of an empty table, and
 * begins on a vector of the entries, from which Scheme will fill it. */
static bool open_mapping(PyObject *mapping, Value *table)
{
    Value *known = recall(mapping), empty = scm_entries[SCM_EMPTY_TABLE];
    if (known) {
        *table = *known;
        return true;
    }
    size_t words = 1 + scm_record_field_count(scm_header(empty));
    Value *copy = memcpy(scm_allocate(words), &scm_header(empty), words * sizeof(Value));
    *table = SCM_TAGGED(copy, SCM_TAG_OBJECT);
    new_tables = scm_make_pair(scm_make_pair(*table, SCM_FALSE), new_tables);
    PyObject *entries = keep(entries_of(mapping));
    return entries && remember(mapping, *table) &&
           open_level(entries, &scm_cdr(scm_car(new_tables)));
}

Value scm_python_take_new_tables(void)
{
    Value tables = new_tables;
    new_tables = SCM_NULL;
    return tables;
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
    bool is_filled = value_of(item, slot);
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
    bool is_sound = value_of(conversion->object, conversion->value);
    while (is_sound && depth > 0) {
        Level *level = &levels[depth - 1];
        if (level->index < level->count) {
            is_sound = fill_next(level);
        } else {
            Value *known = scm_table_find(&seen, (Value)level->source);
            if (known) *known = level->copy;
            depth--;
        }
    }
}

static bool attempt(PyObject *object, Value *value)
{
    bool is_converted = scm_python_allocating(convert, &(Conversion){object, value});
    depth = 0;
    if (!is_converted) new_tables = SCM_NULL;
    scm_table_reset(&seen);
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
    scm_python_collect(true);
    if (scm_python.breakage) return false;
    PyErr_Clear();
    if (attempt(object, value)) return true;
    /* What filled the heap has just died. */
    scm_python_collect(true);
    return false;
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
