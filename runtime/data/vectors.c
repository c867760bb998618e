/* Making, copying and converting vectors. */
#include "data/vectors.h"

#include "data/copying.h"
#include "data/lists.h"

#include <string.h>

SCM_INLINE Value make_filled(size_t size, Value fill)
{
    Value vector = scm_make_object(SCM_VECTOR, size);
    scm_fill_words(scm_vector_items(vector), size, fill);
    return vector;
}

Value scm_make_vector(Value length, Value fill)
{
    return make_filled(scm_count_argument(length), fill == SCM_ABSENT ? scm_fixnum(0) : fill);
}

Value scm_make_results(Value length)
{
    return make_filled(scm_count_argument(length), SCM_ABSENT);
}

Value scm_fork_results(Value results, Value index)
{
    Value fork = scm_make_results(scm_vector_length(results));
    memcpy(scm_vector_items(fork), scm_vector_items(results),
           scm_fixnum_value(index) * sizeof(Value));
    return fork;
}

Value scm_list_to_vector(Value list)
{
    size_t size = scm_fixnum_value(scm_list_length(list));
    Value vector = scm_make_object(SCM_VECTOR, size);
    for (size_t i = 0; i < size; i++, list = scm_cdr(list))
        scm_vector_items(vector)[i] = scm_car(list);
    return vector;
}

static Value item_at(const void *items, size_t index) { return ((const Value *)items)[index]; }

Value scm_vector_to_list(Value vector, Value start, Value end)
{
    ScmSpan span = scm_vector_span(vector, start, end);
    return scm_tabulate(span.count, item_at, scm_vector_items(vector) + span.start);
}

Value scm_vector_copy(Value vector, Value start, Value end)
{
    ScmSpan span = scm_vector_span(vector, start, end);
    Value copy = scm_make_object(SCM_VECTOR, span.count);
    memcpy(scm_vector_items(copy), scm_vector_items(vector) + span.start,
           span.count * sizeof(Value));
    return copy;
}

/* A young target needs no barrier. Otherwise the direction of the loop allows for an overlap. */
void scm_vector_copy_into(Value target, Value at, Value source, Value start, Value end)
{
    ScmSpan span = scm_vector_span(source, start, end);
    size_t offset = scm_copy_offset(at, span.count, scm_vector_size(target));
    Value *to = scm_vector_items(target) + offset;
    const Value *from = scm_vector_items(source) + span.start;
    if (scm_in_nursery(target))
        memmove(to, from, span.count * sizeof(Value));
    else if (offset <= span.start)
        for (size_t i = 0; i < span.count; i++) scm_store(&to[i], from[i]);
    else
        for (size_t i = span.count; i > 0; i--) scm_store(&to[i - 1], from[i - 1]);
}

void scm_vector_fill(Value vector, Value fill, Value start, Value end)
{
    ScmSpan span = scm_vector_span(vector, start, end);
    Value *items = scm_vector_items(vector) + span.start;
    if (scm_is_young(fill) && !scm_in_nursery(vector))
        for (size_t i = 0; i < span.count; i++) scm_store(&items[i], fill);
    else
        scm_fill_words(items, span.count, fill);
}

/* Takes a proper list, whose items it checks and measures first, so that no failure leaves the new
 * vector unfilled. */
Value scm_concatenate_vectors(Value vectors)
{
    size_t size = 0;
    for (Value rest = vectors; rest != SCM_NULL; rest = scm_cdr(rest)) {
        if (!scm_is_vector(scm_car(rest))) scm_fail_type("a vector", scm_car(rest));
        size += scm_vector_size(scm_car(rest));
    }
    Value whole = scm_make_object(SCM_VECTOR, size);
    Value *next = scm_vector_items(whole);
    for (Value rest = vectors; rest != SCM_NULL; rest = scm_cdr(rest)) {
        Value part = scm_car(rest);
        memcpy(next, scm_vector_items(part), scm_vector_size(part) * sizeof(Value));
        next += scm_vector_size(part);
    }
    return whole;
}

Value scm_vector_append(size_t count, const Value *vectors)
{
    return scm_concatenate_vectors(scm_list_of(count, vectors));
}
