/* The loop under all compiled code, and the rarer ways back to it: overflow, a capture of many
 * frames, and faults. The usual ones are in continuations.h. */
#define _GNU_SOURCE
#define SCM_PIN_CALLEE_SAVES
#include "control/compiled.h"

#include "control/arguments.h"
#include "control/continuations.h"
#include "control/control.h"
#include "control/stack.h"
#include "heap/fail.h"
#include "platform/pages.h"
#include "platform/side_stack.h"
#include "platform/threads.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

/* Left for C helpers below the deepest compiled code. GMP keeps temporaries there. */
enum { HELPER_STACK_BYTES = 512 << 10 };
/* A thread that has less room than the first of these runs Scheme on a side stack. */
enum { LEAST_STACK_BYTES = 2 * HELPER_STACK_BYTES, SIDE_STACK_BYTES = 4 * HELPER_STACK_BYTES };

static void *side_stack;
/* While Scheme runs on the side stack: the free part of the thread's own. Otherwise `top` is 0. */
static struct {
    uintptr_t lowest, top;
} thread_stack;

/* What scm_run was asked to do, and the lowest address of the C stack to do it on. */
static struct {
    Value procedure, arguments;
    uintptr_t stack_end;
} job;

static size_t c_stack_budget;
static jmp_buf host;
static bool running; /* in scm_run, as opposed to scm_with_registers */

static void store_registers(void)
{
    scm.heap_pointer = scm_hp;
    scm.stack_pointer = scm_sp;
    scm.callee_saves[0] = scm_cs0, scm.callee_saves[1] = scm_cs1, scm.callee_saves[2] = scm_cs2;
}

static void load_registers(void)
{
    scm_hp = scm.heap_pointer;
    scm_sp = scm.stack_pointer;
    scm_cs0 = scm.callee_saves[0], scm_cs1 = scm.callee_saves[1], scm_cs2 = scm.callee_saves[2];
}

#define resume(point, value) ((Value (*)(void))scm_resumption(point, value))()

/* Returns to the top frame, and to those below it for as long as they have the same return point.
 * A deep recursion has many such, and the processor need not wait for the size of each. */
SCM_INLINE Value return_to_like_frames(Value value)
{
    size_t point = scm_return_point(*scm_sp), size = scm_frame_of(point)->size;
    do {
        scm_pop(size);
        value = resume(point, value);
    } while (scm_return_point(*scm_sp) == point);
    return value;
}

/* Each turn of the loop gets a value from a function that has no C caller left, and returns it to
 * the next frame: one on the stack, else one from the heap, else the host. */
void scm_drive(Value value)
{
    for (;;) {
        if (scm_sp != scm.stack_bottom) {
            value = return_to_like_frames(value);
        } else if (scm.older_frames != SCM_FALSE) {
            value = resume(scm_restore_frame(scm.older_frames), value);
        } else {
            scm_leave(value);
        }
    }
}

/* start_driving marks the point to which scm_restart cuts the C stack back, and makes the first
 * call. Without pinned registers, restarting is a longjmp. */
#if SCM_PINNED

static SCM_NORETURN SCM_NOINLINE void start_driving(Value procedure, Value arguments)
{
    scm.driver_stack = scm_c_stack_pointer & -SCM_C_STACK_ALIGNMENT;
    scm_drive(scm_apply(procedure, arguments));
}

#else

static jmp_buf driver;
static struct {
    ScmCode1 entry;
    Value first, second;
} pending;

void scm_restart(ScmCode1 entry, Value first, Value second)
{
    pending.entry = entry, pending.first = first, pending.second = second;
    _longjmp(driver, 1);
}

static SCM_NORETURN SCM_NOINLINE void start_driving(Value procedure, Value arguments)
{
    scm.driver_stack = scm_c_stack_pointer;
    if (_setjmp(driver)) scm_drive(pending.entry(pending.first, pending.second));
    scm_drive(scm_apply(procedure, arguments));
}

#endif

Value scm_poll_result(Value result)
{
    scm.result = result;
    store_registers();
    bool fits = scm_collect();
    load_registers();
    if (!fits) scm_fail_memory();
    if (scm.interrupted) {
        scm.interrupted = 0;
        Value condition = scm.on_interrupt();
        if (condition != SCM_FALSE) scm_raise_here(condition);
    }
    return scm.result;
}

Value scm_collect_now(void)
{
    scm_request_full_collection();
    return scm_poll_result(SCM_UNSPECIFIED);
}

/* Gives the frame's size. */
static size_t push_for_poll(Value frame_word)
{
    const ScmFrame *frame = scm_frame_at(&frame_word);
    scm_sp += frame->size;
    *scm_sp = frame_word;
    scm_at(frame->site);
    return frame->size;
}

void scm_poll_with(Value frame_word)
{
    size_t size = push_for_poll(frame_word);
    scm_poll_result(SCM_FALSE);
    scm_pop(size);
}

static Value identity(Value value, SCM_UNUSED Value ignored) { return value; }

void scm_poll_on_entry_with(Value frame_word)
{
    bool overflows = scm_c_stack_pointer < scm.c_stack_floor || scm_sp > scm.stack_limit;
    size_t size = push_for_poll(frame_word);
    if (overflows) {
        if (!scm_frames_may_stay()) scm_move_frames_to_heap();
        scm.stack_limit = scm_sp + SCM_SHALLOW_STACK_BYTES / sizeof(Value);
    }
    if (scm_heap_is_full()) scm_poll_result(SCM_FALSE);
    if (overflows) scm_restart(identity, SCM_FALSE, 0);
    scm_pop(size);
}

Value scm_call_cc_slowly(Value receiver)
{
    if (scm_unlikely(scm_heap_is_full())) receiver = scm_poll_result(receiver);
    bool drops_c_stack = scm_sp != scm.stack_bottom || scm_c_stack_is_full();
    Value frames = scm_move_frames_to_heap();
    Value continuation = scm_make_object(SCM_CONTINUATION, SCM_CONTINUATION_FIELDS);
    return scm_pass_continuation(receiver, continuation, frames, drops_c_stack);
}

void scm_throw_slowly(Value frames, Value result)
{
    scm.older_frames = frames;
    scm_restart(identity, scm_polled(result), 0);
}

void scm_leave(Value result)
{
    scm.result = result;
    scm.older_frames = SCM_FALSE;
    scm_sp = scm.stack_bottom;
    scm_cs0 = scm_cs1 = scm_cs2 = SCM_FALSE;
    store_registers();
    _longjmp(host, 1);
}

/* The handler is called on an empty C stack but on top of the pending frames, which it needs only
 * for a backtrace. If they leave it too little room they are moved to the heap. That can itself run
 * out of memory and come back here, which `making_room` detects. */
void scm_raise(Value condition)
{
    static bool making_room;
    /* A helper may have borrowed these, and nothing returns to the frames that they belong to. */
    scm_cs0 = scm_cs1 = scm_cs2 = SCM_FALSE;
    if (!running) scm_leave(condition);
    if (scm.fault_handler == SCM_FALSE) scm_die(condition);
    if (making_room) {
        /* There was no memory to keep the frames in, and they only served a backtrace. */
        scm_sp = scm.stack_bottom;
    } else if (!scm_frames_may_stay()) {
        making_room = true;
        scm_move_frames_to_heap();
    }
    making_room = false;
    scm_restart_with(scm.fault_handler, condition);
}

/* The lowest address that compiled code may reach. It leaves room for helpers below, and keeps
 * within the budget that stops the Scheme stack from overflowing. */
static uintptr_t find_c_stack_floor(void)
{
    uintptr_t here = scm_c_stack_pointer;
    size_t usable = here - job.stack_end - HELPER_STACK_BYTES;
    return here - (usable < c_stack_budget ? usable : c_stack_budget);
}

/* Here and in scm_with_registers, _setjmp comes first so that _longjmp gives the host its
 * registers back. */
static void run_job(void)
{
    if (!_setjmp(host)) {
        running = true;
        scm.c_stack_limit = scm.c_stack_floor = find_c_stack_floor();
        load_registers();
        scm_at(0);
        start_driving(job.procedure, job.arguments);
    }
    running = false;
}

static SCM_COLD void run_job_on_side_stack(void)
{
    if (!side_stack) side_stack = scm_reserve_pages(SIDE_STACK_BYTES);
    if (!side_stack) scm_die_of_memory();
    thread_stack.lowest = job.stack_end;
    thread_stack.top = scm_c_stack_pointer - SCM_STACK_SWITCH_BYTES;
    job.stack_end = (uintptr_t)side_stack;
    scm_call_on_stack(run_job, job.stack_end, job.stack_end + SIDE_STACK_BYTES);
    thread_stack.top = 0;
}

Value scm_run(Value procedure, Value arguments)
{
    static _Thread_local uintptr_t lowest;
    uintptr_t here = scm_c_stack_pointer;
    if (lowest == 0) lowest = scm_find_c_stack_end(here - LEAST_STACK_BYTES);
    job.procedure = procedure, job.arguments = arguments, job.stack_end = lowest;
    /* After a fork, the last run may have been one that never ended. */
    thread_stack.top = 0;
    if (here - lowest >= LEAST_STACK_BYTES)
        run_job();
    else
        run_job_on_side_stack();
    return scm.result;
}

void scm_call_host(void (*function)(void))
{
    if (thread_stack.top)
        scm_call_on_stack(function, thread_stack.lowest, thread_stack.top);
    else
        function();
}

bool scm_with_registers(void (*function)(void *), void *argument)
{
    static bool finished;
    finished = false;
    if (!_setjmp(host)) {
        load_registers();
        scm_at(0);
        function(argument);
        finished = true;
        scm_leave(scm.result);
    }
    return finished;
}

SCM_COLD void scm_start(void)
{
    scm.older_frames = scm.fault_handler = scm.result = SCM_FALSE;
    c_stack_budget = scm_stack_start();
    if (!scm_reserve_arguments(SCM_REGISTER_ARGUMENTS + scm_program.largest_call)) {
        fputs("out of memory: no room for arguments\n", stderr);
        scm_exit(70);
    }
    scm_heap_start();
}

void scm_stop(void)
{
    scm_release_arguments();
    scm_stack_stop();
    scm_unmap_pages(side_stack, SIDE_STACK_BYTES);
    side_stack = NULL;
}
