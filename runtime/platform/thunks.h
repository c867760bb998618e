/* Machine code made at run time, so that there can be any number of distinct function pointers. */
#ifndef SCM_PLATFORM_THUNKS_H
#define SCM_PLATFORM_THUNKS_H

#include "platform/pages.h"

#include <string.h>

enum { SCM_THUNK_BYTES = 64, SCM_THUNKS = 256 };

/* Stores the address `record` in `*variable`, and jumps to the address in the record's first word.
 * It changes only registers that no C function expects anything in. */
static void scm_write_thunk(char *code, void *variable, void *record)
{
#if defined(__x86_64__)
    /* mov r10, [record]; mov r11, [variable]; mov [r11], r10; jmp [r10] */
    static const char instructions[] = "\x4c\x8b\x15\x19\0\0\0" "\x4c\x8b\x1d\x1a\0\0\0"
                                       "\x4d\x89\x13" "\x41\xff\x22";
#else
    /* ldr x16, record; ldr x17, variable; str x16, [x17]; ldr x17, [x16]; br x17 */
    static const uint32_t instructions[] = {
        0x58000110, 0x58000131, 0xf9000230, 0xf9400211, 0xd61f0220,
    };
#endif
    memcpy(code, instructions, sizeof instructions);
    memcpy(code + 32, (void *[]){record, variable}, 2 * sizeof record);
}

/* SCM_THUNKS thunks, one for each record of an array. NULL if the system refuses. */
static char *scm_make_thunks(void *variable, void *records, size_t record_bytes)
{
    size_t bytes = SCM_THUNKS * SCM_THUNK_BYTES;
    char *code = scm_reserve_pages(bytes);
    if (!code) return NULL;
    for (size_t i = 0; i < SCM_THUNKS; i++)
        scm_write_thunk(code + i * SCM_THUNK_BYTES, variable, (char *)records + i * record_bytes);
    __builtin___clear_cache(code, code + bytes);
    if (mprotect(code, bytes, PROT_READ | PROT_EXEC) == 0) return code;
    scm_unmap_pages(code, bytes);
    return NULL;
}

#endif
