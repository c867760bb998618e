/* Full case mappings, under which one character may become several. */
#ifndef SCM_TEXT_UNICODE_H
#define SCM_TEXT_UNICODE_H

#include "text/characters.h"

#pragma GCC visibility push(hidden)

#define SCM_LONGEST_CASE 3

/* Stores what `code` becomes, whatever its context, and returns how many characters that is. */
size_t scm_unicode_full_case(uint32_t code, ScmCase mapping, uint32_t result[SCM_LONGEST_CASE]);

#pragma GCC visibility pop

#endif
