/* The report that SCHEMEOPT_STATS asks for. */
#include "heap/collection.h"

#include "platform/clocks.h"
#include "platform/resources.h"

#include <stdio.h>
#include <stdlib.h>

ScmStatistics scm_statistics;

double scm_statistics_clock(void)
{
    return scm_statistics.wanted ? scm_clock_seconds(SCM_THREAD_CLOCK) : 0;
}

static void print_size(const char *label, size_t bytes)
{
    fprintf(stderr, "%-18s %10.1f MiB\n", label, (double)bytes / MIB);
}

static void print_tally(const char *label, ScmTally tally)
{
    fprintf(stderr, "%-18s %10zu, which kept %.1f MiB in %.3f s\n", label, tally.count,
            (double)tally.traced_bytes / MIB, tally.seconds);
}

static SCM_COLD void report(void)
{
    size_t in_nursery = bytes_between(scm_nursery.first, scm.heap_pointer);
    print_size("allocated", scm_statistics.allocated_bytes + in_nursery);
    print_tally("minor collections", scm_statistics.minor);
    print_tally("major collections", scm_statistics.major);
    print_size("most found live", scm_statistics.most_live_bytes);
    print_size("largest nursery", scm_statistics.largest_nursery);
    print_size("heap limit", scm_policy.limit);
    print_size("peak resident", scm_peak_resident_memory());
    fprintf(stderr, "%-18s %10.3f s\n", "processor time", scm_clock_seconds(SCM_PROCESS_CLOCK));
}

SCM_COLD void scm_start_statistics(void)
{
    scm_statistics.wanted = scm_read_switch("SCHEMEOPT_STATS");
    if (scm_statistics.wanted) atexit(report);
}
