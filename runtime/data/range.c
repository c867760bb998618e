#include "data/range.h"

void scm_fail_span(Value sequence, Value start, Value end)
{
    Value bounds = scm_make_pair(start, scm_make_pair(end, SCM_NULL));
    scm_fail_as(SCM_PLAIN_ERROR, "start and end out of range", scm_make_pair(sequence, bounds));
}
