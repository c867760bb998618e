/* The inner loops of searching a string. */
#include "text/strings.h"

#include "data/range.h"
#include "platform/lanes.h"

#include <wchar.h>

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemchr must search whole characters");

Value scm_string_find_char(Value text, Value c, Value start, Value end)
{
    ScmSpan span = scm_string_span(text, start, end);
    const wchar_t *chars = (const wchar_t *)scm_string_chars(text);
    const wchar_t *found = wmemchr(chars + span.start, (wchar_t)scm_char_code(c), span.count);
    return found ? scm_fixnum(found - chars) : SCM_FALSE;
}

/* Wojciech Muła's filter: two characters far apart rule out most places. */
Value scm_string_find_ends(Value text, Value pattern, Value start, Value end)
{
    ScmSpan span = scm_string_span(text, start, end);
    size_t size = scm_string_size(pattern);
    if (size == 0) return start;
    if (size > span.count) return SCM_FALSE;
    uint32_t first = scm_string_chars(pattern)[0], last = scm_string_chars(pattern)[size - 1];
    const uint32_t *firsts = scm_string_chars(text), *lasts = firsts + size - 1;
    size_t at = span.start, limit = span.start + span.count - size + 1;
    while (at + SCM_LANES <= limit && !scm_any_lane_has(firsts + at, first, lasts + at, last))
        at += SCM_LANES;
    for (; at < limit; at++)
        if (((firsts[at] ^ first) | (lasts[at] ^ last)) == 0) return scm_fixnum(at);
    return SCM_FALSE;
}
