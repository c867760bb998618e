/* Classes of characters, and full case mappings, under which one character may become several. */
#ifndef SCM_TEXT_UNICODE_H
#define SCM_TEXT_UNICODE_H

#include "text/characters.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uint16_t properties;
    int32_t offsets[3]; /* to the simple mappings, by ScmCase */
} ScmCharacterClass;

/* Unicode's first two planes, which hold every character that has a case. */
#define SCM_KNOWN_CODES 0x20000

extern const ScmCharacterClass *const scm_character_classes;
/* By code: one more than the index of its class, or zero until that has been looked up. */
extern uint8_t scm_known_classes[SCM_KNOWN_CODES];

SCM_COLD const ScmCharacterClass *scm_find_character_class(uint32_t code);

SCM_INLINE const ScmCharacterClass *scm_character_class(uint32_t code)
{
    size_t known = scm_likely(code < SCM_KNOWN_CODES) ? scm_known_classes[code] : 0;
    return scm_likely(known) ? &scm_character_classes[known - 1] : scm_find_character_class(code);
}

#define SCM_LONGEST_CASE 3

/* Stores what `code` becomes, whatever its context, and returns how many characters that is. */
size_t scm_unicode_full_case(uint32_t code, ScmCase mapping, uint32_t result[SCM_LONGEST_CASE]);

#pragma GCC visibility pop

#endif
