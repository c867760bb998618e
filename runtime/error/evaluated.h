/* What evaluated code needs in order to fail as compiled code does: sites, and the names of
 * procedures and record types, all made at run time. These are the helpers of the rows in
 * schemeopt/primitives/evaluation.py.
 *
 * The evaluator holds a site as a *place*: a fixnum that is twice the site, plus one if the call
 * made there is not a tail call. Place 0 is in library code, and is never blamed.
 */
#ifndef SCM_ERROR_EVALUATED_H
#define SCM_ERROR_EVALUATED_H

#include "control/stack.h"
#include "data/vectors.h"
#include "error/error.h"

#pragma GCC visibility push(hidden)

#define scm_place_site(place) ((uint32_t)(scm_fixnum_value(place) >> 1))
#define scm_place_is_pending(place) ((place) & scm_fixnum(1))

/* The four texts are symbols. Equal arguments give the same place, so evaluating in a loop does not
 * grow the table. */
Value scm_make_place(Value operation, Value cause, Value procedure, Value file, Value line,
                     Value column);
/* (file line column) of the user's call that led here, or #f. */
Value scm_current_position(void);

/* A new type. `names` is a symbol that holds its name and then its fields', with a zero between. */
Value scm_add_record_type(Value names, Value count);
Value scm_record_type_name(Value type);
Value scm_list_to_record(Value type, Value fields);

/* A closure that was just made takes its name and arity from `place`. */
SCM_INLINE Value scm_name_procedure(Value procedure, Value place)
{
    Value *header = scm_untag(procedure, SCM_TAG_PROCEDURE);
    Value named = SCM_PROCEDURE_HEADER(scm_procedure_free_count(*header), scm_place_site(place));
    *header = SCM_WITH_RAW_FREE(named, scm_raw_free_count(*header));
    return procedure;
}

#define scm_fail_at_place(place, given) scm_fail_check(scm_place_site(place), given)

SCM_INLINE SCM_NORETURN void scm_fail_arity_of(Value procedure, Value given)
{
    scm_call = SCM_CALL(scm.library_call_site, 0);
    scm_fail_arity(procedure, scm_fixnum_value(given));
}

/* The operation that follows is blamed on `place`. */
SCM_INLINE void scm_enter_place(Value place)
{
    if (place != 0) scm.library_call_site = scm_place_site(place);
}

/* The evaluator makes every call by a tail call of its own. So if the evaluated call is not one,
 * the top frame is the one that waits for it, and gets its site for a backtrace to find. */
SCM_INLINE void scm_prepare_call(Value place, uint32_t count)
{
    scm_enter_place(place);
    scm_call = SCM_CALL(scm_place_site(place), count);
    if (!scm_place_is_pending(place)) return;
    Value *word = scm_sp;
    if (scm_unlikely(word == scm.stack_bottom)) {
        if (scm.older_frames == SCM_FALSE) return;
        word = &scm_fields(scm.older_frames)[SCM_FRAME_LAST_WORD];
    }
    *word = (uint32_t)*word | (Value)scm_place_site(place) << 32;
}

#define SCM_CALL_AT(count, place, procedure, ...) \
    (scm_prepare_call(place, count), scm_code(count, procedure)(procedure, __VA_ARGS__))
#define scm_call_0_at(place, procedure) \
    (scm_prepare_call(place, 0), scm_code(0, procedure)(procedure))
#define scm_call_1_at(...) SCM_CALL_AT(1, __VA_ARGS__)
#define scm_call_2_at(...) SCM_CALL_AT(2, __VA_ARGS__)
#define scm_call_3_at(...) SCM_CALL_AT(3, __VA_ARGS__)
#define scm_call_4_at(...) SCM_CALL_AT(4, __VA_ARGS__)
#define scm_apply_at(place, procedure, arguments) \
    (scm_prepare_call(place, 0), scm_apply(procedure, arguments))

/* The main procedure of the prebuilt part. Only a program that has the part defines it. */
extern const Value scm_part;
#define scm_part_main() scm_part
#define scm_run_part(main) scm_call_0_at(0, main)

/* Where the evaluator keeps a local variable. `node` is a fixnum: its index in its frame,
 * plus 1 << 24 for each frame that lies in between. A frame's first item is the next frame out. */
SCM_INLINE Value *scm_local_slot(Value frame, Value node)
{
    for (; node >= scm_fixnum(1 << 24); node -= scm_fixnum(1 << 24))
        frame = scm_vector_items(frame)[0];
    return scm_vector_slot(frame, node);
}

#define scm_local(frame, node) (*scm_local_slot(frame, node))
#define scm_set_local(frame, node, value) scm_store(scm_local_slot(frame, node), value)

#define scm_record_slot(record, index) (scm_fields(record)[scm_fixnum_value(index)])
#define scm_set_record_slot(record, index, value) scm_store(&scm_record_slot(record, index), value)

#pragma GCC visibility pop

#endif
