/* Arguments and results in numbers that are not known until run time. */
#include "control/compiled.h"

#include "control/arguments.h"
#include "heap/fail.h"

#include <stdlib.h>
#include <string.h>

static size_t capacity;

bool scm_reserve_arguments(size_t count)
{
    if (count <= capacity) return true;
    Value *larger = realloc(scm.arguments, 2 * count * sizeof(Value));
    if (larger == NULL) return false;
    scm.arguments = larger;
    capacity = 2 * count;
    return true;
}

void scm_release_arguments(void)
{
    free(scm.arguments);
    scm.arguments = NULL;
    capacity = 0;
}

/* Copies a list to the buffer, and returns its length. */
static inline size_t spread(Value list)
{
    size_t count = 0;
    Value rest = list, landmark = SCM_FALSE;
    for (; scm_is_pair(rest) && rest != landmark; rest = scm_cdr(rest)) {
        if (scm_unlikely(count == capacity)) {
            if (!scm_reserve_arguments(count + 1)) scm_fail_memory();
            /* The buffer doubles, so a cycle soon comes back to the pair where it last grew. */
            landmark = rest;
        }
        scm.arguments[count++] = scm_car(rest);
    }
    if (rest != SCM_NULL) scm_fail_type("a list", list);
    return count;
}

static inline Value gather(const Value *items, size_t first, size_t count)
{
    Value list = SCM_NULL;
    while (count > first) list = scm_make_pair(items[--count], list);
    return list;
}

SCM_INLINE Value call_with_buffer(Value procedure, size_t count)
{
    size_t count_byte = count < SCM_MANY_ARGUMENTS ? count : SCM_MANY_ARGUMENTS;
    scm.argument_count = count;
    scm_recount(count_byte);
    const Value *first = scm.arguments;
    return scm_code(5, procedure)(procedure, first[0], first[1], first[2], first[3], first[4]);
}

Value scm_apply(Value procedure, Value arguments)
{
    return call_with_buffer(procedure, spread(arguments));
}

Value scm_apply_many_values(Value procedure, Value results)
{
    if (!scm_reserve_arguments(scm_length(results))) scm_fail_memory();
    memcpy(scm.arguments, scm_fields(results), scm_length(results) * sizeof(Value));
    return call_with_buffer(procedure, scm_length(results));
}

Value scm_rest_arguments(size_t first, Value a0, Value a1, Value a2, Value a3, Value a4)
{
    Value *all = scm.arguments;
    all[0] = a0, all[1] = a1, all[2] = a2, all[3] = a3, all[4] = a4;
    return gather(all, first, scm_argument_count());
}

Value scm_values_to_list(Value results)
{
    if (!scm_is_kind(results, SCM_VALUES)) return scm_make_pair(results, SCM_NULL);
    return gather(scm_fields(results), 0, scm_length(results));
}

Value scm_list_to_values(Value list)
{
    size_t count = spread(list);
    if (count == 1) return scm_car(list);
    Value results = scm_make_object(SCM_VALUES, count);
    for (size_t i = 0; i < count; i++) scm_fields(results)[i] = scm.arguments[i];
    return results;
}
