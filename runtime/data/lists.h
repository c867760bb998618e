/* The list procedures that call no procedure. One that must reach the end of a list fails on a
 * circular list, rather than looping. */
#ifndef SCM_DATA_LISTS_H
#define SCM_DATA_LISTS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

bool scm_is_list(Value value);
bool scm_is_circular_list(Value value);
Value scm_list_length(Value list);

Value scm_make_list(Value count, Value fill);
Value scm_list_copy(Value value);
Value scm_append(Value list, Value tail);
Value scm_reverse(Value list);
Value scm_append_reverse(Value list, Value tail);

Value scm_list_tail(Value list, Value index);
Value scm_list_ref(Value list, Value index);
void scm_list_set(Value list, Value index, Value item);

Value scm_memq(Value key, Value list);
Value scm_memv(Value key, Value list);
Value scm_member(Value key, Value list);
Value scm_assq(Value key, Value list);
Value scm_assv(Value key, Value list);
Value scm_assoc(Value key, Value list);

/* A new list of item(source, i), for each i below `count`. Pairs are allocated many at a time, and
 * lie in the list's order. */
SCM_INLINE Value scm_tabulate(size_t count, Value (*item)(const void *, size_t), const void *source)
{
    enum { MOST_PAIRS = 512 };
    Value list = SCM_NULL, *end = &list;
    for (size_t i = 0; i < count;) {
        size_t stop = count - i < MOST_PAIRS ? count : i + MOST_PAIRS;
        Value *pair = scm_allocate(2 * (stop - i));
        *end = SCM_TAGGED(pair, SCM_TAG_PAIR);
        for (; i < stop; i++, pair += 2) {
            pair[0] = item(source, i);
            pair[1] = SCM_TAGGED(pair + 2, SCM_TAG_PAIR);
        }
        end = pair - 1;
        *end = SCM_NULL;
    }
    return list;
}

#pragma GCC visibility pop

#endif
