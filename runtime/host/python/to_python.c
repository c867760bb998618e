/* Scheme's values as Python's objects. Lists and vectors may nest to any depth, so the walk keeps
 * its own stack. What is shared stays shared, and what is on a cycle becomes a handle. */
#include "host/python/guests.h"

#include "numbers/numbers.h"
#include "text/symbols.h"

/* A list, vector or set of values that is being copied. */
typedef struct {
    Value source, rest;
    PyObject *copy;
    Py_ssize_t index, count;
    size_t cycle_start; /* the lowest level that its items lead back to */
} Level;

size_t scm_python_arrays_returned;

static Level *levels;
static size_t depth, capacity;
/* By address: the copy, or the level while it is open. Made only once containers nest. */
static PyObject *seen;
/* By address: the copy of each atom that is too big to copy twice. */
static PyObject *bulky_atoms;
enum { BULKY_BYTES = 256 };

/* Atoms. */

static PyObject *integer_of(Value integer)
{
    if (scm_is_fixnum(integer)) return PyLong_FromLongLong(scm_fixnum_value(integer));
    PyObject *magnitude = PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "y#s",
                                              scm_fields(integer), scm_length(integer), "little");
    if (!magnitude || scm_is_kind(integer, SCM_POSITIVE_BIGNUM)) return magnitude;
    PyObject *negative = PyNumber_Negative(magnitude);
    Py_DECREF(magnitude);
    return negative;
}

static PyObject *number_of(Value number)
{
    if (scm_is_flonum(number)) return PyFloat_FromDouble(scm_flonum_value(number));
    if (scm_is_exact_integer(number)) return integer_of(number);
    const Value *parts = scm_fields(number);
    if (scm_is_compnum(number))
        return PyComplex_FromDoubles(scm_to_double(parts[0]), scm_to_double(parts[1]));
    PyObject *numerator = integer_of(parts[0]);
    if (!numerator) return NULL;
    return PyObject_CallFunction(scm_python.fraction_type, "NN", numerator, integer_of(parts[1]));
}

static PyObject *string_of(Value string)
{
    /* With the order given, a leading U+FEFF is kept. */
    int little_endian = -1;
    const char *bytes = (const char *)scm_string_chars(string);
    return PyUnicode_DecodeUTF32(bytes, scm_length(string), NULL, &little_endian);
}

static PyObject *symbol_of(Value symbol)
{
    size_t size;
    const char *name = scm_symbol_name(symbol, &size);
    return PyObject_CallFunction(scm_python.symbol_type, "s#", name, size);
}

static PyObject *atom_of(Value value)
{
    if (scm_is_number(value)) return number_of(value);
    if (scm_is_boolean(value)) return PyBool_FromLong(value == SCM_TRUE);
    if (value == SCM_UNSPECIFIED) return Py_NewRef(Py_None);
    if (value == SCM_NULL) return PyList_New(0);
    if (scm_is_string(value)) return string_of(value);
    if (scm_is_symbol(value)) return symbol_of(value);
    if (scm_is_bytevector(value))
        return PyBytes_FromStringAndSize((char *)scm_bytevector_bytes(value), scm_length(value));
    PyObject *own = scm_python_guest_object(value);
    if (own && scm_python_lender(value)) scm_python_arrays_returned++;
    return own ? Py_NewRef(own) : scm_python_handle(value);
}

static bool is_bulky(Value value)
{
    size_t size = 0;
    if (scm_is_symbol(value)) scm_symbol_name(value, &size);
    if (!scm_is_object(value)) return size >= BULKY_BYTES;
    if (scm_is_kind(value, SCM_RATNUM))
        return is_bulky(scm_fields(value)[0]) || is_bulky(scm_fields(value)[1]);
    return scm_header_kind(scm_header(value)) >= SCM_FIRST_RAW && scm_length(value) >= BULKY_BYTES;
}

/* For an atom in a container, which may hold it many times. */
static PyObject *shared_atom_of(Value value)
{
    if (!is_bulky(value)) return atom_of(value);
    if (!bulky_atoms && !(bulky_atoms = PyDict_New())) return NULL;
    PyObject *key = PyLong_FromSize_t(value);
    if (!key) return NULL;
    PyObject *copy = Py_XNewRef(PyDict_GetItem(bulky_atoms, key));
    if (!copy && (copy = atom_of(value)) && PyDict_SetItem(bulky_atoms, key, copy) < 0)
        Py_CLEAR(copy);
    Py_DECREF(key);
    return copy;
}

/* Containers. */

static bool is_container(Value value)
{
    return scm_is_pair(value) || scm_is_vector(value) || scm_is_kind(value, SCM_VALUES);
}

/* -1 for an improper list, or a circular one, which Brent's test finds. */
static Py_ssize_t count_items(Value container)
{
    if (scm_is_vector(container)) return scm_vector_size(container);
    if (!scm_is_pair(container)) return scm_length(container);
    Py_ssize_t count = 0;
    Value rest = container, landmark = SCM_FALSE;
    for (; scm_is_pair(rest) && rest != landmark; rest = scm_cdr(rest), count++)
        if ((count & (count - 1)) == 0) landmark = rest;
    return rest == SCM_NULL ? count : -1;
}

static Value next_item(Level *level)
{
    if (scm_is_vector(level->source)) return scm_vector_items(level->source)[level->index];
    if (!scm_is_pair(level->source)) return scm_fields(level->source)[level->index];
    Value item = scm_car(level->rest);
    level->rest = scm_cdr(level->rest);
    return item;
}

static void put_item(Level *level, PyObject *item)
{
    if (scm_is_pair(level->source))
        PyList_SetItem(level->copy, level->index++, item);
    else
        PyTuple_SetItem(level->copy, level->index++, item);
}

/* Takes over the reference to `entry`. */
static bool remember(Value container, PyObject *entry)
{
    PyObject *key = entry ? PyLong_FromSize_t(container) : NULL;
    bool is_stored = key && PyDict_SetItem(seen, key, entry) == 0;
    Py_XDECREF(key);
    Py_XDECREF(entry);
    return is_stored;
}

/* Begins to copy a container, and returns NULL, since the copy is not ready; only an exception
 * tells a failure from that. An improper or circular list gives a handle at once. */
static PyObject *open_level(Value container)
{
    Py_ssize_t count = count_items(container);
    if (count < 0) return scm_python_handle(container);
    if (depth == capacity) {
        Level *larger = realloc(levels, (2 * capacity + 8) * sizeof *levels);
        if (!larger) return PyErr_NoMemory();
        levels = larger;
        capacity = 2 * capacity + 8;
    }
    if (seen && !remember(container, PyLong_FromSize_t(depth))) return NULL;
    PyObject *copy = scm_is_pair(container) ? PyList_New(count) : PyTuple_New(count);
    if (copy) levels[depth++] = (Level){container, container, copy, 0, count, SIZE_MAX};
    return NULL;
}

static void note_cycle(size_t start)
{
    Level *level = &levels[depth - 1];
    if (start < level->cycle_start) level->cycle_start = start;
}

/* Like open_level, but a container that was copied before gives the same copy, and one that is
 * still open is noted as a cycle. */
static PyObject *open_nested(Value container)
{
    if (!seen && !((seen = PyDict_New()) && remember(levels[0].source, PyLong_FromLong(0))))
        return NULL;
    PyObject *key = PyLong_FromSize_t(container);
    if (!key) return NULL;
    PyObject *known = PyDict_GetItem(seen, key);
    Py_DECREF(key);
    if (!known) return open_level(container);
    if (!PyLong_Check(known)) return Py_NewRef(known);
    note_cycle(PyLong_AsSize_t(known));
    /* This level's copy will be thrown away. */
    return Py_NewRef(Py_None);
}

/* Returns the finished copy, or a handle instead if some item led back to this level or to one that
 * encloses it: the container is then on a cycle. */
static PyObject *close_level(void)
{
    Level level = levels[--depth];
    if (level.cycle_start <= depth) {
        if (level.cycle_start < depth) note_cycle(level.cycle_start);
        Py_DECREF(level.copy);
        level.copy = scm_python_handle(level.source);
    }
    if (level.copy && seen && !remember(level.source, Py_NewRef(level.copy))) Py_CLEAR(level.copy);
    return level.copy;
}

/* The walk. `object` is the item just finished, or NULL if a level has just been opened. */
static PyObject *convert(Value value)
{
    PyObject *object = is_container(value) ? open_level(value) : atom_of(value);
    while (depth > 0) {
        Level *level = &levels[depth - 1];
        if (object)
            put_item(level, object);
        else if (PyErr_Occurred())
            return NULL;
        if (level->index == level->count) {
            object = close_level();
        } else {
            Value item = next_item(level);
            object = is_container(item) ? open_nested(item) : shared_atom_of(item);
        }
    }
    return object;
}

typedef struct {
    Value value;
    PyObject *object;
} Conversion;

static void convert_step(void *context)
{
    Conversion *conversion = context;
    conversion->object = convert(conversion->value);
}

PyObject *scm_to_python(Value value)
{
    if (scm_is_fixnum(value) || scm_is_immediate_flonum(value)) return number_of(value);
    if (value == SCM_UNSPECIFIED) return Py_NewRef(Py_None);
    Conversion conversion = {.value = value};
    scm_python_allocating(convert_step, &conversion);
    while (depth > 0) Py_DECREF(levels[--depth].copy);
    Py_CLEAR(seen);
    Py_CLEAR(bulky_atoms);
    return conversion.object;
}
