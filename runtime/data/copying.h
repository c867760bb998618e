/* What the procedures that copy vectors and bytevectors share. */
#ifndef SCM_DATA_COPYING_H
#define SCM_DATA_COPYING_H

#include "data/range.h"

/* `at`, if `count` items fit there in a target of `size`. */
SCM_INLINE size_t scm_copy_offset(Value at, size_t count, size_t size)
{
    size_t offset = scm_fixnum_value(at);
    if (scm_unlikely(offset > size)) scm_fail_on("index out of range", at);
    if (scm_unlikely(count > size - offset)) scm_fail_on("no room in the target at index", at);
    return offset;
}

#define scm_vector_span(vector, start, end) scm_span(vector, scm_vector_size(vector), start, end)

static inline void scm_fill_words(Value *words, size_t count, Value fill)
{
    /* Two at a time, which the C compiler makes one store. */
    for (size_t i = 1; i < count; i += 2) words[i - 1] = words[i] = fill;
    if (count % 2) words[count - 1] = fill;
}

SCM_INLINE Value scm_list_of(size_t count, const Value *items)
{
    Value list = SCM_NULL;
    while (count > 0) list = scm_make_pair(items[--count], list);
    return list;
}

#endif
