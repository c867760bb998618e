/* The system's clocks. */
#ifndef SCM_PLATFORM_CLOCKS_H
#define SCM_PLATFORM_CLOCKS_H

#include "platform/compiler.h"

#include <time.h>

typedef enum {
    SCM_CALENDAR_CLOCK = CLOCK_REALTIME, /* counts from 1970, and may be set back */
    SCM_STEADY_CLOCK = CLOCK_MONOTONIC,  /* never goes back */
    /* The processor time that this thread has used, and that the whole process has. */
    SCM_THREAD_CLOCK = CLOCK_THREAD_CPUTIME_ID,
    SCM_PROCESS_CLOCK = CLOCK_PROCESS_CPUTIME_ID,
} ScmClock;

SCM_INLINE struct timespec scm_read_clock(ScmClock clock)
{
    struct timespec now;
    clock_gettime((clockid_t)clock, &now);
    return now;
}

SCM_INLINE double scm_clock_seconds(ScmClock clock)
{
    struct timespec now = scm_read_clock(clock);
    return now.tv_sec + now.tv_nsec / 1e9;
}

#endif
