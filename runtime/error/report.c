/* The report of an uncaught condition. It allocates nothing, since memory may be what ran out.
 *
 *     shapes.scm:4:20: car: not a pair: 5
 *       shapes.scm:4:20: in width
 *       shapes.scm:9:1: at top level
 */
#include "heap.h"

#include "error.h"
#include "error/backtrace.h"
#include "text.h"

#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096, VALUE_BYTES = 200, MOST_IRRITANTS = 16, FAILURE_STATUS = 70 };

static void print_position(uint32_t site)
{
    const ScmSite *place = &scm_program.sites[site];
    if (site == 0) return;
    fprintf(stderr, "%s:%u:%u: ", scm_site_text(site, file), place->line, place->column);
}

static void print_value(Value value)
{
    char text[VALUE_BYTES];
    scm_describe(value, true, text, sizeof text);
    fprintf(stderr, " %s", text);
}

static void print_error(Value error)
{
    char message[MESSAGE_BYTES];
    Value irritants = scm_error_irritants(error);
    scm_describe(scm_error_message(error), false, message, sizeof message);
    if (scm_error_kind(error) == scm_fixnum(SCM_PROGRAM_ERROR)) fputs("error: ", stderr);
    if (scm_is_pair(irritants)) {
        /* Many messages bring a colon of their own. */
        size_t size = strlen(message);
        while (size > 0 && strchr(": ", message[size - 1])) size--;
        fprintf(stderr, "%.*s:", (int)size, message);
    } else {
        fputs(message, stderr);
    }
    for (int shown = 0; scm_is_pair(irritants) && shown < MOST_IRRITANTS; shown++) {
        print_value(scm_car(irritants));
        irritants = scm_cdr(irritants);
    }
    if (scm_is_pair(irritants)) fputs(" ...", stderr);
}

static void print_line(const ScmBacktraceLine *line)
{
    const char *procedure = scm_site_text(line->site, procedure);
    const char *plural = line->repeats == 1 ? "" : "s";
    fputs("  ", stderr);
    print_position(line->site);
    fprintf(stderr, "%s%s\n", *procedure ? "in " : "at top level", procedure);
    if (line->period == 1)
        fprintf(stderr, "  ... that line %zu more time%s\n", line->repeats, plural);
    else if (line->period > 1)
        fprintf(stderr, "  ... those %zu lines %zu more time%s\n", line->period, line->repeats,
                plural);
}

static void print_backtrace(uint32_t origin)
{
    ScmBacktrace trace;
    scm_trace_back(origin, &trace);
    for (size_t index = 0; index < trace.count; index++) print_line(&trace.lines[index]);
    if (trace.omitted > 0) fprintf(stderr, "  ... and %zu more\n", trace.omitted);
}

void scm_die(Value condition)
{
    uint32_t origin = scm_fixnum_value(scm_fault_origin());
    scm_flush_all();
    if (scm_is_error(condition)) {
        uint32_t made_at = scm_fixnum_value(scm_error_origin(condition));
        print_position(made_at);
        print_error(condition);
        fputs(made_at == origin ? "\n" : "\nraised again:\n", stderr);
    } else {
        print_position(origin);
        fputs("raise: uncaught exception:", stderr);
        print_value(condition);
        fputs("\n", stderr);
    }
    print_backtrace(origin);
    scm_exit(FAILURE_STATUS);
}
