/* Running out of memory, which must never end Python.
 *
 * The heap's limit usually comes first. But if the system refuses memory in the middle of a
 * collection, that collection can neither go on nor be undone. So all modules share a reserve of
 * untouched address space. Giving it up lets the collection finish, and the call then fails. Only
 * if even that is not enough is the module lost. */
#include "host/python/guests.h"

#include "heap/collection.h"

/* More than the largest nursery and the largest old space that is copied. */
#define MOST_RESERVE (96 * MIB)
#define LEAST_RESERVE (6 * MIB)
/* What calls may allocate between full collections, once the heap is twice its limit. */
enum { RATION_WORDS = 4096 };

static bool is_starved;

/* False if there was none before. A reserve's first word holds its size. */
static bool replace_reserve(size_t *pages)
{
    size_t *former = atomic_exchange(scm_python.reserve, pages);
    if (former) scm_unmap_pages(former, *former);
    return former != NULL;
}

/* It takes at most half of the address space that is left. */
void scm_python_renew_reserve(void)
{
    for (size_t bytes = MOST_RESERVE; !*scm_python.reserve && bytes >= LEAST_RESERVE; bytes /= 2) {
        size_t *pages = scm_reserve_pages(2 * bytes);
        if (!pages) continue;
        scm_unmap_pages((char *)pages + bytes, bytes);
        *pages = bytes;
        replace_reserve(pages);
    }
}

static bool spend_reserve(void)
{
    is_starved = true;
    scm.interrupted = 1;
    return replace_reserve(NULL);
}

bool scm_python_was_starved(void)
{
    bool was_starved = is_starved;
    is_starved = false;
    return was_starved;
}

static bool on_shortage(ScmShortage shortage)
{
    if (shortage == SCM_SYSTEM_FULL) return spend_reserve();
    if (shortage == SCM_HEAP_LOST)
        scm_python.breakage = "the system ran out of memory in the middle of a collection";
    /* No `guard` may defeat a limit that the caller has set. */
    if (shortage == SCM_HEAP_LOST || scm_python.heap_limit) scm_python_leave_exhausted();
    return false;
}

void scm_python_start_memory(void)
{
    scm.after_tracing = scm_python_update_guests;
    if (scm_python.heap_limit) {
        scm_policy.limit = scm_python.heap_limit;
        scm_policy.threshold = smaller(scm_policy.threshold, scm_policy.limit);
    }
    scm.on_shortage = on_shortage;
}

bool scm_python_allocating(void (*step)(void *), void *argument)
{
    /* Python's collector would only walk the growing copy again and again. */
    bool was_collecting = PyGC_Disable();
    if (!scm_with_registers(step, argument)) scm_python_raise_exhausted();
    if (was_collecting) PyGC_Enable();
    return !PyErr_Occurred();
}

static void collect(void *fits)
{
    *(bool *)fits = scm_collect();
    scm_hp = scm.heap_pointer;
}

/* As a step, so that a collector which cannot go on has somewhere to jump to. */
bool scm_python_collect(bool all)
{
    if (scm_python.breakage) return false;
    scm_policy.major_requested |= all;
    bool fits = false;
    scm_with_registers(collect, &fits);
    return !scm_python_was_starved() && fits;
}

/* A call that fails may leave what it made in a variable, and the collector then makes room for the
 * next call, which may be the one that frees it. Without this, a series of such calls would take
 * the heap to any size. */
void scm_python_curb_growth(void)
{
    if (!scm_python.heap_limit || scm_heap_bytes() <= 2 * scm_policy.limit) return;
    scm_policy.major_requested = true;
    Value *ration_end = scm.heap_pointer + RATION_WORDS;
    if (scm.heap_limit > ration_end) scm.heap_limit = ration_end;
}
