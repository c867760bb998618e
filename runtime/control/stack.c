/* Reserving the Scheme stack, and moving and walking frames by their descriptors. */
#include "control/stack.h"

#include "control/control.h"
#include "heap/fail.h"
#include "platform/pages.h"
#include "platform/resources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_C_STACK_BYTES = 4 << 20,
    LEAST_C_STACK_BYTES = 16 << 10,
    /* Address space, of which only the part in use is ever touched. */
    USUAL_STACK_WORDS = 4 << 20,
    /* More of it, for the frames that stay when the C stack is dropped. */
    MOST_DEEP_BYTES = 512 << 20,
};

static size_t stack_bytes, deep_bytes;

/* An ordinary call does not test the Scheme stack. Its frame has at least a return address on the
 * C stack, so a budget for the C stack bounds the number of such frames, and this reserves room for
 * that many of the largest. Others stop at scm.stack_limit. */
SCM_COLD size_t scm_stack_start(void)
{
    size_t largest = scm_program.largest_frame;
    size_t budget = USUAL_STACK_WORDS / largest * sizeof(void *);
    if (budget > MOST_C_STACK_BYTES) budget = MOST_C_STACK_BYTES;
    if (budget < LEAST_C_STACK_BYTES) budget = LEAST_C_STACK_BYTES;
    size_t most_frames = budget / sizeof(void *) + 4;

    size_t usual_bytes = (most_frames * largest + SCM_SMALL_FRAME_SLOTS) * sizeof(Value);
    size_t share = scm_address_space_left() / 16;
    deep_bytes = share < MOST_DEEP_BYTES ? share : MOST_DEEP_BYTES;
    Value *stack;
    for (;; deep_bytes = 0) {
        stack_bytes = usual_bytes + 2 * SCM_SHALLOW_STACK_BYTES + deep_bytes;
        stack = scm_reserve_pages(stack_bytes);
        if (stack || deep_bytes == 0) break;
    }
    if (!stack) {
        fputs("out of memory: no room for the stack\n", stderr);
        scm_exit(70);
    }
    stack[0] = scm_fixnum(SCM_BOTTOM_FRAME);
    scm.stack_bottom = scm.stack_pointer = stack;
    scm.stack_limit = stack + SCM_SHALLOW_STACK_BYTES / sizeof(Value);
    return budget;
}

void scm_stack_stop(void)
{
    scm_unmap_pages(scm.stack_bottom, stack_bytes);
}

/* The stack does not count towards the heap limit, so it may hold only a quarter of that. Then
 * there is also room in the heap for its frames, should a continuation be captured. */
bool scm_frames_may_stay(void)
{
    size_t bytes = (scm_sp - scm.stack_bottom) * sizeof(Value);
    if (bytes <= SCM_SHALLOW_STACK_BYTES) return true;
    Value *end = scm.stack_bottom + stack_bytes / sizeof(Value);
    if (!scm.stack_touched) scm_prefer_huge_pages(scm_sp, end);
    scm.stack_touched = end;
    return bytes <= deep_bytes && bytes <= scm_heap_limit() / 4;
}

/* Few frames have more slots than this. As in stack.h, such a fixed number is quicker to handle. */
enum { MEDIUM_FRAME_SLOTS = 12 };

SCM_INLINE Value fill_frame(Value moved, const Value *top, const ScmFrame *frame, Value next)
{
    Value *fields = scm_fields(moved), *end = fields + SCM_FRAME_SLOTS + frame->size - 1;
    const uint32_t *distance = scm_program.slots + frame->slots;
    fields[SCM_FRAME_NEXT] = next;
    fields[SCM_FRAME_LAST_WORD] = *top & ~(Value)7;
    for (size_t i = 0, count = frame->values; i < count; i++)
        *(end - distance[i]) = *(top - distance[i]);
    return moved;
}

static SCM_NOINLINE Value move_any_frame(const Value *top, const ScmFrame *frame, Value next)
{
    const uint32_t *distance = scm_program.slots + frame->slots;
    size_t slots = frame->size - 1;
    Value moved = scm_make_object(SCM_FRAME, SCM_FRAME_SLOTS + slots);
    Value *first = scm_fields(moved) + SCM_FRAME_SLOTS, *end = first + slots;
    memset(first, 0, slots * sizeof(Value));
    fill_frame(moved, top, frame, next);
    for (size_t i = frame->values; i < (size_t)frame->values + frame->doubles; i++)
        *(end - distance[i]) = scm_flonum(scm_bits_to_double(*(top - distance[i])));
    return moved;
}

Value scm_move_frame_slowly(const Value *top, Value next)
{
    const ScmFrame *frame = scm_frame_at(top);
    size_t slots = frame->size - 1, length = SCM_FRAME_SLOTS + slots;
    if (slots > MEDIUM_FRAME_SLOTS || frame->doubles > 0 || scm_heap_is_full())
        return move_any_frame(top, frame, next);
    Value moved = scm_new(SCM_HEADER(SCM_FRAME, length), 1 + length, SCM_TAG_OBJECT);
#pragma GCC unroll 12
    for (size_t i = 0; i < MEDIUM_FRAME_SLOTS; i++) scm_fields(moved)[SCM_FRAME_SLOTS + i] = 0;
    return fill_frame(moved, top, frame, next);
}

/* Dead slots come along, so that the copying need not wait for the descriptor. */
void scm_restore_large_frame(Value moved)
{
    const Value *fields = scm_fields(moved);
    Value *top = scm_sp + scm_moved_frame_size(moved);
    const Value *from = fields + SCM_FRAME_SLOTS;
    for (Value *to = scm_sp + 1; to < top;) *to++ = *from++;
    const ScmFrame *frame = scm_frame_at(&fields[SCM_FRAME_LAST_WORD]);
    for (size_t i = 0; scm_unlikely(i < frame->doubles); i++) {
        Value *slot = top - scm_program.slots[frame->slots + frame->values + i];
        *slot = scm_double_to_bits(scm_flonum_value(*slot));
    }
}

static uint32_t site_of_frame(const Value *last_word)
{
    uint32_t evaluated = scm_evaluated_site(*last_word);
    return evaluated ? evaluated : scm_frame_at(last_word)->site;
}

void scm_walk_returns(bool (*visit)(uint32_t site, void *context), void *context)
{
    for (Value *top = scm_sp; top != scm.stack_bottom; top -= scm_frame_at(top)->size)
        if (!visit(site_of_frame(top), context)) return;
    for (Value moved = scm.older_frames; moved != SCM_FALSE;
         moved = scm_fields(moved)[SCM_FRAME_NEXT])
        if (!visit(site_of_frame(&scm_fields(moved)[SCM_FRAME_LAST_WORD]), context)) return;
}
