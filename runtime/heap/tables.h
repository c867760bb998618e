/* The tables in which a compiled program describes itself to the runtime: its roots and frames for
 * the collector, and its names and source positions for messages. Generated C defines scm_program,
 * so one runtime serves one program.
 *
 * Compiled code does not hold indexes of rows, which an edit elsewhere would change. Each unit of C
 * has a *page*, and numbers its sites and return points from the start of that. */
#ifndef SCM_HEAP_TABLES_H
#define SCM_HEAP_TABLES_H

#include "heap/value.h"

#pragma GCC visibility push(hidden)

/* A place where something can fail or be called. Site 0 is "unknown".
 * Texts are offsets into scm_program.text, of UTF-8 that ends in a zero byte. */
typedef struct {
    uint32_t operation; /* the primitive or procedure called here, or "" */
    uint32_t cause;     /* for a check in compiled code, what its failure means */
    uint32_t procedure; /* the procedure whose source holds the site; "" at top level */
    uint32_t file, line, column;
    uint32_t caller;    /* the site at which `procedure` was inlined, or 0 */
    uint32_t in_library;
} ScmSite;

/* A return point. Its frame is `size` words, the last of which names it;
 * the word before the frame is the last of the frame below. */
typedef struct {
    void (*code)(void); /* the C function to resume */
    uint32_t size;
    uint32_t site;
    /* An offset into scm_program.slots: the `values` slots that are live and tagged, then the
     * `doubles` slots that are live and raw. Each is a distance below the frame's last word. */
    uint32_t slots;
    uint16_t values, doubles;
} ScmFrame;

/* A frame's last word is a fixnum that holds its return point, and below that a byte called its
 * shape. A small frame has at most four slots and no doubles. Its shape repeats its size and a bit
 * for each live slot, so that call/cc can move it without the table. Other frames have shape 0.
 *
 * Compiled code writes this word anew at each call and never reads it, so the collector may use its
 * tag bits to mark the frames that have not run since it saw them. The evaluator may put a site in
 * its upper half, which then stands in for that of the return point.
 */
#define SCM_SMALL_FRAME_SLOTS 4
#define SCM_NOT_SMALL (-1)
#define SCM_FRAME_WORD(size, return_point, live) \
    scm_fixnum((Value)(return_point) << 8 | ((live) == SCM_NOT_SMALL ? 0 : (size) << 4 | (live)))
#define scm_return_point(word) ((uint32_t)(word) >> 11)
#define scm_evaluated_site(word) ((uint32_t)((word) >> 32))
#define scm_small_frame_size(word) ((word) >> 7 & 7)
#define scm_small_frame_is_live(word, slot) ((word) >> (3 + (slot)) & 1)
#define scm_frame_at(top) scm_frame_of(scm_return_point(*(top)))

/* Return point 0 is the one-word frame at the bottom of the stack. */
#define SCM_BOTTOM_FRAME 0

typedef struct {
    const ScmFrame *frames;
    uint32_t frame_count;
    uint32_t sites; /* an offset into scm_program.paged_sites */
} ScmPage;

enum { SCM_PAGE_POINTS = 1 << 10, SCM_PAGE_SITES = 1 << 12, SCM_FIRST_PAGED_SITE = 1 << 23 };

extern const ScmPage scm_pages[];

#define scm_frame_of(point) \
    (&scm_pages[(point) / SCM_PAGE_POINTS].frames[(point) % SCM_PAGE_POINTS])

/* A row of a hash table with linear probing, by `number`. That is zero in a free row. */
typedef struct {
    uint32_t number;
    uint32_t name, size; /* a text, and its size in bytes: it may hold zero bytes */
} ScmName;

/* The program's own symbols have numbers below this. */
#define SCM_FIRST_MADE_SYMBOL (1 << 22)

typedef struct {
    uint32_t name;
    uint32_t fields; /* the field names, one text after another */
} ScmRecordType;

typedef struct {
    Value main; /* a procedure of no arguments */
    const char *text;
    const ScmSite *sites;
    const uint32_t *paged_sites; /* indexes of rows */
    size_t page_count;
    const uint32_t *slots;
    size_t largest_frame; /* in words */
    size_t largest_call;  /* the most words that compiled code puts in scm.arguments */
    const ScmName *symbols;
    size_t symbol_rows; /* a power of two */
    const ScmRecordType *record_types;
    /* As compiled. Evaluated code adds texts, sites and record types after these. */
    uint32_t text_size, site_count, record_type_count;
    /* Top-level variables: stored without a barrier, so roots of every collection. */
    Value *globals;
    size_t global_count;
    /* The constants that hold values, laid out as in the heap. They never move, and stores
     * into them pass the barrier. Raw constants lie elsewhere in static data. */
    Value *constants;
    size_t constant_words;
} ScmProgram;

extern ScmProgram scm_program;

/* The index of a site's row. The runtime and the evaluator name a site by that index itself. */
uint32_t scm_site_row(uint32_t number);

/* How many of a record's fields the printer and Python show: those before the first whose name
 * starts with "private:". The shipped libraries keep their workings out of sight in this way. */
size_t scm_shown_field_count(Value header);

#define scm_current_site() scm_site_row(scm_call >> 8)
#define scm_procedure_site(procedure) scm_site_row(scm_procedure_site_number(procedure))

#pragma GCC visibility pop

#endif
