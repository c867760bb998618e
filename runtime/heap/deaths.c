/* Resources that are released when their object dies. */
#include "heap/collection.h"

#include <stdlib.h>

typedef struct {
    Value object;
    void (*release)(void *);
    void *resource;
    void *(*follow)(Value);
} Watch;

/* The first `settled` have survived a collection, so a minor one passes over them. */
static Watch *watches;
static size_t settled, count, capacity;

static void notice_deaths(bool major)
{
    if (major) settled = 0;
    for (size_t i = settled; i < count; i++) {
        Watch watch = watches[i];
        /* Most die young, and ports do so by the million. */
        bool has_died = scm_in_nursery(watch.object) && !is_forwarding(*address_of(watch.object));
        watch.object = has_died ? SCM_FALSE : scm_survivor(watch.object, major);
        if (watch.object == SCM_FALSE) {
            watch.release(watch.resource);
        } else {
            if (watch.follow) watch.resource = watch.follow(watch.object);
            watches[settled++] = watch;
        }
    }
    count = settled;
}

static void release_everything(void)
{
    for (size_t i = 0; i < count; i++) watches[i].release(watches[i].resource);
    free(watches);
    watches = NULL;
    settled = count = capacity = 0;
}

void scm_watch(Value object, void (*release)(void *), void *resource, void *(*follow)(Value))
{
    if (count == capacity) {
        scm_weak_hooks[WEAK_WATCHES] = (ScmWeakHooks){notice_deaths, release_everything, NULL};
        capacity = 2 * capacity + 16;
        watches = realloc(watches, capacity * sizeof *watches);
        if (!watches) scm_die_of_memory();
    }
    watches[count++] = (Watch){object, release, resource, follow};
}
