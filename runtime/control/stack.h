/* The Scheme stack, and the frames that have been moved from it to the heap.
 *
 * The current continuation is the callee-save registers, the frames on the stack, and then the
 * chain scm.older_frames. A frame in the heap is an immutable object that holds only its live
 * slots, so continuations share frames and keep nothing dead alive.
 */
#ifndef SCM_CONTROL_STACK_H
#define SCM_CONTROL_STACK_H

#include "value.h"

#pragma GCC visibility push(hidden)

/* Returns how many bytes of C stack compiled code may use before the Scheme stack could fill. */
size_t scm_stack_start(void);
void scm_stack_stop(void);

/* Empties the stack onto the front of scm.older_frames. */
void scm_move_frames_to_heap(void);
/* Brings the first of scm.older_frames back to the empty stack. */
void scm_restore_frame(void);
/* Is there still room for all that a fresh C stack can push? */
bool scm_stack_has_room(void);

#pragma GCC visibility pop

#endif
