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

/* So much may always stay on the stack, and so much more may be pushed with no C frames. */
enum { SCM_SHALLOW_STACK_BYTES = 512 << 10 };

/* Must be asked before the C stack is dropped. If false, the frames must move to the heap, to leave
 * room for all that a fresh C stack can push. */
bool scm_frames_may_stay(void);

/* A frame in the heap has the stack's layout, with zeros in its dead slots and flonums for its
 * doubles. */
enum { SCM_FRAME_NEXT, SCM_FRAME_LAST_WORD, SCM_FRAME_SLOTS };

#define scm_moved_frame_size(moved) (scm_length(moved) - SCM_FRAME_SLOTS + 1)

Value scm_move_frame_slowly(const Value *top, Value next);
void scm_restore_large_frame(Value moved);

/* These copy a fixed number of words, as a loop whose length changes from frame to frame would be
 * mispredicted. The stack has room for the excess, and no frame lies at the very end of a space.
 * They pass chains of frames in variables, since reading back scm.older_frames would stall. */

/* A copy in the heap of the small frame that ends at `top`, linked to `next`. Its shape says which
 * slots are dead. The heap must not be full. */
SCM_INLINE Value scm_move_small_frame(const Value *top, Value next)
{
    Value word = *top & ~(Value)7;
    size_t size = scm_small_frame_size(word);
    const Value *slots = top - size + 1;
    size_t length = SCM_FRAME_SLOTS + size - 1;
    Value moved = scm_new(SCM_HEADER(SCM_FRAME, length), 1 + length, SCM_TAG_OBJECT);
    Value *fields = scm_fields(moved);
    fields[SCM_FRAME_NEXT] = next;
    fields[SCM_FRAME_LAST_WORD] = word;
#pragma GCC unroll 4
    for (size_t i = 0; i < SCM_SMALL_FRAME_SLOTS; i++)
        if (!__builtin_constant_p(size) || i + 1 < size)
            fields[SCM_FRAME_SLOTS + i] = slots[i] & -scm_small_frame_is_live(word, i);
    return moved;
}

/* The same for any frame. It leaves `*top` at the frame below. */
SCM_INLINE Value scm_move_frame(Value **top, Value next)
{
    size_t size = scm_small_frame_size(**top);
    bool is_quick = scm_likely(size > 0 && !scm_heap_is_full());
    Value moved = is_quick ? scm_move_small_frame(*top, next) : scm_move_frame_slowly(*top, next);
    *top -= is_quick ? size : scm_moved_frame_size(moved);
    return moved;
}

/* Empties the stack onto the front of scm.older_frames, and returns that. */
SCM_INLINE Value scm_move_frames_to_heap(void)
{
    Value *top = scm_sp, *bottom = scm.stack_bottom, older = scm.older_frames;
    if (top == bottom) return older;
    Value first = scm_move_frame(&top, older);
    for (Value last = first, next; top != bottom; last = next)
        scm_fields(last)[SCM_FRAME_NEXT] = next = scm_move_frame(&top, older);
    scm_sp = top;
    return scm.older_frames = first;
}

/* Brings the slots of a frame back above the empty stack, as its function has them between calls,
 * and returns its return point. The frames after it become scm.older_frames. */
SCM_INLINE size_t scm_restore_frame(Value moved)
{
    const Value *fields = scm_fields(moved);
    Value word = fields[SCM_FRAME_LAST_WORD];
    scm.older_frames = fields[SCM_FRAME_NEXT];
    if (scm_unlikely(scm_small_frame_size(word) == 0)) {
        scm_restore_large_frame(moved);
    } else {
#pragma GCC unroll 4
        for (size_t slot = 1; slot <= SCM_SMALL_FRAME_SLOTS; slot++)
            scm_sp[slot] = fields[SCM_FRAME_LAST_WORD + slot];
    }
    return scm_return_point(word);
}

#pragma GCC visibility pop

#endif
