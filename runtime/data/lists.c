/* The list procedures that are written in C. */
#include "data/lists.h"

#include "data/equivalence.h"
#include "heap/fail.h"
#include "numbers/numbers.h"

/* Brent's cycle test: a walk marks the pair that it is at after 256 steps, then 512 and so on, and
 * has looped if it meets the mark again. It adds no load, so it hides behind the wait for
 * each cdr. */
typedef struct {
    Value mark;
    size_t steps, next_mark;
} Walk;

#define NEW_WALK ((Walk){SCM_FALSE, 0, 256})

SCM_INLINE bool has_looped(Walk *walk, Value pair)
{
    if (scm_unlikely(pair == walk->mark)) return true;
    if (scm_unlikely(++walk->steps == walk->next_mark)) {
        walk->mark = pair;
        walk->next_mark *= 2;
    }
    return false;
}

/* Leaves `rest` at the list's last cdr, or at a pair if the list is circular. */
#define FOR_EACH_PAIR(rest, walk) \
    for (; scm_is_pair(rest) && !has_looped(&(walk), rest); rest = scm_cdr(rest))

static SCM_NORETURN SCM_COLD void fail_list(Value list)
{
    if (scm_is_circular_list(list)) scm_fail_on("the list is circular", list);
    scm_fail_type("a list", list);
}

SCM_INLINE Value end_of(Value rest)
{
    Walk walk = NEW_WALK;
    FOR_EACH_PAIR(rest, walk) {}
    return rest;
}

bool scm_is_list(Value value)
{
    return scm_is_null(end_of(value));
}

bool scm_is_circular_list(Value value)
{
    return scm_is_pair(end_of(value));
}

Value scm_list_length(Value list)
{
    Walk walk = NEW_WALK;
    Value rest = list;
    FOR_EACH_PAIR(rest, walk) {}
    if (!scm_is_null(rest)) fail_list(list);
    return scm_fixnum(walk.steps);
}

/* Fails at once, rather than after filling the heap, if so many pairs can never fit. */
static void check_room(intptr_t pairs)
{
    enum { PAIR_BYTES = 2 * sizeof(Value) };
    if (pairs > PTRDIFF_MAX / PAIR_BYTES) scm_fail_memory();
    scm_note_external(pairs * PAIR_BYTES);
    scm_note_external(-pairs * PAIR_BYTES);
}

static Value same_item(const void *item, SCM_UNUSED size_t index) { return (Value)item; }

Value scm_make_list(Value count, Value fill)
{
    if (scm_fixnum_value(count) < 0) scm_fail_on("the length is negative", count);
    if (scm_fixnum_value(count) > SCM_INLINE_RESERVE) check_room(scm_fixnum_value(count));
    if (fill == SCM_ABSENT) fill = SCM_UNSPECIFIED;
    return scm_tabulate(scm_fixnum_value(count), same_item, (const void *)fill);
}

/* Copies the pairs of `list` onto `tail`; a `tail` of SCM_ABSENT keeps the list's own end. */
SCM_INLINE Value copy_onto(Value list, Value tail)
{
    Walk walk = NEW_WALK;
    Value rest = list, copy, *end = &copy;
    FOR_EACH_PAIR(rest, walk) {
        *end = scm_make_pair(scm_car(rest), SCM_NULL);
        end = &scm_cdr(*end);
    }
    if (tail == SCM_ABSENT ? scm_is_pair(rest) : !scm_is_null(rest)) fail_list(list);
    *end = tail == SCM_ABSENT ? rest : tail;
    return copy;
}

Value scm_list_copy(Value value)
{
    return copy_onto(value, SCM_ABSENT);
}

Value scm_append(Value list, Value tail)
{
    return copy_onto(list, tail);
}

Value scm_append_reverse(Value list, Value tail)
{
    Walk walk = NEW_WALK;
    Value rest = list;
    FOR_EACH_PAIR(rest, walk) tail = scm_make_pair(scm_car(rest), tail);
    if (!scm_is_null(rest)) fail_list(list);
    return tail;
}

Value scm_reverse(Value list)
{
    return scm_append_reverse(list, SCM_NULL);
}

static SCM_NORETURN SCM_COLD void fail_index(Value list, Value index)
{
    Value irritants = scm_make_pair(list, scm_make_pair(index, SCM_NULL));
    scm_fail_as(SCM_PLAIN_ERROR, "index out of range", irritants);
}

Value scm_list_tail(Value list, Value index)
{
    Value rest = list;
    intptr_t left = scm_fixnum_value(index);
    for (; left > 0 && scm_is_pair(rest); left--) rest = scm_cdr(rest);
    if (left != 0) fail_index(list, index);
    return rest;
}

SCM_INLINE Value pair_at(Value list, Value index)
{
    Value pair = scm_list_tail(list, index);
    if (!scm_is_pair(pair)) fail_index(list, index);
    return pair;
}

Value scm_list_ref(Value list, Value index)
{
    return scm_car(pair_at(list, index));
}

void scm_list_set(Value list, Value index, Value item)
{
    scm_store(&scm_car(pair_at(list, index)), item);
}

typedef enum { EQ, EQV, EQUAL } Equivalence;

SCM_INLINE bool is_same(Equivalence equivalence, Value key, Value item)
{
    if (key == item) return true;
    if (equivalence == EQ || !scm_may_have_equal_twin(key & item)) return false;
    return equivalence == EQV ? scm_numbers_eqv(key, item) : scm_is_equal(key, item);
}

SCM_INLINE Value find_member(Equivalence equivalence, Value key, Value list)
{
    Walk walk = NEW_WALK;
    Value rest = list;
    FOR_EACH_PAIR(rest, walk) {
        if (is_same(equivalence, key, scm_car(rest))) return rest;
    }
    if (!scm_is_null(rest)) fail_list(list);
    return SCM_FALSE;
}

SCM_INLINE Value find_entry(Equivalence equivalence, Value key, Value list)
{
    Walk walk = NEW_WALK;
    Value rest = list;
    FOR_EACH_PAIR(rest, walk) {
        Value entry = scm_car(rest);
        if (!scm_is_pair(entry)) scm_fail_on("an entry is not a pair", entry);
        if (is_same(equivalence, key, scm_car(entry))) return entry;
    }
    if (!scm_is_null(rest)) fail_list(list);
    return SCM_FALSE;
}

/* Most keys are the same only as themselves, and then the search is the one by eq?. */

Value scm_memq(Value key, Value list)
{
    return find_member(EQ, key, list);
}

Value scm_memv(Value key, Value list)
{
    return scm_may_have_eqv_twin(key) ? find_member(EQV, key, list) : scm_memq(key, list);
}

Value scm_member(Value key, Value list)
{
    return scm_may_have_equal_twin(key) ? find_member(EQUAL, key, list) : scm_memq(key, list);
}

Value scm_assq(Value key, Value list)
{
    return find_entry(EQ, key, list);
}

Value scm_assv(Value key, Value list)
{
    return scm_may_have_eqv_twin(key) ? find_entry(EQV, key, list) : scm_assq(key, list);
}

Value scm_assoc(Value key, Value list)
{
    return scm_may_have_equal_twin(key) ? find_entry(EQUAL, key, list) : scm_assq(key, list);
}
