/* Finding the user's sites among those of the pending calls, and folding their repetitions.
 *
 * After inlining, one site stands for several calls: its `caller` is the site at which its
 * procedure was inlined, and so on outwards.
 */
#include "heap/heap.h"

#include "control/control.h"
#include "error/backtrace.h"
#include "error/error.h"
#include "text/utf8.h"

#include <string.h>

/* The first site outside the library, going from `site` through the calls inlined around it;
 * or 0. */
static uint32_t innermost_user_site(uint32_t site)
{
    while (site != 0 && scm_program.sites[site].in_library) site = scm_program.sites[site].caller;
    return site;
}

static bool calls(uint32_t site, const char *procedure)
{
    return strcmp(scm_site_text(site, operation), procedure) == 0;
}

/* Does the site name what it calls? A call of a computed procedure does not. */
static bool is_known_call(uint32_t site)
{
    return *scm_site_text(site, operation) != 0;
}

/* The name of the procedure into which all the calls around `site` were inlined. */
static const char *outermost_procedure(uint32_t site)
{
    while (scm_program.sites[site].caller != 0) site = scm_program.sites[site].caller;
    return scm_site_text(site, procedure);
}

typedef struct {
    uint32_t library_site; /* the outermost one passed on the way to the user's */
    uint32_t user_site;
} OriginSearch;

static bool seek_user_site(uint32_t site, void *context)
{
    OriginSearch *search = context;
    search->user_site = innermost_user_site(site);
    if (search->user_site == 0 && site != 0) search->library_site = site;
    return search->user_site == 0;
}

/* Is `site` in evaluated code, and a call of the very operation that is under way? The evaluator
 * is library code, so it never has a current site of the user's to fail at. */
static bool evaluates_current_operation(uint32_t site)
{
    uint32_t current = scm_current_site();
    return site >= scm_program.site_count && (calls(site, scm_site_text(current, operation)) ||
                                              calls(site, outermost_procedure(current)));
}

/* If the current site is in the library, two of the user's sites may have led to it:
 *
 * - The innermost pending call. It is too far out if its callee went on into the library by a tail
 *   call.
 * - The latest call of a library procedure by name. It is too recent if a procedure that the
 *   library called back made it, and stale if the library was entered by way of a value.
 *
 * The one to believe is the one that names the library procedure which was entered. If neither
 * does, a pending call that names some other procedure must have been followed by a tail call.
 */
uint32_t scm_find_origin(void)
{
    OriginSearch search = {0};
    if (!seek_user_site(scm_current_site(), &search)) return search.user_site;
    if (evaluates_current_operation(scm_library_call())) return scm_library_call();
    scm_walk_returns(seek_user_site, &search);

    uint32_t pending = search.user_site, latest = innermost_user_site(scm_library_call());
    if (pending == 0 || latest == 0) return pending == 0 ? latest : pending;
    const char *entered = outermost_procedure(search.library_site);
    if (calls(pending, entered)) return pending;
    if (calls(latest, entered)) return latest;
    return is_known_call(pending) ? latest : pending;
}

typedef struct {
    ScmBacktrace *trace;
    uint32_t held;   /* the latest site, which waits to be compared with the next */
    bool holds_origin;
    size_t settled;  /* the lines before this one can join no new cycle */
    size_t period;   /* of the cycle that the last lines form, or 0 */
    size_t matched;  /* how far its next round has come */
} Tracer;

/* Would the two be printed alike? Inlining makes several sites of one call. */
static bool is_same_line(uint32_t one, uint32_t other)
{
    const ScmSite *a = &scm_program.sites[one], *b = &scm_program.sites[other];
    return a->file == b->file && a->line == b->line && a->column == b->column;
}

static bool ends_in_cycle(const ScmBacktrace *trace, size_t period)
{
    for (size_t index = trace->count - period; index < trace->count; index++)
        if (!is_same_line(trace->lines[index].site, trace->lines[index - period].site))
            return false;
    return true;
}

/* Adds a line. If the last lines then repeat those just before them, they are dropped, and a cycle
 * begins: add_call only counts its further rounds. */
static SCM_COLD void add_line(Tracer *tracer, uint32_t site)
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
static SCM_COLD void end_cycle(Tracer *tracer)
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

/* Adds a call to the cycle that is under way, or else as a line of its own. */
static SCM_COLD void add_call(Tracer *tracer, uint32_t site)
{
    ScmBacktrace *trace = tracer->trace;
    size_t expected = trace->count - tracer->period + tracer->matched;
    if (tracer->period == 0) {
        add_line(tracer, site);
    } else if (!is_same_line(site, trace->lines[expected].site)) {
        end_cycle(tracer);
        add_line(tracer, site);
    } else if (++tracer->matched == tracer->period) {
        tracer->matched = 0;
        trace->lines[trace->count - 1].repeats++;
    }
}

static bool is_inlined_at(uint32_t site, uint32_t call)
{
    while (site != 0 && site != call) site = scm_program.sites[site].caller;
    return site == call;
}

/* Does the call at `site` stay within one activation of the procedure that holds it? A loop or the
 * body of a `guard` has frames of its own, whose sites all name the calls inlined around it. Those
 * calls happened only once, unless this one enters that procedure anew. */
static bool stays_inside(uint32_t site)
{
    const char *holder = outermost_procedure(site);
    if (*holder == 0) return true;
    return is_known_call(site) ? !calls(site, holder) : scm_program.sites[site].in_library;
}

/* Adds the held site and the calls inlined around it, short of those that `next` will add. */
static SCM_COLD void release_held(Tracer *tracer, uint32_t next)
{
    uint32_t site = tracer->held;
    while (site != 0) {
        add_call(tracer, site);
        site = innermost_user_site(scm_program.sites[site].caller);
        if (site != 0 && is_inlined_at(next, site) && stays_inside(next)) break;
    }
}

static bool is_same_place(uint32_t one, uint32_t other)
{
    return is_same_line(one, other) &&
           scm_program.sites[one].caller == scm_program.sites[other].caller;
}

/* Visits one frame. Its site is held back until the next frame's is known, since the two may share
 * inlined calls. A frame adds nothing if it only repeats the held site: when it is the origin's own
 * frame, or the frame of a library loop that was inlined at that site. */
static SCM_COLD bool add_pending_call(uint32_t site, void *context)
{
    Tracer *tracer = context;
    uint32_t user_site = innermost_user_site(site);
    if (user_site == 0) return true;

    bool is_echo = tracer->holds_origin ? is_same_place(user_site, tracer->held)
                                        : user_site == tracer->held && site != user_site &&
                                              is_known_call(site) && stays_inside(site);
    if (!is_echo) release_held(tracer, site);
    tracer->held = user_site;
    tracer->holds_origin = false;
    return true;
}

SCM_COLD void scm_trace_back(uint32_t origin, ScmBacktrace *trace)
{
    trace->count = trace->omitted = 0;
    Tracer tracer = {.trace = trace, .held = origin, .holds_origin = true};
    scm_walk_returns(add_pending_call, &tracer);
    release_held(&tracer, 0);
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
