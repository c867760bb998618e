/* The Scheme stack, and the frames that have been moved from it to the heap.
 *
 * The current continuation is the callee-save registers, the frames on the stack, and then the
 * chain scm.older_frames. A frame in the heap is an immutable object that holds only live
 * values, so continuations share frames and keep nothing dead alive.
 */
#ifndef SCM_CONTROL_STACK_H
#define SCM_CONTROL_STACK_H

#include "control/compiled.h"

#pragma GCC visibility push(hidden)

/* Returns how many bytes of C stack compiled code may use before the Scheme stack could fill. */
size_t scm_stack_start(void);
void scm_stack_stop(void);

/* Must be asked before the C stack is dropped. If false, the frames must move to the heap, to leave
 * room for all that a fresh C stack can push. */
bool scm_frames_may_stay(void);

/* A frame in the heap has the stack's layout, with zeros in its dead slots and flonums for its
 * doubles. */
enum { SCM_FRAME_NEXT, SCM_FRAME_LAST_WORD, SCM_FRAME_SLOTS };

Value scm_move_frame_slowly(const Value *top);
void scm_restore_large_frame(const Value *fields);

/* These copy a fixed number of words, as a loop whose length changes from frame to frame would be
 * mispredicted. The stack has room for the excess, and no frame lies at the very end of a space. */

/* Returns a copy in the heap of the frame that ends at `*top`, and leaves `*top` at the frame
 * below. A small frame is copied by its shape, which zeroes the dead slots. */
SCM_INLINE Value scm_move_frame(Value **top)
{
    Value word = **top & ~(Value)7;
    size_t size = scm_small_frame_size(word);
    if (scm_unlikely(size == 0 || scm_hp > scm.heap_limit)) {
        Value moved = scm_move_frame_slowly(*top);
        *top -= scm_frame_at(*top)->size;
        return moved;
    }
    *top -= size;
    const Value *slots = *top + 1;
    size_t length = SCM_FRAME_SLOTS + size - 1;
    Value moved = scm_new(SCM_HEADER(SCM_FRAME, length), 1 + length, SCM_TAG_OBJECT);
    Value *fields = scm_fields(moved);
    fields[SCM_FRAME_NEXT] = scm.older_frames;
    fields[SCM_FRAME_LAST_WORD] = word;
#pragma GCC unroll 4
    for (size_t i = 0; i < SCM_SMALL_FRAME_SLOTS; i++)
        fields[SCM_FRAME_SLOTS + i] = slots[i] & -scm_small_frame_is_live(word, i);
    return moved;
}

/* Empties the stack onto the front of scm.older_frames. */
SCM_INLINE void scm_move_frames_to_heap(void)
{
    Value *top = scm_sp;
    if (top == scm.stack_bottom) return;
    Value first = scm_move_frame(&top);
    for (Value last = first; top != scm.stack_bottom; last = scm_fields(last)[SCM_FRAME_NEXT])
        scm_fields(last)[SCM_FRAME_NEXT] = scm_move_frame(&top);
    scm.older_frames = first;
    scm_sp = top;
}

/* Brings the slots of the first of scm.older_frames back above the empty stack, as its function
 * has them between calls, and returns its return point. */
SCM_INLINE size_t scm_restore_frame(void)
{
    const Value *fields = scm_fields(scm.older_frames);
    Value word = fields[SCM_FRAME_LAST_WORD];
    scm.older_frames = fields[SCM_FRAME_NEXT];
    if (scm_unlikely(scm_small_frame_size(word) == 0)) {
        scm_restore_large_frame(fields);
    } else {
#pragma GCC unroll 4
        for (size_t slot = 1; slot <= SCM_SMALL_FRAME_SLOTS; slot++)
            scm_sp[slot] = fields[SCM_FRAME_LAST_WORD + slot];
    }
    return scm_return_point(word);
}

#pragma GCC visibility pop

#endif
