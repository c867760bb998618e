#include "heap.h"

#include "control.h"
#include "error.h"
#include "error/backtrace.h"
#include "text.h"

#include <string.h>

static uint32_t innermost_user_site(uint32_t site)
{
    while (site != 0 && scm_program.sites[site].in_library) site = scm_program.sites[site].caller;
    return site;
}

typedef struct {
    const char *library_procedure; /* the outermost one so far */
    uint32_t origin;
    bool entered_library; /* the call at `origin` is the one that led to `library_procedure` */
} OriginSearch;

static bool seek_origin(uint32_t site, void *context)
{
    OriginSearch *search = context;
    search->origin = innermost_user_site(site);
    if (search->origin != 0) {
        const char *callee = scm_site_text(site, operation);
        search->entered_library = strcmp(callee, search->library_procedure) == 0;
        return false;
    }
    for (; site != 0; site = scm_program.sites[site].caller)
        search->library_procedure = scm_site_text(site, procedure);
    return true;
}

uint32_t scm_find_origin(void)
{
    OriginSearch search = {.library_procedure = ""};
    if (!seek_origin(scm_current_site(), &search)) return search.origin;
    scm_walk_returns(seek_origin, &search);
    /* A tail call into the library left no frame. But a frame, if it is the right one, is surer:
     * a procedure that the library called back may have called the library since. */
    if (search.entered_library || scm.library_call_site == 0) return search.origin;
    return innermost_user_site(scm.library_call_site);
}

typedef struct {
    ScmBacktrace *trace;
    uint32_t origin; /* until the first pending call has been seen */
    size_t settled;  /* the lines before this one can join no new cycle */
    size_t period;   /* of the cycle that the last lines form, or 0 */
    size_t matched;  /* how far its next round has come */
} Tracer;

static bool ends_in_cycle(const ScmBacktrace *trace, size_t period)
{
    for (size_t index = trace->count - period; index < trace->count; index++)
        if (trace->lines[index].site != trace->lines[index - period].site) return false;
    return true;
}

static void add_line(Tracer *tracer, uint32_t site)
{
    ScmBacktrace *trace = tracer->trace;
    if (trace->count == SCM_BACKTRACE_LINES) {
        trace->omitted++;
        return;
    }
    trace->lines[trace->count++] = (ScmBacktraceLine){.site = site};
    for (size_t period = 1; tracer->settled + 2 * period <= trace->count; period++) {
        if (ends_in_cycle(trace, period)) {
            trace->count -= period;
            trace->lines[trace->count - 1].period = tracer->period = period;
            trace->lines[trace->count - 1].repeats = 1;
            return;
        }
    }
}

/* The round that was under way is no repetition after all, so it gets lines of its own. */
static void end_cycle(Tracer *tracer)
{
    ScmBacktrace *trace = tracer->trace;
    const ScmBacktraceLine *round = &trace->lines[trace->count - tracer->period];
    for (size_t index = 0; index < tracer->matched; index++) {
        tracer->settled = trace->count;
        add_line(tracer, round[index].site);
    }
    tracer->settled = trace->count;
    tracer->period = tracer->matched = 0;
}

static void add_call(Tracer *tracer, uint32_t site)
{
    ScmBacktrace *trace = tracer->trace;
    if (tracer->period == 0) {
        add_line(tracer, site);
    } else if (site != trace->lines[trace->count - tracer->period + tracer->matched].site) {
        end_cycle(tracer);
        add_line(tracer, site);
    } else if (++tracer->matched == tracer->period) {
        tracer->matched = 0;
        trace->lines[trace->count - 1].repeats++;
    }
}

static void add_inlined_calls(Tracer *tracer, uint32_t site)
{
    for (; site != 0; site = innermost_user_site(scm_program.sites[site].caller))
        add_call(tracer, site);
}

static bool add_pending_call(uint32_t site, void *context)
{
    Tracer *tracer = context;
    site = innermost_user_site(site);
    if (site == 0) return true;
    /* An origin that is a call has a frame of its own. */
    if (site != tracer->origin) add_inlined_calls(tracer, site);
    tracer->origin = 0;
    return true;
}

void scm_trace_back(uint32_t origin, ScmBacktrace *trace)
{
    trace->count = trace->omitted = 0;
    Tracer tracer = {.trace = trace, .origin = origin};
    add_inlined_calls(&tracer, origin);
    scm_walk_returns(add_pending_call, &tracer);
    end_cycle(&tracer);
}

static Value make_string(const char *text)
{
    return scm_string_from_utf8(text, strlen(text));
}

static Value position_of(uint32_t site)
{
    Value position = scm_make_pair(scm_fixnum(scm_program.sites[site].column), SCM_NULL);
    position = scm_make_pair(scm_fixnum(scm_program.sites[site].line), position);
    return scm_make_pair(make_string(scm_site_text(site, file)), position);
}

Value scm_condition_position(Value condition, uint32_t origin)
{
    if (scm_is_error(condition)) origin = scm_fixnum_value(scm_error_origin(condition));
    return origin == 0 ? SCM_FALSE : position_of(origin);
}

Value scm_backtrace(uint32_t origin)
{
    ScmBacktrace trace;
    scm_trace_back(origin, &trace);
    Value calls = SCM_NULL;
    while (trace.count > 0) {
        uint32_t site = trace.lines[--trace.count].site;
        Value procedure = make_string(scm_site_text(site, procedure));
        calls = scm_make_pair(scm_make_pair(procedure, position_of(site)), calls);
    }
    return calls;
}
