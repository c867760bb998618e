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

/* Keeps returning to frames whose C frames are gone, starting with `value`. */
SCM_NORETURN void scm_drive(Value value);

typedef void (*ScmAnyCode)(void);

/* Drops the C stack, calls `entry` with two words, and drives on with its result. */
#if SCM_PINNED
SCM_INLINE SCM_NORETURN void scm_restart(ScmCode1 entry, Value first, Value second)
{
    scm_call_on_c_stack(scm.driver_stack, entry, first, second, scm_drive);
}
#else
SCM_NORETURN void scm_restart(ScmCode1 entry, Value first, Value second);
#endif

/* The same for a procedure and its argument. */
SCM_INLINE SCM_NORETURN void scm_restart_with(Value procedure, Value argument)
{
    scm_recount(1);
    scm_restart(scm_code(1, procedure), procedure, argument);
}

/* Prepares to return `value` to a return point whose C frame is gone, and gives the function to
 * enter again. The slots of its frame must be just above scm_sp. */
SCM_INLINE ScmAnyCode scm_resumption(size_t point, Value value)
{
    scm.resume_point = (uint32_t)point;
    scm.c_stack_limit = UINTPTR_MAX;
    scm.result = value;
    return scm_frame_of(point)->code;
}

/* The last step of call/cc, once the frames are in the heap: fills in `continuation` and passes it
 * to `receiver`. If any frame was moved, its C frame must be dropped, or it would be returned to
 * without its slots. */
SCM_INLINE Value scm_pass_continuation(Value receiver, Value continuation, Value frames,
                                       bool drops_c_stack)
{
    Value *saves = scm_fields(continuation) + SCM_CONTINUATION_CALLEE_SAVES;
    scm_fields(continuation)[SCM_CONTINUATION_FRAMES] = frames;
    saves[0] = scm_cs0, saves[1] = scm_cs1, saves[2] = scm_cs2;
    if (drops_c_stack) scm_restart_with(receiver, continuation);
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
    Value *top = scm_sp, frames = scm.older_frames;
    bool has_frames = top != scm.stack_bottom;
    if (scm_unlikely(scm_heap_is_full())) return scm_call_cc_slowly(receiver);
    if (has_frames) {
        Value *below = top - scm_small_frame_size(*top);
        if (below != scm.stack_bottom) return scm_call_cc_slowly(receiver);
        scm.older_frames = frames = scm_move_small_frame(top, frames);
        scm_sp = below;
    }
    Value header = SCM_HEADER(SCM_CONTINUATION, SCM_CONTINUATION_FIELDS);
    Value continuation = scm_new(header, 1 + SCM_CONTINUATION_FIELDS, SCM_TAG_OBJECT);
    return scm_pass_continuation(receiver, continuation, frames, has_frames);
}

SCM_NORETURN SCM_COLD void scm_throw_slowly(Value frames, Value result);

/* Makes `continuation` the current one, and returns `result` to it. */
SCM_INLINE SCM_NORETURN void scm_throw(Value continuation, Value result)
{
    const Value *saves = scm_fields(continuation) + SCM_CONTINUATION_CALLEE_SAVES;
    Value frames = scm_fields(continuation)[SCM_CONTINUATION_FRAMES];
    scm_sp = scm.stack_bottom;
    scm_cs0 = saves[0], scm_cs1 = saves[1], scm_cs2 = saves[2];
    /* A loop made of throws may pass no other poll, yet must collect and take interrupts. */
    if (scm_unlikely(scm_heap_is_full() || frames == SCM_FALSE)) scm_throw_slowly(frames, result);
    scm_restart((ScmCode1)scm_resumption(scm_restore_frame(frames), result), 0, 0);
}

#pragma GCC visibility pop

#endif
