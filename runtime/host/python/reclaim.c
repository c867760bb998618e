/* When to collect for Python's sake, so that it gets back what a call was lent.
 *
 * A minor collection after the call finds nearly all of it. A guest that survives that was either
 * stored or merely promoted during the call, and only a full collection can tell which:
 *
 * - If the guest pins a buffer, as in `with mmap(...) as data: m.f(data)`, the program depends on
 *   the answer, and gets it at once. The exception is a procedure that has stored its buffer many
 *   times in a row, since loading n buffers must not take n full collections.
 * - Otherwise only memory is at stake, and full collections get a small share of the time. That
 *   share also goes to finding out when Scheme drops a buffer that it did store.
 */
#include "host/python/guests.h"

enum { TIME_SHARE = 20, STORES_TO_BELIEVE = 8 };
/* The time that an idle module may save up. */
static const double MOST_CREDIT_SECONDS = 0.1;

/* Some guest has survived a minor collection since the last full one that was made here. */
static bool has_doubt;
/* The code of the latest procedure to store a buffer, and how many times in a row it has. */
static Value storer;
static size_t stores;

/* The first living guest of the call, from `guest` back to the call's beginning; or NULL. */
static ScmGuest *next_of_call(size_t call, ScmGuest *guest)
{
    for (; guest && guest->latest_call >= call; guest = guest->older)
        if (guest->call == call && guest->holder != SCM_FALSE) return guest;
    return NULL;
}

#define FOR_GUESTS_OF(call, guest) \
    for (ScmGuest *guest = next_of_call(call, scm_newest_guest); guest; \
         guest = next_of_call(call, guest->older))

static bool pins_buffer(const ScmGuest *guest)
{
    if (!scm_python_lender(guest->holder)) return false;
    PyObject *exception = scm_python_take_exception();
    PyObject *answer = scm_python_ask("pins_buffer", "(O)", guest->object);
    bool pins = answer != Py_False;
    Py_XDECREF(answer);
    /* A signal's handler may have raised in there, and that must not be lost. */
    scm_python_restore_exception(exception);
    return pins;
}

static bool call_pins_buffer(size_t call)
{
    FOR_GUESTS_OF(call, guest)
        if (guest->pins) return true;
    return false;
}

/* Collects both generations if that is urgent, or if the time for it has been earned. */
static bool collect_all_within_share(bool is_urgent)
{
    /* Each collection moves this on by TIME_SHARE times its length. */
    static double paid_until;
    double began = scm_python_now(), earliest = began - TIME_SHARE * MOST_CREDIT_SECONDS;
    if (began < paid_until && !is_urgent) return false;
    scm_python_collect(true);
    has_doubt = false;
    if (!is_urgent)
        paid_until = (paid_until > earliest ? paid_until : earliest) +
                     TIME_SHARE * (scm_python_now() - began);
    return true;
}

bool scm_python_reclaim(size_t call, Value code)
{
    /* Calls that fail before Scheme runs would otherwise never come to a poll. */
    bool is_due = next_of_call(call, scm_newest_guest) || scm.heap_pointer > scm.heap_limit;
    if (!is_due && !has_doubt && scm_pinning_guests == 0) return true;
    scm_free_dropped_slots();
    bool fits = !is_due || scm_python_collect(false);
    if (scm_python.breakage) return false;
    FOR_GUESTS_OF(call, guest) {
        has_doubt = true;
        guest->pins = pins_buffer(guest);
        scm_pinning_guests += guest->pins;
    }
    if (call_pins_buffer(call)) {
        if (code != storer) storer = code, stores = 0;
        if (collect_all_within_share(stores < STORES_TO_BELIEVE))
            stores = call_pins_buffer(call) ? stores + 1 : 0;
    } else if (has_doubt || scm_pinning_guests > 0) {
        collect_all_within_share(false);
    }
    return fits;
}
