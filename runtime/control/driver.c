/* The loop under all compiled code, and everything that drops the C stack to get back to it:
 * overflow, call/cc, throwing to a continuation, and faults. */
#define _GNU_SOURCE
#define SCM_PIN_CALLEE_SAVES
#include "compiled.h"

#include "control.h"
#include "control/arguments.h"
#include "control/stack.h"
#include "error.h"
#include "text.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

ScmState scm;

#if !SCM_PINNED
Value *scm_hp, *scm_sp, scm_cs0, scm_cs1, scm_cs2;
uint32_t scm_call;
#endif

enum { CONTINUATION_FRAMES, CONTINUATION_CALLEE_SAVES };
/* Left for C helpers below the deepest compiled code. GMP keeps temporaries there. */
enum { HELPER_STACK_BYTES = 512 << 10 };
enum { SHALLOW_BYTES = 2 << 10 };

static size_t c_stack_budget;
static uintptr_t driver_stack;
static jmp_buf host;
static bool running;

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

SCM_INLINE Value resume(size_t point, Value value)
{
    scm.resume_point = (uint32_t)point;
    scm.c_stack_limit = UINTPTR_MAX;
    scm.result = value;
    return ((Value (*)(void))scm_program.frames[point].code)();
}

/* Calls `procedure` with `value`, or if it is #f returns `value` to the top frame. Then keeps
 * returning to frames whose C frames are gone. */
static SCM_NORETURN void drive(Value procedure, Value value)
{
    if (procedure != SCM_FALSE) {
        scm_call = SCM_CALL(scm_current_site(), 1);
        value = scm_code(1, procedure)(procedure, value);
    }
    for (;;) {
        size_t point;
        if (scm_sp != scm.stack_bottom) {
            point = scm_return_point(*scm_sp);
            scm_pop(scm_program.frames[point].size);
        } else if (scm.older_frames != SCM_FALSE) {
            point = scm_restore_frame();
        } else {
            scm_leave(value);
        }
        value = resume(point, value);
    }
}

#if SCM_PINNED

/* Several times faster than longjmp, and leaves the pinned registers alone. */
static inline SCM_NORETURN void restart(Value procedure, Value value)
{
#ifdef __SANITIZE_ADDRESS__
    __builtin___asan_handle_no_return();
#endif
    __asm__ volatile("mov %0, %%rsp\n\tpush $0\n\tjmp %P1"
                     :
                     : "r"(driver_stack), "X"(drive), "D"(procedure), "S"(value)
                     : "memory");
    __builtin_unreachable();
}

static SCM_NORETURN __attribute__((noinline)) void start_driving(Value procedure, Value arguments)
{
    driver_stack = scm_c_stack_pointer & -(uintptr_t)16;
    drive(SCM_FALSE, scm_apply(procedure, arguments));
}

#else

static jmp_buf driver;
static Value pending_procedure, pending_value;

static SCM_NORETURN void restart(Value procedure, Value value)
{
    pending_procedure = procedure, pending_value = value;
    _longjmp(driver, 1);
}

static SCM_NORETURN __attribute__((noinline)) void start_driving(Value procedure, Value arguments)
{
    driver_stack = scm_c_stack_pointer;
    if (_setjmp(driver)) drive(pending_procedure, pending_value);
    drive(SCM_FALSE, scm_apply(procedure, arguments));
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

void scm_poll(void)
{
    scm_at(scm_frame_at(scm_sp)->site);
    scm_poll_result(SCM_FALSE);
}

void scm_poll_on_entry(void)
{
    bool overflows = scm_c_stack_pointer < scm.c_stack_floor;
    uint32_t site = scm_frame_at(scm_sp)->site;
    scm_at(site);
    if (overflows) scm_move_frames_to_heap();
    if (scm_heap_is_full()) scm_poll_result(SCM_FALSE);
    if (overflows) restart(SCM_FALSE, SCM_FALSE);
}

Value scm_call_cc(Value receiver)
{
    if (scm_unlikely(scm_heap_is_full())) receiver = scm_poll_result(receiver);
    /* With no frame on the stack there is nothing to drop from the C stack. */
    bool is_tail = scm_sp == scm.stack_bottom && !scm_c_stack_is_full();
    scm_move_frames_to_heap();
    Value continuation = scm_make_object(SCM_CONTINUATION, 1 + SCM_CALLEE_SAVES);
    Value *saves = scm_fields(continuation) + CONTINUATION_CALLEE_SAVES;
    scm_fields(continuation)[CONTINUATION_FRAMES] = scm.older_frames;
    saves[0] = scm_cs0, saves[1] = scm_cs1, saves[2] = scm_cs2;
    if (!is_tail) restart(receiver, continuation);
    scm_call = SCM_CALL(scm_current_site(), 1);
    return scm_code(1, receiver)(receiver, continuation);
}

void scm_throw(Value continuation, Value result)
{
    const Value *saves = scm_fields(continuation) + CONTINUATION_CALLEE_SAVES;
    scm.older_frames = scm_fields(continuation)[CONTINUATION_FRAMES];
    scm_sp = scm.stack_bottom;
    scm_cs0 = saves[0], scm_cs1 = saves[1], scm_cs2 = saves[2];
    /* A cycle of throws may pass no other poll, and still owe one or have to be interrupted. */
    if (scm_unlikely(scm_heap_is_full())) result = scm_poll_result(result);
    /* While the C stack is shallow, dropping it can wait until the frame has returned. */
    if (scm.older_frames != SCM_FALSE && driver_stack - scm_c_stack_pointer < SHALLOW_BYTES)
        result = resume(scm_restore_frame(), result);
    restart(SCM_FALSE, result);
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
    } else if (!scm_stack_has_room()) {
        making_room = true;
        scm_move_frames_to_heap();
    }
    making_room = false;
    restart(scm.fault_handler, condition);
}

/* The lowest address that compiled code may reach on this thread's stack. */
static uintptr_t find_c_stack_floor(void)
{
    static __thread uintptr_t lowest;
    uintptr_t here = scm_c_stack_pointer;
    if (lowest == 0) {
        pthread_attr_t attributes;
        void *address = (void *)(here - 2 * HELPER_STACK_BYTES);
        size_t size;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &address, &size);
            pthread_attr_destroy(&attributes);
        }
        lowest = (uintptr_t)address;
    }
    size_t room = here - lowest;
    size_t usable = room > 2 * HELPER_STACK_BYTES ? room - HELPER_STACK_BYTES : room / 2;
    return here - (usable < c_stack_budget ? usable : c_stack_budget);
}

/* In both entries, _setjmp comes first so that _longjmp gives the host its registers back. */

Value scm_run(Value procedure, Value arguments)
{
    if (!_setjmp(host)) {
        running = true;
        scm.c_stack_limit = scm.c_stack_floor = find_c_stack_floor();
        load_registers();
        scm_at(0);
        start_driving(procedure, arguments);
    }
    running = false;
    return scm.result;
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

void scm_start(void)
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
}
