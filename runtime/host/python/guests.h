/* Python's objects in Scheme's hands. */
#ifndef SCM_HOST_PYTHON_GUESTS_H
#define SCM_HOST_PYTHON_GUESTS_H

#include "host/python/embed.h"

#pragma GCC visibility push(hidden)

typedef struct ScmGuest {
    PyObject *object;
    /* The value that stands for it, or #f once that is dead. It is a weak reference. */
    Value holder;
    /* The call that it came in, and the latest call that had begun by then. */
    size_t call, latest_call;
    bool is_old;     /* it has survived a collection */
    bool is_indexed; /* it can be found from its object */
    bool pins;       /* it is known to keep some buffer from being resized or closed */
    struct ScmGuest *older, *newer, *next_dead, *next_in_bucket;
    /* For an array: its buffer, unless `obj` is NULL; or a copy of the items, from malloc. */
    Py_buffer buffer;
    void *copy;
} ScmGuest;

/* guests.c. The functions that make a guest allocate. */

extern ScmGuest *scm_newest_guest;
/* How many living guests have `pins` set. */
extern size_t scm_pinning_guests;

ScmGuest *scm_python_admit(PyObject *object, Value holder);
/* A procedure, or an opaque value. An object gets the same one for as long as Scheme holds it. */
Value scm_python_callable(PyObject *object);
Value scm_python_opaque(PyObject *object);
/* Borrowed: the object that a value stands for. NULL, with no exception, if there is none. */
PyObject *scm_python_guest_object(Value value);

/* The collector's hook. It needs no GIL. */
void scm_python_update_guests(bool major);
/* For Python's collector. It needs only the GIL. */
int scm_python_visit_guests(visitproc visit, void *argument);
/* These run arbitrary Python code, so `busy` must be clear. */
void scm_python_release_dead_guests(void);
void scm_python_release_all_guests(void);

/* buffers.c */

/* Makes a numeric vector of what `exporter` exports, which stands for `owner`. It allocates.
 * False with no exception if that is not an array of numbers that Scheme has a vector for. */
bool scm_python_lend_buffer(PyObject *owner, PyObject *exporter, Value *vector);
/* A quicker way, for an object of exactly NumPy's ndarray. False, with no exception, if the array
 * is unusual in any way. */
bool scm_python_lend_ndarray(PyObject *array, Value *vector);
/* NULL for any value but a lent vector. */
ScmGuest *scm_python_lender(Value value);

/* reclaim.c */

/* At the end of a call of the procedure with this code: collects, if that may give back what Python
 * has lent. False, with no exception, if it finds the heap over its limit. */
bool scm_python_reclaim(size_t call, Value code);

#pragma GCC visibility pop

#endif
