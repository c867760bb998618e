/* The Scheme stack, and the frames that have been moved from it to the heap.
 *
 * The current continuation is the callee-save registers, the frames on the stack, and then the
 * chain scm.older_frames. A frame in the heap is an immutable object that holds only its live
 * slots, so continuations share frames and keep nothing dead alive.
 */
#ifndef SCM_CONTROL_STACK_H
#define SCM_CONTROL_STACK_H

#include "heap.h"

#include "program.h"

#pragma GCC visibility push(hidden)

/* Returns how many bytes of C stack compiled code may use before the Scheme stack could fill. */
size_t scm_stack_start(void);
void scm_stack_stop(void);

/* Is there still room for all that a fresh C stack can push? */
bool scm_stack_has_room(void);

enum { SCM_FRAME_NEXT, SCM_FRAME_RETURN_POINT, SCM_FRAME_SLOTS };

Value scm_move_any_frame(const Value *top);
void scm_restore_any_slots(const ScmFrame *frame, const Value *slot, Value *top);

/* Most frames are small. Moving one copies a fixed number of words, as a loop whose length
 * changes from frame to frame would be mispredicted. */
#define scm_is_small_frame(frame) ((frame)->values <= SCM_LEAST_DISTANCES && (frame)->doubles == 0)

SCM_INLINE Value scm_move_frame(const Value *top)
{
    const ScmFrame *frame = scm_frame_at(top);
    if (scm_unlikely(!scm_is_small_frame(frame) || scm_hp > scm.heap_limit))
        return scm_move_any_frame(top);
    const uint32_t *distance = scm_program.slots + frame->slots;
    size_t length = SCM_FRAME_SLOTS + frame->values;
    Value *object = scm_hp, *fields = object + 1;
    scm_hp = fields + length;
    object[0] = SCM_HEADER(SCM_FRAME, length);
    fields[SCM_FRAME_NEXT] = scm.older_frames;
    fields[SCM_FRAME_RETURN_POINT] = scm_fixnum(*top >> 3);
#pragma GCC unroll 4
    for (size_t i = 0; i < SCM_LEAST_DISTANCES; i++) fields[SCM_FRAME_SLOTS + i] = *(top - distance[i]);
    return SCM_TAGGED(object, SCM_TAG_OBJECT);
}

/* Empties the stack onto the front of scm.older_frames. */
SCM_INLINE void scm_move_frames_to_heap(void)
{
    if (scm_sp == scm.stack_bottom) return;
    Value first = scm_move_frame(scm_sp), last = first;
    for (Value *top = scm_sp; (top -= scm_frame_at(top)->size) != scm.stack_bottom;) {
        Value moved = scm_move_frame(top);
        scm_fields(last)[SCM_FRAME_NEXT] = moved;
        last = moved;
    }
    scm.older_frames = first;
    scm_sp = scm.stack_bottom;
}

/* Brings the slots of the first of scm.older_frames back above the empty stack, as its function
 * has them between calls, and returns its return point. */
SCM_INLINE size_t scm_restore_frame(void)
{
    const Value *fields = scm_fields(scm.older_frames), *slot = fields + SCM_FRAME_SLOTS;
    const ScmFrame *frame = scm_frame_at(&fields[SCM_FRAME_RETURN_POINT]);
    Value *top = scm_sp + frame->size;
    if (scm_likely(scm_is_small_frame(frame))) {
        const uint32_t *distance = scm_program.slots + frame->slots;
        /* Padding writes the frame's last word, and reads no further than the object's end. */
#pragma GCC unroll 4
        for (size_t i = 0; i < SCM_LEAST_DISTANCES; i++)
            *(top - distance[i]) = (slot - 1)[(i + 1) * (distance[i] != 0)];
    } else {
        scm_restore_any_slots(frame, slot, top);
    }
    scm.older_frames = fields[SCM_FRAME_NEXT];
    return (size_t)scm_fixnum_value(fields[SCM_FRAME_RETURN_POINT]);
}

#pragma GCC visibility pop

#endif
