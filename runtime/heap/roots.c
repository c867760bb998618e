/* The roots: the machine's state, the stack, the program's data, and what the runtime adds. */
#include "heap/collection.h"

#include "heap/tables.h"

#include <stdlib.h>

ScmState scm;

/* In a frame's last word: the frame has not run since a collection saw it. Neither have those
 * below it, so none of them points into the nursery. */
enum { FRAME_SEEN = 4 };

typedef struct AddedRoots {
    Value *first, *end;
    struct AddedRoots *next;
} AddedRoots;

static AddedRoots *added;

void scm_add_roots(Value *first, size_t count)
{
    AddedRoots *roots = malloc(sizeof *roots);
    if (!roots) scm_die_of_memory();
    *roots = (AddedRoots){first, first + count, added};
    added = roots;
}

void scm_forget_roots(void)
{
    while (added) {
        AddedRoots *roots = added;
        added = roots->next;
        free(roots);
    }
}

static void scan_slot(ScmScanner *scan, Value *slot)
{
    if (scm_is_pointer(*slot) || scm_is_symbol(*slot)) scan(slot, slot + 1);
}

static void scan_stack(ScmScanner *scan, bool all)
{
    for (Value *top = scm.stack_pointer; top != scm.stack_bottom;) {
        if (!all && *top & FRAME_SEEN) return;
        *top |= FRAME_SEEN;
        const ScmFrame *frame = scm_frame_at(top);
        const uint32_t *distances = scm_program.slots + frame->slots;
        for (size_t i = 0; i < frame->values; i++) scan_slot(scan, top - distances[i]);
        top -= frame->size;
    }
}

SCM_COLD void scm_trim_stack(void)
{
    Value *kept = scm.stack_pointer + 8 * MIB / sizeof(Value);
    if ((Value)scm.stack_touched <= (Value)kept) return;
    scm_discard_pages(kept, scm.stack_touched);
    scm.stack_touched = kept;
    if (scm.stack_limit > kept) scm.stack_limit = kept;
}

void scm_scan_roots(ScmScanner *scan, bool all)
{
    scan(scm.callee_saves, scm.callee_saves + SCM_CALLEE_SAVES);
    scan_slot(scan, &scm.older_frames);
    scan_slot(scan, &scm.fault_handler);
    scan_slot(scan, &scm.result);
    scan_stack(scan, all);
    for (AddedRoots *roots = added; roots; roots = roots->next) scan(roots->first, roots->end);
    if (scm_program.global_count)
        scan(scm_program.globals, scm_program.globals + scm_program.global_count);
    if (all && scm_program.constant_words)
        scan(scm_program.constants, scm_program.constants + scm_program.constant_words);
}
