/* Counts, and the optional `start` and `end` of a sequence. */
#ifndef SCM_DATA_RANGE_H
#define SCM_DATA_RANGE_H

#include "heap/heap.h"

#include "data/numeric_vectors.h"
#include "heap/fail.h"

#pragma GCC visibility push(hidden)

typedef struct {
    size_t start, count;
} ScmSpan;

SCM_NORETURN SCM_COLD void scm_fail_span(Value sequence, Value start, Value end);

/* The part of a sequence that `start` and `end` select. Each is a fixnum or absent; a negative one
 * is huge as a word, and so out of range. */
SCM_INLINE ScmSpan scm_span(Value sequence, size_t length, Value start, Value end)
{
    if (start == SCM_ABSENT) start = scm_fixnum(0);
    if (end == SCM_ABSENT) end = scm_fixnum(length);
    if (scm_unlikely(start > end || end > scm_fixnum(length))) scm_fail_span(sequence, start, end);
    return (ScmSpan){scm_fixnum_value(start), scm_fixnum_value(end - start)};
}

#define scm_string_span(string, start, end) scm_span(string, scm_string_size(string), start, end)
#define scm_bytes_span(bytevector, start, end) \
    scm_span(bytevector, scm_byte_count(bytevector), start, end)

SCM_INLINE size_t scm_count_argument(Value count)
{
    if (scm_unlikely(scm_fixnum_value(count) < 0)) scm_fail_type("a non-negative integer", count);
    return scm_fixnum_value(count);
}

#pragma GCC visibility pop

#endif
