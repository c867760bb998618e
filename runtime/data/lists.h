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

#pragma GCC visibility pop

#endif
