/* Finding the objects that need datum labels. */
#include "io/printer/parts.h"

#include "heap/tables.h"

typedef struct {
    ScmParts rest;
    Value object;
    size_t depth;
} Visit;

static ScmStack visits;

ScmParts scm_object_parts(Value object)
{
    static const Value stand_in = SCM_FALSE;
    const Value *words = scm_words(object), header = words[0];
    switch (scm_header_kind(header)) {
    case SCM_RECORD: {
        size_t shown = scm_shown_field_count(header), tagged = 0;
        for (size_t index = 0; index < shown; index++) tagged += !scm_is_raw_field(header, index);
        if (tagged == 0) return (ScmParts){&stand_in, shown > 0};
        return (ScmParts){words + 1 + scm_raw_field_count(header), tagged};
    }
    case SCM_FLONUM_VECTOR:
        return (ScmParts){&stand_in, scm_header_length(header) > 0};
    case SCM_VECTOR:
    case SCM_VALUES:
        return (ScmParts){words + 1, scm_header_length(header)};
    case SCM_ERROR:
        return (ScmParts){&scm_error_message(object), 2};
    default:
        return (ScmParts){NULL, 0};
    }
}

static bool enter(Value object, ScmParts parts, size_t depth)
{
    Visit *visit = scm_stack_push(&visits, Visit);
    if (visit) *visit = (Visit){parts, object, depth};
    return visit;
}

/* False only if `value` has no cycle. Most data has none, and this shows that without a table. A
 * depth-first walk that does not end goes round one cycle for ever, so Brent's test finds it:
 * compare each object with its ancestor at the latest depth that is a power of two. The answer is
 * also true after `limit` values, or if memory runs out. */
static bool may_have_cycle(Value value, size_t limit)
{
    Value ancestors[64];
    scm_stack_reset(&visits);
    for (size_t depth = 1; limit > 0; limit--) {
        ScmParts parts = scm_parts(value);
        if (parts.count > 0) {
            Value *ancestor = &ancestors[63 - __builtin_clzl(depth)];
            if ((depth & (depth - 1)) == 0)
                *ancestor = value;
            else if (*ancestor == value)
                return true;
            if (!enter(value, parts, depth)) return true;
        }
        if (visits.size == 0) return false;
        Visit *visit = scm_stack_top(&visits, Visit);
        value = *visit->rest.first++;
        depth = visit->depth + 1;
        /* Leaving before the last part keeps the stack short on a long list. */
        if (--visit->rest.count == 0) scm_stack_pop(&visits, Visit);
    }
    return true;
}

/* Walks depth first, and gives each object with parts a mark. An object that is met again while its
 * own parts are being searched is on a cycle, and needs a label; under SCM_LABEL_SHARED, so does
 * any that is met again. False if memory runs out. */
static bool mark_all(Value value, ScmLabelling labelling, size_t limit, ScmTable *marks)
{
    scm_stack_reset(&visits);
    for (; limit > 0; limit--) {
        ScmParts parts = scm_parts(value);
        if (parts.count > 0) {
            Value *mark = scm_table_find(marks, value);
            if (!mark) {
                if (!scm_table_add(marks, value, SCM_BEING_SEARCHED)) return false;
                if (!enter(value, parts, 0)) return false;
            } else if (*mark == SCM_BEING_SEARCHED || labelling == SCM_LABEL_SHARED) {
                *mark = SCM_NEEDS_LABEL;
            }
        }
        while (visits.size > 0 && scm_stack_top(&visits, Visit)->rest.count == 0) {
            Value *mark = scm_table_find(marks, scm_stack_top(&visits, Visit)->object);
            if (*mark == SCM_BEING_SEARCHED) *mark = SCM_NEEDS_NO_LABEL;
            scm_stack_pop(&visits, Visit);
        }
        if (visits.size == 0) break;
        ScmParts *rest = &scm_stack_top(&visits, Visit)->rest;
        value = *rest->first++;
        rest->count--;
    }
    return true;
}

bool scm_find_labels(Value value, ScmLabelling labelling, size_t limit, ScmTable *marks)
{
    if (labelling == SCM_LABEL_NOTHING) return true;
    bool is_plain = labelling == SCM_LABEL_CYCLES && !may_have_cycle(value, limit);
    bool is_done = is_plain || mark_all(value, labelling, limit, marks);
    scm_stack_reset(&visits);
    return is_done;
}
