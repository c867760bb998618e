/* Making, copying and converting vectors of raw doubles. No helper collects, so a new one may start
 * as a plain vector and be given its own header afterwards. */
#include "data/flonum_vectors.h"

#include "data/copying.h"

#include <string.h>

static Value as_raw(Value vector)
{
    scm_untag(vector, SCM_TAG_VECTOR)[0] = SCM_HEADER(SCM_FLONUM_VECTOR, scm_vector_size(vector));
    return vector;
}

static Value fill_with(Value vector, ScmSpan span, Value bits)
{
    scm_fill_words(scm_vector_items(vector) + span.start, span.count, bits);
    return vector;
}

static Value make_filled(Value length, Value bits)
{
    ScmSpan whole = {0, scm_count_argument(length)};
    return fill_with(as_raw(scm_make_object(SCM_VECTOR, whole.count)), whole, bits);
}

Value scm_make_vector_raw(Value length, Value fill)
{
    return make_filled(length, fill == SCM_ABSENT ? 0 : scm_flonum_bits(fill));
}

Value scm_list_to_vector_raw(Value list)
{
    Value vector = as_raw(scm_list_to_vector(list)), *items = scm_vector_items(vector);
    for (size_t i = 0; i < scm_vector_size(vector); i++) items[i] = scm_flonum_bits(items[i]);
    return vector;
}

Value scm_vector_to_list_raw(Value vector, Value start, Value end)
{
    ScmSpan span = scm_vector_span(vector, start, end);
    Value list = SCM_NULL;
    for (size_t i = span.start + span.count; i > span.start; i--)
        list = scm_make_pair(scm_vector_ref_raw(vector, scm_fixnum(i - 1)), list);
    return list;
}

Value scm_vector_copy_raw(Value vector, Value start, Value end)
{
    return as_raw(scm_vector_copy(vector, start, end));
}

void scm_vector_copy_into_raw(Value target, Value at, Value source, Value start, Value end)
{
    ScmSpan span = scm_vector_span(source, start, end);
    size_t offset = scm_copy_offset(at, span.count, scm_vector_size(target));
    memmove(scm_vector_items(target) + offset, scm_vector_items(source) + span.start,
            span.count * sizeof(double));
}

void scm_vector_fill_raw(Value vector, Value fill, Value start, Value end)
{
    fill_with(vector, scm_vector_span(vector, start, end), scm_flonum_bits(fill));
}

Value scm_make_results_raw(Value length) { return make_filled(length, SCM_UNFILLED); }

Value scm_fork_results_raw(Value results, Value index)
{
    Value fork = scm_make_results_raw(scm_vector_length(results));
    scm_vector_copy_into_raw(fork, scm_fixnum(0), results, scm_fixnum(0), index);
    return fork;
}
