/* Interrupting the process as it uses the processor, and leaving results for another to read.
 * A file that includes this must define _GNU_SOURCE. */
#ifndef SCM_PLATFORM_SAMPLING_H
#define SCM_PLATFORM_SAMPLING_H

#include "platform/compiler.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

/* The instruction that a signal interrupted, from the third argument of its handler. */
SCM_INLINE uintptr_t scm_interrupted_address(const ucontext_t *context)
{
#if defined(__x86_64__)
    return context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
#error "the profiler does not know this processor"
#endif
}

/* Calls `handler` once in each millisecond of processor time, or as often as the kernel ticks.
 * A process that waits is not interrupted, and a child does not inherit the timer. */
SCM_INLINE bool scm_start_sampling(void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct itimerval period = {.it_interval.tv_usec = 1000, .it_value.tv_usec = 1000};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPROF);
    return sigaction(SIGPROF, &action, NULL) == 0 &&
           sigprocmask(SIG_UNBLOCK, &signals, NULL) == 0 &&
           setitimer(ITIMER_PROF, &period, NULL) == 0;
}

/* Makes whole pages of static data stand for a part of a file. */
SCM_INLINE bool scm_share_pages(void *first, size_t bytes, int descriptor, size_t offset)
{
    int flags = MAP_SHARED | MAP_FIXED;
    return mmap(first, bytes, PROT_READ | PROT_WRITE, flags, descriptor, offset) != MAP_FAILED;
}

#endif
