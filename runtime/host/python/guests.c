/* Python's objects in the Scheme heap: callables, exceptions and buffers.
 *
 * The collector finds them dead while the GIL is released, so they wait in a list until Python
 * may be called again. */
#include "host/python/embed.h"

#include "data/numeric_vectors.h"
#include "heap/fail.h"
#include "platform/clocks.h"

typedef struct Guest {
    PyObject *object;
    Py_buffer buffer; /* its `obj` is NULL unless this is a lent buffer */
    size_t call;      /* the outermost call during which it came */
    struct Guest *next_dead;
} Guest;

/* A numeric vector over a guest's buffer. */
typedef struct {
    ScmNumericVector fields;
    Guest *guest;
} LentVector;

/* What a guest is thought to weigh, so that a stream of them brings on collections. */
enum { GUEST_BYTES = 256 };
/* Full collections that look for dead buffers get one part in so many of the time, if they take
 * longer than QUICK_SECONDS or leave a buffer alive. */
enum { TIME_SHARE = 5 };
static const double QUICK_SECONDS = 0.01;

static Guest *dead;
static size_t current_call;
/* How many guests of the current call are not yet found dead, and how many of those are buffers. */
static size_t new_guests, new_buffers;

static void bury(void *resource)
{
    Guest *guest = resource;
    scm_note_external(-GUEST_BYTES);
    if (guest->call == current_call) {
        new_guests--;
        new_buffers -= guest->buffer.obj != NULL;
    }
    guest->next_dead = dead;
    dead = guest;
}

/* The guest lives as long as `holder` does. */
static Guest *admit(PyObject *object, Value holder)
{
    scm_note_external(GUEST_BYTES);
    Guest *guest = malloc(sizeof *guest);
    if (!guest) {
        scm_note_external(-GUEST_BYTES);
        scm_fail_memory();
    }
    *guest = (Guest){.object = Py_NewRef(object), .call = current_call};
    new_guests++;
    scm_on_death(holder, bury, guest);
    return guest;
}

Value scm_python_guest(PyObject *object)
{
    Value holder = scm_make_object(SCM_FOREIGN, 1);
    scm_fields(holder)[0] = SCM_FALSE;
    /* An aligned address looks like a fixnum. */
    scm_fields(holder)[0] = (Value)admit(object, holder);
    return holder;
}

PyObject *scm_python_guest_object(Value guest) { return ((Guest *)scm_fields(guest)[0])->object; }

static ScmElement element_of(const Py_buffer *buffer)
{
    char code = buffer->format[strlen(buffer->format) - 1];
    if (code == 'f' || code == 'd') return code == 'f' ? SCM_F32 : SCM_F64;
    bool is_signed = code >= 'a';
    return SCM_U8 + 2 * __builtin_ctz(buffer->itemsize) + is_signed;
}

/* Makes a numeric vector whose elements are the memory of the buffer, which stays exported until
 * the vector dies. */
bool scm_python_lend_buffer(PyObject *owner, PyObject *view, Value *vector)
{
    *vector = scm_make_raw(SCM_NUMERIC_VECTOR, sizeof(LentVector));
    LentVector *lent = (LentVector *)scm_numeric(*vector);
    *lent = (LentVector){0};
    Guest *guest = admit(owner, *vector);
    Py_buffer *buffer = &guest->buffer;
    if (PyObject_GetBuffer(view, buffer, PyBUF_RECORDS) < 0) return false;
    new_buffers++;
    size_t count = buffer->len / buffer->itemsize;
    if (count > 0 && (uintptr_t)buffer->buf % buffer->itemsize != 0) {
        PyErr_SetString(PyExc_TypeError, "a buffer that is passed to Scheme must be aligned");
        return false;
    }
    /* An empty buffer may have no address, and NULL would mean a vector of Scheme's own. */
    *lent = (LentVector){{element_of(buffer), false, count, count > 0 ? buffer->buf : guest}, guest};
    return true;
}

PyObject *scm_python_buffer_owner(Value value)
{
    if (!scm_is_numeric_vector(value) || !scm_numeric(value)->external) return NULL;
    return ((LentVector *)scm_numeric(value))->guest->object;
}

void scm_python_release_dead_guests(void)
{
    while (dead) {
        Guest *guest = dead;
        dead = guest->next_dead;
        PyBuffer_Release(&guest->buffer);
        Py_DECREF(guest->object);
        free(guest);
    }
}

static double now(void) { return scm_clock_seconds(SCM_STEADY_CLOCK); }

/* A buffer cannot be resized while it is lent, so finding it dead is worth a full collection. */
void scm_python_find_dead_guests(void)
{
    static double next_full_collection;
    if (new_guests > 0) scm_collect();
    if (new_buffers > 0 && now() >= next_full_collection) {
        double began = now();
        scm_collect_all();
        double seconds = now() - began;
        if (new_buffers > 0 || seconds > QUICK_SECONDS)
            next_full_collection = began + TIME_SHARE * seconds;
    }
    new_guests = new_buffers = 0;
    current_call++;
}
