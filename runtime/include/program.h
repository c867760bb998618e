/* What the unit of a program's constants and tables includes. It pins no register. */
#ifndef SCM_INCLUDE_PROGRAM_H
#define SCM_INCLUDE_PROGRAM_H

#include "heap/tables.h"
#include "heap/value.h"

#endif
