/* Capturing a continuation, throwing to one, and dropping the C stack.
 *
 * The usual cases are inline, since the C compiler then knows the frame that it moves.
 */
#ifndef SCM_CONTROL_CONTINUATIONS_H
#define SCM_CONTROL_CONTINUATIONS_H

#include "control/stack.h"

#pragma GCC visibility push(hidden)

enum {
    SCM_CONTINUATION_FRAMES,
    SCM_CONTINUATION_CALLEE_SAVES,
    SCM_CONTINUATION_FIELDS = SCM_CONTINUATION_CALLEE_SAVES + SCM_CALLEE_SAVES,
};
/* A throw may resume its frame on top of a C stack that is no deeper than this. */
enum { SCM_SHALLOW_BYTES = 2 << 10 };

/* Calls `procedure` with `value`, or if it is #f returns `value` to the top frame. Then keeps
 * returning to frames whose C frames are gone. */
SCM_NORETURN void scm_drive(Value procedure, Value value);

/* The same on an empty C stack. */
#if SCM_PINNED
SCM_INLINE SCM_NORETURN void scm_restart(Value procedure, Value value)
{
    scm_jump_on_c_stack(scm.driver_stack, scm_drive, procedure, value);
}
#else
SCM_NORETURN void scm_restart(Value procedure, Value value);
#endif

/* Returns `value` to a return point whose C frame is gone, by entering its function again. The
 * slots of its frame must be just above scm_sp. */
SCM_INLINE Value scm_resume(size_t point, Value value)
{
    scm.resume_point = (uint32_t)point;
    scm.c_stack_limit = UINTPTR_MAX;
    scm.result = value;
    return ((Value (*)(void))scm_frame_of(point)->code)();
}

/* The last step of call/cc, once the frames are in the heap: fills in `continuation` and passes it
 * to `receiver`. If any frame was moved, its C frame must be dropped, or it would be returned to
 * without its slots. */
SCM_INLINE Value scm_pass_continuation(Value receiver, Value continuation, bool drops_c_stack)
{
    Value *saves = scm_fields(continuation) + SCM_CONTINUATION_CALLEE_SAVES;
    scm_fields(continuation)[SCM_CONTINUATION_FRAMES] = scm.older_frames;
    saves[0] = scm_cs0, saves[1] = scm_cs1, saves[2] = scm_cs2;
    if (drops_c_stack) scm_restart(receiver, continuation);
    scm_recount(1);
    return scm_code(1, receiver)(receiver, continuation);
}

/* For a stack of several frames, or when a poll is due. */
Value scm_call_cc_slowly(Value receiver);

/* Captures the continuation by moving the stack to the heap. The stack is then empty, so a later
 * capture moves only the frames pushed or restored since. The inline case is an empty stack or one
 * small frame. */
SCM_INLINE Value scm_call_cc(Value receiver)
{
    Value *top = scm_sp;
    bool has_frames = top != scm.stack_bottom;
    if (scm_unlikely(scm_heap_is_full() || scm_c_stack_is_full()))
        return scm_call_cc_slowly(receiver);
    if (has_frames) {
        if (top - scm_small_frame_size(*top) != scm.stack_bottom)
            return scm_call_cc_slowly(receiver);
        scm.older_frames = scm_move_frame(&top);
        scm_sp = top;
    }
    Value header = SCM_HEADER(SCM_CONTINUATION, SCM_CONTINUATION_FIELDS);
    Value continuation = scm_new(header, 1 + SCM_CONTINUATION_FIELDS, SCM_TAG_OBJECT);
    return scm_pass_continuation(receiver, continuation, has_frames);
}

/* Makes `continuation` the current one, and returns `result` to it. */
SCM_INLINE SCM_NORETURN void scm_throw(Value continuation, Value result)
{
    const Value *saves = scm_fields(continuation) + SCM_CONTINUATION_CALLEE_SAVES;
    scm.older_frames = scm_fields(continuation)[SCM_CONTINUATION_FRAMES];
    scm_sp = scm.stack_bottom;
    scm_cs0 = saves[0], scm_cs1 = saves[1], scm_cs2 = saves[2];
    /* A loop made of throws may pass no other poll, yet must collect and take interrupts. */
    result = scm_polled(result);
    /* While the C stack is shallow, dropping it can wait until the frame has returned. */
    if (scm.older_frames != SCM_FALSE && scm.driver_stack - scm_c_stack_pointer < SCM_SHALLOW_BYTES)
        result = scm_resume(scm_restore_frame(), result);
    scm_restart(SCM_FALSE, result);
}

#pragma GCC visibility pop

#endif
