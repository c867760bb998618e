/* Where the user's program is. The library's own sites never show, so a position or a backtrace
 * does not depend on how the library is written or on how much of it was inlined. */
#ifndef SCM_ERROR_BACKTRACE_H
#define SCM_ERROR_BACKTRACE_H

#include "heap/tables.h"

#include <stdio.h>

#pragma GCC visibility push(hidden)

#define scm_library_call() scm_site_row(scm.library_call_site)
#define scm_site_text(site, field) (scm_program.text + scm_program.sites[site].field)

/* The innermost site in the user's code that led to the current site, or 0. */
uint32_t scm_find_origin(void);

enum { SCM_BACKTRACE_LINES = 32 };

typedef struct {
    uint32_t site;
    /* The `period` lines that end with this one occur `repeats` more times. */
    size_t period, repeats;
} ScmBacktraceLine;

typedef struct {
    ScmBacktraceLine lines[SCM_BACKTRACE_LINES];
    size_t count;
    size_t omitted; /* the calls that came after the last line */
} ScmBacktrace;

/* `origin`, the calls inlined around it, and then the pending calls. It allocates nothing. */
void scm_trace_back(uint32_t origin, ScmBacktrace *trace);

/* (file line column), or #f. An error object has an origin of its own, which takes precedence. */
Value scm_condition_position(Value condition, uint32_t origin);
/* The lines of scm_trace_back, as a list of (procedure file line column). */
Value scm_backtrace(uint32_t origin);

/* Writes what scm_die does: the message, and the backtrace from `origin`. */
void scm_report(FILE *out, Value condition, uint32_t origin);

#pragma GCC visibility pop

#endif
