/* Python's objects in the Scheme heap: callables, opaque objects and buffers.
 *
 * The collector finds them dead while the GIL is released, so they wait in a list until Python may
 * be called again. It changes nothing that Python's collector reads meanwhile. */
#include "host/python/guests.h"

#include "heap/collection.h"
#include "host/python/callable.h"

/* What a guest is thought to weigh, so that a stream of them brings on collections. */
enum { GUEST_BYTES = 256 };
enum { FIRST_BUCKETS = 64, MOST_SPARES = 8 };

ScmGuest *scm_newest_guest;
size_t scm_pinning_guests;

static ScmGuest *dead;
/* Released, and kept to save the next call a malloc. */
static ScmGuest *spares[MOST_SPARES];
static size_t spare_count;
/* The indexed guests, chained by the addresses of their objects. */
static ScmGuest **buckets;
static size_t bucket_count, indexed_count;

ScmGuest *scm_python_admit(PyObject *object, Value holder)
{
    scm_note_external(GUEST_BYTES);
    ScmGuest *guest = spare_count > 0 ? spares[--spare_count] : malloc(sizeof *guest);
    if (!guest) {
        scm_note_external(-GUEST_BYTES);
        scm_fail_memory();
    }
    guest->object = Py_NewRef(object);
    guest->holder = holder;
    guest->call = scm_python.current_call;
    guest->latest_call = scm_python.latest_call;
    guest->is_old = guest->is_indexed = guest->pins = false;
    guest->buffer.obj = guest->copy = guest->newer = NULL;
    guest->older = scm_newest_guest;
    if (guest->older) guest->older->newer = guest;
    return scm_newest_guest = guest;
}

/* The index. */

static ScmGuest **bucket_of(PyObject *object)
{
    return &buckets[((uintptr_t)object * 0x9e3779b97f4a7c15u >> 32) & (bucket_count - 1)];
}

static void chain(ScmGuest *guest)
{
    guest->next_in_bucket = *bucket_of(guest->object);
    *bucket_of(guest->object) = guest;
}

static void grow_index(void)
{
    size_t count = larger(2 * bucket_count, FIRST_BUCKETS);
    ScmGuest **empty = calloc(count, sizeof *empty);
    if (!empty) scm_fail_memory();
    free(buckets);
    buckets = empty, bucket_count = count;
    for (ScmGuest *guest = scm_newest_guest; guest; guest = guest->older)
        if (guest->is_indexed) chain(guest);
}

static void unchain(ScmGuest *guest)
{
    ScmGuest **link = bucket_of(guest->object);
    while (*link != guest) link = &(*link)->next_in_bucket;
    *link = guest->next_in_bucket;
    indexed_count--;
}

/* A holder names its guest by its address, which looks like a fixnum. */
static Value *guest_field(Value holder)
{
    return scm_is_procedure(holder) ? scm_free_variables(holder) : scm_fields(holder);
}

static Value find_or_admit(PyObject *object, Value (*make_holder)(void))
{
    if (indexed_count == bucket_count) grow_index();
    for (ScmGuest *guest = *bucket_of(object); guest; guest = guest->next_in_bucket)
        if (guest->object == object && guest->holder != SCM_FALSE) return guest->holder;
    Value holder = make_holder();
    *guest_field(holder) = SCM_FALSE;
    ScmGuest *guest = scm_python_admit(object, holder);
    *guest_field(holder) = (Value)guest;
    guest->is_indexed = true;
    indexed_count++;
    chain(guest);
    return holder;
}

static Value make_opaque(void) { return scm_make_object(SCM_FOREIGN, 1); }

Value scm_python_callable(PyObject *object) { return find_or_admit(object, scm_make_callable); }
Value scm_python_opaque(PyObject *object) { return find_or_admit(object, make_opaque); }

PyObject *scm_python_guest_object(Value value)
{
    bool has_field = scm_is_callable(value) || scm_is_kind(value, SCM_FOREIGN);
    ScmGuest *guest = has_field ? (ScmGuest *)*guest_field(value) : scm_python_lender(value);
    return guest ? guest->object : NULL;
}

/* The two collectors. */

static void bury(ScmGuest *guest)
{
    guest->holder = SCM_FALSE;
    scm_pinning_guests -= guest->pins;
    scm_policy.external_bytes -= GUEST_BYTES;
    guest->next_dead = dead;
    dead = guest;
}

void scm_python_update_guests(bool major)
{
    ScmGuest *guest = scm_newest_guest;
    for (; guest && (major || !guest->is_old); guest = guest->older) {
        guest->is_old = true;
        if (guest->holder == SCM_FALSE) continue;
        guest->holder = scm_survivor(guest->holder, major);
        if (guest->holder == SCM_FALSE) bury(guest);
    }
}

int scm_python_visit_guests(visitproc visit, void *arg)
{
    for (ScmGuest *guest = scm_newest_guest; guest; guest = guest->older) {
        /* Python's collector cannot clear a memoryview that is exported, so it must seem alive. */
        PyObject *exporter = guest->buffer.obj;
        if (exporter && !PyMemoryView_Check(exporter)) Py_VISIT(exporter);
        Py_VISIT(guest->object);
    }
    return 0;
}

void scm_python_release_dead_guests(void)
{
    while (dead) {
        ScmGuest *guest = dead;
        dead = guest->next_dead;
        if (guest->is_indexed) unchain(guest);
        if (guest->older) guest->older->newer = guest->newer;
        *(guest->newer ? &guest->newer->older : &scm_newest_guest) = guest->older;
        if (guest->buffer.obj) PyBuffer_Release(&guest->buffer);
        Py_DECREF(guest->object);
        if (guest->copy) free(guest->copy);
        if (spare_count < MOST_SPARES)
            spares[spare_count++] = guest;
        else
            free(guest);
    }
}

void scm_python_release_all_guests(void)
{
    for (ScmGuest *guest = scm_newest_guest; guest; guest = guest->older)
        if (guest->holder != SCM_FALSE) bury(guest);
    scm_python_release_dead_guests();
    while (spare_count > 0) free(spares[--spare_count]);
    free(buckets);
    buckets = NULL;
}
