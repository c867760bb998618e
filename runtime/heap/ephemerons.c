/* An ephemeron is a raw object, so tracing passes it by, and they are all dealt with afterwards from
 * a list. It cannot be changed, so its key and value are no younger than it is: a minor collection
 * need look only at those that were made since the last one. */
#include "heap/ephemerons.h"

#include "heap/collection.h"

#include <stdlib.h>

enum { KEY, VALUE, IS_BROKEN, FIELDS };

typedef struct {
    Value ephemeron;
    bool is_kept; /* by the collection that is under way */
} Entry;

/* Those that are not broken. The first `settled` are old. */
static Entry *entries;
static size_t settled, count, capacity, broken_count;

/* Traces the value, if the ephemeron and its key are known to be alive. True if it has done so. */
static bool try_to_keep(Entry *entry, bool major)
{
    Value ephemeron = entry->is_kept ? SCM_FALSE : scm_survivor(entry->ephemeron, major);
    if (ephemeron == SCM_FALSE) return false;
    Value *fields = scm_fields(ephemeron);
    if (scm_is_pointer(fields[KEY])) {
        Value key = scm_survivor(fields[KEY], major);
        if (key == SCM_FALSE) return false;
        fields[KEY] = key;
    }
    *entry = (Entry){ephemeron, true};
    if (scm_is_pointer(fields[VALUE])) scm_trace_from(&fields[VALUE], major);
    return true;
}

/* One value may lead to another key, so this goes on until a pass keeps nothing. The passes take
 * turns in direction, so a chain that was made from either end needs only a few. */
static void keep_values(bool major)
{
    for (bool forwards = true, found = true; found; forwards = !forwards) {
        found = false;
        for (size_t i = settled; i < count; i++)
            found |= try_to_keep(&entries[forwards ? i : settled + count - 1 - i], major);
    }
}

static void update(bool major)
{
    if (major) settled = 0;
    keep_values(major);
    for (size_t i = settled; i < count; i++) {
        Value ephemeron = entries[i].ephemeron;
        if (entries[i].is_kept) {
            entries[settled++] = (Entry){ephemeron, false};
        } else if ((ephemeron = scm_survivor(ephemeron, major)) != SCM_FALSE) {
            scm_fields(ephemeron)[KEY] = scm_fields(ephemeron)[VALUE] = SCM_FALSE;
            scm_fields(ephemeron)[IS_BROKEN] = true;
            broken_count++;
        }
    }
    scm_policy.external_bytes -= (count - settled) * sizeof(Entry);
    count = settled;
}

static void scan_all(ScmScanner *scan)
{
    for (size_t i = 0; i < count; i++)
        scan(scm_fields(entries[i].ephemeron), scm_fields(entries[i].ephemeron) + IS_BROKEN);
}

static void release(void)
{
    free(entries);
    entries = NULL;
    settled = count = capacity = 0;
}

Value scm_make_ephemeron(Value key, Value value)
{
    if (count == capacity) {
        Entry *grown = realloc(entries, (2 * capacity + 16) * sizeof *entries);
        if (!grown) scm_fail_memory();
        entries = grown;
        capacity = 2 * capacity + 16;
        scm_weak_hooks[WEAK_EPHEMERONS] = (ScmWeakHooks){update, release, scan_all};
    }
    Value ephemeron = scm_make_raw(SCM_EPHEMERON, FIELDS * sizeof(Value));
    Value *fields = scm_fields(ephemeron);
    fields[KEY] = key, fields[VALUE] = value, fields[IS_BROKEN] = false;
    scm_policy.external_bytes += sizeof(Entry);
    entries[count++] = (Entry){ephemeron, false};
    return ephemeron;
}

Value scm_broken_ephemeron_count(void)
{
    return scm_fixnum(broken_count);
}
