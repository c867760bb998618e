/* Ephemerons (Barry Hayes, 1997): a key that is held weakly, and a value that is held only for as
 * long as the key is alive for some other reason. Once the key has died, the ephemeron is broken,
 * and both read as #f. A key that is not a pointer never dies. */
#ifndef SCM_HEAP_EPHEMERONS_H
#define SCM_HEAP_EPHEMERONS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

Value scm_make_ephemeron(Value key, Value value);
#define scm_is_ephemeron(value) scm_is_kind(value, SCM_EPHEMERON)

#define scm_ephemeron_key(ephemeron) (scm_fields(ephemeron)[0])
#define scm_ephemeron_value(ephemeron) (scm_fields(ephemeron)[1])
#define scm_ephemeron_is_broken(ephemeron) (scm_fields(ephemeron)[2] != 0)

/* How many ephemerons have been broken so far, as a fixnum. */
Value scm_broken_ephemeron_count(void);

/* Does nothing, but its argument is live until it is reached. */
#define scm_keep_alive(value) ((void)(value))

#pragma GCC visibility pop

#endif
