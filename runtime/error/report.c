/* The report of an uncaught condition. It allocates nothing, since memory may be what ran out.
 *
 *     shapes.scm:4:20: car: not a pair: 5
 *       shapes.scm:4:20: in width
 *       shapes.scm:9:1: at top level
 */
#include "heap/heap.h"

#include "error/backtrace.h"
#include "error/error.h"
#include "io/printer/printer.h"

#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096, VALUE_BYTES = 200, MOST_IRRITANTS = 16 };

static void print_position(FILE *out, uint32_t site)
{
    const ScmSite *place = &scm_program.sites[site];
    if (site == 0) return;
    fprintf(out, "%s:%u:%u: ", scm_site_text(site, file), place->line, place->column);
}

static void print_value(FILE *out, Value value)
{
    char text[VALUE_BYTES];
    scm_describe(value, true, text, sizeof text);
    fprintf(out, " %s", text);
}

/* Prints "message: irritant ...", cutting short what is long. */
static SCM_COLD void print_error(FILE *out, Value error)
{
    char message[MESSAGE_BYTES];
    Value irritants = scm_error_irritants(error);
    scm_describe(scm_error_message(error), false, message, sizeof message);
    if (scm_error_kind(error) == scm_fixnum(SCM_PROGRAM_ERROR)) fputs("error: ", out);
    if (scm_is_pair(irritants)) {
        /* Many messages bring a colon of their own. */
        size_t size = strlen(message);
        while (size > 0 && strchr(": ", message[size - 1])) size--;
        fprintf(out, "%.*s:", (int)size, message);
    } else {
        fputs(message, out);
    }
    for (int shown = 0; scm_is_pair(irritants) && shown < MOST_IRRITANTS; shown++) {
        print_value(out, scm_car(irritants));
        irritants = scm_cdr(irritants);
    }
    if (scm_is_pair(irritants)) fputs(" ...", out);
}

static SCM_COLD void print_line(FILE *out, const ScmBacktraceLine *line)
{
    const char *procedure = scm_site_text(line->site, procedure);
    const char *plural = line->repeats == 1 ? "" : "s";
    fputs("  ", out);
    print_position(out, line->site);
    fprintf(out, "%s%s\n", *procedure ? "in " : "at top level", procedure);
    if (line->period == 1)
        fprintf(out, "  ... that line %zu more time%s\n", line->repeats, plural);
    else if (line->period > 1)
        fprintf(out, "  ... those %zu lines %zu more time%s\n", line->period, line->repeats,
                plural);
}

static SCM_COLD void print_backtrace(FILE *out, uint32_t origin)
{
    ScmBacktrace trace;
    scm_trace_back(origin, &trace);
    for (size_t index = 0; index < trace.count; index++) print_line(out, &trace.lines[index]);
    if (trace.omitted > 0) fprintf(out, "  ... and %zu more\n", trace.omitted);
}

/* An error object is placed where it was made, even if it was raised again from `origin`. */
SCM_COLD void scm_report(FILE *out, Value condition, uint32_t origin)
{
    if (scm_is_error(condition)) {
        uint32_t made_at = scm_fixnum_value(scm_error_origin(condition));
        print_position(out, made_at);
        print_error(out, condition);
        fputs(made_at == origin ? "\n" : "\nraised again:\n", out);
    } else {
        print_position(out, origin);
        fputs("raise: uncaught exception:", out);
        print_value(out, condition);
        fputs("\n", out);
    }
    print_backtrace(out, origin);
    if (scm_is_error(condition) && scm_error_kind(condition) == scm_fixnum(SCM_MEMORY_ERROR))
        fputs("note: SCHEMEOPT_HEAP_LIMIT (as in 8G) sets how much live data is allowed\n", out);
}
