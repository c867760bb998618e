/* Python's arrays as numeric vectors. The buffer stays exported until the vector dies. */
#include "host/python/guests.h"

#include "data/numeric_vectors.h"

typedef struct {
    ScmNumericVector fields;
    ScmGuest *guest;
} LentVector;

/* From the buffer's format, as the `struct` module writes it. SCM_ELEMENT_TYPES if none fits. */
static ScmElement element_of(const Py_buffer *buffer)
{
    const char *format = buffer->format;
    if (*format == '@' || *format == '=' || *format == '<') format++;
    if (format[0] == 0 || format[1] != 0) return SCM_ELEMENT_TYPES;
    if (*format == 'f' || *format == 'd') return *format == 'f' ? SCM_F32 : SCM_F64;
    if (!strchr("bhilqnBHILQN", *format)) return SCM_ELEMENT_TYPES;
    bool is_signed = *format >= 'a';
    return SCM_U8 + 2 * __builtin_ctz(buffer->itemsize) + is_signed;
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
    *vector = scm_make_raw(SCM_NUMERIC_VECTOR, sizeof(LentVector));
    LentVector *lent = (LentVector *)scm_numeric(*vector);
    *lent = (LentVector){0};
    ScmGuest *guest = scm_python_admit(owner, *vector);
    Py_buffer *buffer = &guest->buffer;
    if (PyObject_GetBuffer(exporter, buffer, PyBUF_FULL_RO) < 0) {
        buffer->obj = NULL;
        /* As NumPy refuses its dates. */
        if (PyErr_ExceptionMatches(PyExc_ValueError)) PyErr_Clear();
        return false;
    }
    ScmElement element = element_of(buffer);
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
    *lent = (LentVector){fields, guest};
    return true;
}

ScmGuest *scm_python_lender(Value value)
{
    if (!scm_is_numeric_vector(value) || !scm_numeric(value)->external) return NULL;
    return ((LentVector *)scm_numeric(value))->guest;
}
