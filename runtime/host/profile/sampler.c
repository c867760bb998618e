/* The sampler of `schemeopt profile`. Only a profiled build links it, and has the linker send the
 * calls of four functions of the runtime to the __wrap_ functions here.
 *
 * All that it finds goes straight into a file in memory, which the command has opened. So the
 * results survive however the program ends. The file holds the Log and then scm_bytes_by_site, and
 * schemeopt/cli/reports/samples.py reads it.
 */
#define _GNU_SOURCE
#include "host/profile/probes.h"

#include "control/control.h"
#include "control/stack.h"
#include "data/hashing.h"
#include "heap/collection.h"
#include "platform/clocks.h"
#include "platform/sampling.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* How many frames a sample looks at, which bounds its cost. */
    MOST_FRAMES = 4096,
    LOG_BYTES = 64 << 20,
    LOG_WORDS = LOG_BYTES / sizeof(uint64_t) - 4,
    BUCKETS = 1 << 16,
};

/* A state that the program was found in, and how often. */
typedef struct {
    uint64_t count;
    uint64_t next; /* the offset, plus one, of another sample in the same bucket; or 0 */
    uint64_t length;
    uint64_t address;      /* 0 during a collection */
    uint64_t marked_site;  /* 0 in generated code */
    uint64_t library_call_site;
    uint64_t is_cut;       /* there were more frames than MOST_FRAMES */
    uint64_t sites[];      /* of the pending calls, innermost first, each only once */
} Sample;

#define SAMPLE_WORDS (sizeof(Sample) / sizeof(uint64_t))

typedef struct {
    uint64_t bytes, used_words;
    uint64_t nanoseconds; /* the processor time at the last sample */
    uint64_t lost;        /* the samples that found the log full */
    uint64_t words[LOG_WORDS];
} Log;

ScmMark scm_mark;

static _Alignas(SCM_MOST_PAGE_BYTES) Log samples;
static uint32_t buckets[BUCKETS];
static volatile bool is_collecting;
/* For each return point, the number of the last walk that met it. */
static uint32_t *met_by, walk;

/* Adds the call that a frame's last word names. Gives the frame's size, or 0 to end the walk: at
 * the bottom, or at a word that is no frame's. The signal may have come in the middle of a push. */
static size_t add_call(Sample *sample, Value last_word)
{
    size_t point = scm_return_point(last_word);
    size_t page = point / SCM_PAGE_POINTS;
    if (page >= scm_program.page_count || point % SCM_PAGE_POINTS >= scm_pages[page].frame_count)
        return 0;
    const ScmFrame *frame = scm_frame_of(point);
    if (met_by[point] != walk) sample->sites[sample->length++] = frame->site;
    met_by[point] = walk;
    return frame->size;
}

/* Like scm_walk_returns, but it trusts nothing, and stops after MOST_FRAMES. */
static void add_pending_calls(Sample *sample, const Value *top)
{
    size_t left = MOST_FRAMES;
    walk++;
    for (; left > 0 && top > scm.stack_bottom; left--) {
        size_t size = add_call(sample, *top);
        if (size == 0) break;
        top -= size;
    }
    for (Value moved = scm.older_frames; left > 0 && scm_is_kind(moved, SCM_FRAME); left--) {
        add_call(sample, scm_fields(moved)[SCM_FRAME_LAST_WORD]);
        moved = scm_fields(moved)[SCM_FRAME_NEXT];
    }
    sample->is_cut = left == 0;
}

/* Counts the sample that lies just past the end of the log, and keeps it if it is new. */
static void count(Sample *sample)
{
    size_t words = SAMPLE_WORDS + sample->length;
    size_t compared = words * sizeof(uint64_t) - offsetof(Sample, length);
    uint32_t *bucket = &buckets[scm_hash_bytes(&sample->length, compared, 0) % BUCKETS];
    for (size_t link = *bucket; link != 0;) {
        Sample *earlier = (Sample *)&samples.words[link - 1];
        if (memcmp(&earlier->length, &sample->length, compared) == 0) {
            earlier->count++;
            return;
        }
        link = earlier->next;
    }
    if (samples.used_words + words + SAMPLE_WORDS + MOST_FRAMES > LOG_WORDS) {
        samples.lost++;
        return;
    }
    sample->count = 1;
    sample->next = *bucket;
    *bucket = samples.used_words + 1;
    samples.used_words += words;
}

/* A handler starts with the registers of the code that it interrupted, so scm_sp is valid here if
 * that was generated code. A C library's threads get the signal too, hence the lock. */
static void take_sample(int number SCM_UNUSED, siginfo_t *details SCM_UNUSED, void *context)
{
    static bool is_busy;
    if (__atomic_test_and_set(&is_busy, __ATOMIC_ACQUIRE)) return;
    Sample *sample = (Sample *)&samples.words[samples.used_words];
    *sample = (Sample){0};
    if (!is_collecting) {
        sample->address = scm_interrupted_address(context);
        bool is_generated = scm_is_gathered(sample->address);
        sample->marked_site = is_generated ? 0 : scm_mark.site;
        sample->library_call_site = scm_site_row(scm.library_call_site);
        add_pending_calls(sample, is_generated ? scm_sp : scm_mark.stack_pointer);
    }
    count(sample);
    samples.nanoseconds = 1e9 * scm_clock_seconds(SCM_PROCESS_CLOCK);
    __atomic_clear(&is_busy, __ATOMIC_RELEASE);
}

typeof(scm_start) __real_scm_start;
typeof(scm_collect) __real_scm_collect;
typeof(scm_allocate_slowly) __real_scm_allocate_slowly;
typeof(scm_rest_arguments) __real_scm_rest_arguments;

/* The program sees neither the variable nor the descriptor that it names. */
void __wrap_scm_start(void)
{
    __real_scm_start();
    const char *setting = getenv("SCHEMEOPT_PROFILE");
    if (!setting) return;
    int file = atoi(setting);
    unsetenv("SCHEMEOPT_PROFILE");
    met_by = calloc(scm_program.page_count * SCM_PAGE_POINTS, sizeof *met_by);
    if (!met_by || ftruncate(file, sizeof samples + scm_bytes_by_site_size) != 0 ||
        !scm_share_pages(&samples, sizeof samples, file, 0) ||
        !scm_share_pages(scm_bytes_by_site, scm_bytes_by_site_size, file, sizeof samples) ||
        !scm_start_sampling(take_sample)) {
        perror("schemeopt: cannot start the profiler");
        exit(1);
    }
    samples.bytes = sizeof samples;
    close(file);
}

/* Frames move during a collection, so no sample may walk them. */
bool __wrap_scm_collect(void)
{
    is_collecting = true;
    bool fits = __real_scm_collect();
    is_collecting = false;
    return fits;
}

/* Counts what is allocated outside the nursery, which the heap pointer does not show. */
Value *__wrap_scm_allocate_slowly(size_t words)
{
    size_t before = scm_statistics.allocated_bytes;
    Value *object = __real_scm_allocate_slowly(words);
    scm_bytes_by_site[scm_mark.site] += scm_statistics.allocated_bytes - before;
    return object;
}

/* A rest list is charged to the call that passes it. Evaluated code has sites with no counter. */
Value __wrap_scm_rest_arguments(size_t first, Value a0, Value a1, Value a2, Value a3, Value a4)
{
    uint32_t site = scm_current_site() < scm_program.site_count ? scm_current_site() : 0;
    scm_leave_mark(site);
    scm_start_counting();
    Value rest = __real_scm_rest_arguments(first, a0, a1, a2, a3, a4);
    scm_stop_counting(site);
    return rest;
}
