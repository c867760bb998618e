/* Threads, their stacks, and locks. The including file defines _GNU_SOURCE before any header. */
#ifndef SCM_PLATFORM_THREADS_H
#define SCM_PLATFORM_THREADS_H

#include "platform/clocks.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A number that no other living thread has, and that stays the same in a forked child. */
SCM_INLINE unsigned long scm_this_thread(void) { return (unsigned long)pthread_self(); }

/* Did the process begin with this thread? In a forked child, that is the one which forked. */
SCM_INLINE bool scm_is_first_thread(void) { return syscall(SYS_gettid) == getpid(); }

/* The lowest address of this thread's C stack, or `guess` if the system cannot tell. */
SCM_INLINE uintptr_t scm_find_c_stack_end(uintptr_t guess)
{
    pthread_attr_t attributes;
    void *address = (void *)guess;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &address, &size);
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)address;
}

/* A lock that its owner may take again, and must then give back as often. */
typedef pthread_mutex_t ScmLock;
#define SCM_FREE_LOCK PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP

SCM_INLINE bool scm_try_lock(ScmLock *lock) { return pthread_mutex_trylock(lock) == 0; }
SCM_INLINE void scm_unlock(ScmLock *lock) { pthread_mutex_unlock(lock); }

/* False if the time ran out first. */
SCM_INLINE bool scm_lock_within(ScmLock *lock, long nanoseconds)
{
    struct timespec deadline = scm_read_clock(SCM_CALENDAR_CLOCK);
    deadline.tv_nsec += nanoseconds;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}

/* Runs `body` in a detached thread that takes no signals. False if there can be no such thread. */
SCM_INLINE bool scm_start_background_thread(void *(*body)(void *))
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (started) pthread_detach(thread);
    return started;
}

/* Has `notice` called in the child of each later fork, where no other thread survives. */
SCM_INLINE bool scm_watch_forks(void (*notice)(void))
{
    return pthread_atfork(NULL, NULL, notice) == 0;
}

/* For less than a second. */
SCM_INLINE void scm_sleep(long nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

#endif
