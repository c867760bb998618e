/* Python's arrays as numeric vectors. The buffer stays exported until the vector dies. */
#include "host/python/guests.h"

#include "data/numeric_vectors.h"

typedef struct {
    ScmNumericVector fields;
    ScmGuest *guest;
} LentVector;

/* From a letter of the `struct` module's. SCM_ELEMENT_TYPES if none fits. */
static ScmElement element_of(char code, size_t bytes)
{
    if (code == 'f' || code == 'd') return code == 'f' ? SCM_F32 : SCM_F64;
    if (code == 0 || !strchr("bhilqnBHILQN", code)) return SCM_ELEMENT_TYPES;
    bool is_signed = code >= 'a';
    return SCM_U8 + 2 * __builtin_ctz(bytes) + is_signed;
}

static ScmElement element_of_buffer(const Py_buffer *buffer)
{
    const char *format = buffer->format;
    if (*format == '@' || *format == '=' || *format == '<') format++;
    return format[0] && !format[1] ? element_of(*format, buffer->itemsize) : SCM_ELEMENT_TYPES;
}

/* The vector is empty until its fields are set. */
static LentVector *begin_lending(PyObject *owner, Value *vector)
{
    *vector = scm_make_raw(SCM_NUMERIC_VECTOR, sizeof(LentVector));
    LentVector *lent = (LentVector *)scm_numeric(*vector);
    *lent = (LentVector){0};
    lent->guest = scm_python_admit(owner, *vector);
    return lent;
}

/* Gathers the items of a strided array in the order of their indexes, and lets go of the buffer. */
static bool copy_items(ScmGuest *guest)
{
    Py_buffer *buffer = &guest->buffer;
    if (!(guest->copy = malloc(buffer->len))) return PyErr_NoMemory() != NULL;
    bool is_copied = PyBuffer_ToContiguous(guest->copy, buffer, buffer->len, 'C') == 0;
    PyBuffer_Release(buffer);
    return is_copied;
}

bool scm_python_lend_buffer(PyObject *owner, PyObject *exporter, Value *vector)
{
    LentVector *lent = begin_lending(owner, vector);
    ScmGuest *guest = lent->guest;
    Py_buffer *buffer = &guest->buffer;
    if (PyObject_GetBuffer(exporter, buffer, PyBUF_FULL_RO) < 0) {
        buffer->obj = NULL;
        /* As NumPy refuses its dates. */
        if (PyErr_ExceptionMatches(PyExc_ValueError)) PyErr_Clear();
        return false;
    }
    ScmElement element = element_of_buffer(buffer);
    if (element == SCM_ELEMENT_TYPES) return false;

    size_t count = (size_t)buffer->len >> __builtin_ctz(buffer->itemsize);
    /* An empty buffer may have no address, and NULL would mean a vector of Scheme's own. */
    ScmNumericVector fields = {element, buffer->readonly, count, count > 0 ? buffer->buf : guest};
    if (count > 0 && !PyBuffer_IsContiguous(buffer, 'C')) {
        if (!copy_items(guest)) return false;
        fields.external = guest->copy;
        fields.is_read_only = true;
    } else if (((uintptr_t)fields.external & (buffer->itemsize - 1)) != 0) {
        PyErr_SetString(PyExc_TypeError, "a buffer that is passed to Scheme must be aligned");
        return false;
    }
    lent->fields = fields;
    return true;
}

/* NumPy's arrays are read directly, since asking one for a buffer takes as long as all the rest of
 * a call. These are the first fields of its structures, which its binary interface fixes in
 * versions 1 and 2. It counts no exports: a reference is what keeps an array from being resized. */

typedef struct {
    PyObject_HEAD
    PyTypeObject *scalar_type;
    char kind, code, byte_order;
} NumPyType;

typedef struct {
    PyObject_HEAD
    void *data;
    int dimensions;
    Py_ssize_t *shape, *strides;
    PyObject *base;
    NumPyType *type;
    uint32_t flags;
} NumPyArray;

enum { CONTIGUOUS = 0x1, ALIGNED = 0x100, WRITABLE = 0x400 };
/* The result of broadcast_arrays claims to be writable, but its buffer is not. */
#define WARNS_OF_WRITING 0x80000000u

static size_t native_bytes(char code)
{
    switch (code | ('a' - 'A')) {
    case 'b': return sizeof(char);
    case 'h': return sizeof(short);
    case 'i': return sizeof(int);
    default: return sizeof(long);
    }
}

bool scm_python_lend_ndarray(PyObject *object, Value *vector)
{
    const NumPyArray *array = (NumPyArray *)object;
    char code = array->type->code, kind = array->type->kind;
    if (kind != 'f' && kind != 'i' && kind != 'u') return false;
    ScmElement element = element_of(code, native_bytes(code));
    bool is_plain = (~array->flags & (CONTIGUOUS | ALIGNED)) == 0 && array->type->byte_order != '>';
    if (element == SCM_ELEMENT_TYPES || !is_plain || !array->data) return false;
    size_t count = 1;
    for (int i = 0; i < array->dimensions; i++) count *= array->shape[i];
    bool is_read_only = (array->flags & (WRITABLE | WARNS_OF_WRITING)) != WRITABLE;
    ScmNumericVector fields = {element, is_read_only, count, array->data};
    begin_lending(object, vector)->fields = fields;
    return true;
}

ScmGuest *scm_python_lender(Value value)
{
    if (!scm_is_numeric_vector(value) || !scm_numeric(value)->external) return NULL;
    return ((LentVector *)scm_numeric(value))->guest;
}
