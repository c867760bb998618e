/* The calling convention, and the operations that generated C uses for calls, polls and allocation.
 *
 * Each Scheme function is a C function that returns a word. A tail call is a sibling call. Any
 * other call is a C call, but all that outlives it is in a frame on the Scheme stack, so the C
 * stack only caches return addresses and can be dropped at any time. A function whose C frame is
 * gone is entered again with scm.resume_point set. scm.c_stack_limit is then set too, so that the
 * function's usual test of the C stack fires, and only that slow path looks for a resume point.
 *
 * Between calls scm_sp points at the caller's frame, and a function's own slots are scm_sp[1...]. A
 * call through a closure passes the closure and five arguments as C arguments, argument i of any
 * others in scm.arguments[i], and their count in scm_call.
 */
#ifndef SCM_CONTROL_COMPILED_H
#define SCM_CONTROL_COMPILED_H

#include "heap/heap.h"

#include "control/arguments.h"
#include "heap/tables.h"
#include "platform/c_stack.h"

#pragma GCC visibility push(hidden)

/* Calls. */

typedef Value (*ScmCode0)(Value);
typedef Value (*ScmCode1)(Value, Value);
typedef Value (*ScmCode2)(Value, Value, Value);
typedef Value (*ScmCode3)(Value, Value, Value, Value);
typedef Value (*ScmCode4)(Value, Value, Value, Value, Value);
typedef Value (*ScmCode5)(Value, Value, Value, Value, Value, Value);
#define scm_code(registers, procedure) ((ScmCode##registers)scm_procedure_code(procedure))

#define scm_at(site) (scm_call = SCM_CALL(site, 0))

#define scm_push(size, return_point, live) \
    (scm_sp[size] = SCM_FRAME_WORD(size, return_point, live), scm_sp += (size))
#define scm_pop(size) (scm_sp -= (size))

/* For a function that calls itself by a jump. With no C frame to count the call, it must test the
 * Scheme stack itself. If that is full, the test of the C stack at its entry then fails. */
#define scm_test_scheme_stack() \
    (scm_unlikely(scm_sp > scm.stack_limit) ? (void)(scm.c_stack_limit = UINTPTR_MAX) : (void)0)
#define scm_is_top_frame(point) (scm_return_point(*scm_sp) == (point))

/* The list of the arguments from the one numbered `first`. */
Value scm_rest_arguments(size_t first, Value a0, Value a1, Value a2, Value a3, Value a4);

/* Polls. */

#define scm_heap_is_full() (scm_hp > scm.heap_limit)
#define scm_c_stack_is_full() (scm_c_stack_pointer < scm.c_stack_limit)

/* Where the function that was just entered should go on: 0 if it was called, and not resumed. */
SCM_INLINE uint32_t scm_take_resume_point(void)
{
    uint32_t point = scm.resume_point;
    scm.resume_point = 0;
    scm.c_stack_limit = scm.c_stack_floor;
    return point;
}

/* The slow path of a poll, once the slots of its frame are filled: collects, and takes any
 * interrupt. The frame is pushed out of line, since a program has very many polls. */
SCM_COLD void scm_poll_with(Value frame_word);
#define scm_poll(size, return_point, live) scm_poll_with(SCM_FRAME_WORD(size, return_point, live))
/* The same, but if the C stack is full it also drops that. So its return point must be one that can
 * be resumed. */
SCM_COLD void scm_poll_on_entry_with(Value frame_word);
#define scm_poll_on_entry(size, return_point, live) \
    scm_poll_on_entry_with(SCM_FRAME_WORD(size, return_point, live))
/* A poll on the way out of a function. Returns `result`, which may have moved. */
SCM_COLD Value scm_poll_result(Value result);
#define scm_polled(result) (scm_unlikely(scm_heap_is_full()) ? scm_poll_result(result) : (result))
/* Collects both generations. It is called like a compiled procedure. */
Value scm_collect_now(void);

/* Control. */

Value scm_apply(Value procedure, Value arguments);
/* Abandons the continuation, and makes scm_run return `result`. */
SCM_NORETURN void scm_leave(Value result);
#define scm_set_fault_handler(procedure) ((void)(scm.fault_handler = (procedure)))

/* Allocation with no test. The compiler places polls so that it stays within SCM_INLINE_RESERVE. */

SCM_INLINE Value scm_new(Value header, size_t words, int tag)
{
    Value *object = scm_hp;
    scm_hp = object + words;
    object[0] = header;
    return SCM_TAGGED(object, tag);
}

SCM_INLINE Value scm_cons(Value car, Value cdr)
{
    Value pair = scm_new(car, 2, SCM_TAG_PAIR);
    scm_cdr(pair) = cdr;
    return pair;
}

/* The same for an object too large for the inline reserve. */
SCM_INLINE Value scm_new_large(Value header, size_t words, int tag)
{
    Value *object = scm_allocate(words);
    object[0] = header;
    return SCM_TAGGED(object, tag);
}

/* Several values. */

#define scm_value_at(values, index) (scm_fields(values)[scm_fixnum_value(index)])

SCM_INLINE bool scm_has_values(Value results, Value count)
{
    if (count == scm_fixnum(1)) return !scm_is_kind(results, SCM_VALUES);
    return scm_is_object(results)
        && scm_header(results) == SCM_HEADER(SCM_VALUES, scm_fixnum_value(count));
}

Value scm_apply_many_values(Value procedure, Value results);

/* Calls `procedure` with the values that `results` stands for. */
SCM_INLINE Value scm_apply_values(Value procedure, Value results)
{
    if (!scm_is_kind(results, SCM_VALUES)) {
        scm_recount(1);
        return scm_code(1, procedure)(procedure, results);
    }
    size_t count = scm_length(results);
    if (scm_unlikely(count != 2 && count != 3)) return scm_apply_many_values(procedure, results);
    const Value *items = scm_fields(results);
    scm_recount(count);
    return scm_code(3, procedure)(procedure, items[0], items[1], items[count - 1]);
}

Value scm_values_to_list(Value results);
Value scm_list_to_values(Value list);

#pragma GCC visibility pop

#endif
