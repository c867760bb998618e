/* What the unit of a program's constants and tables includes. It pins no register. */
#ifndef SCM_INCLUDE_PROGRAM_H
#define SCM_INCLUDE_PROGRAM_H

#include "heap/tables.h"
#include "heap/value.h"

/* Gives other units a name for a word of an array, which stays the same when the word moves. */
#define SCM_ALIAS(name, array, index) \
    __asm__(".globl " #name "\n.hidden " #name "\n.set " #name ", " #array " + 8 * " #index)

#endif
