/* Case conversion and caseless comparison, by Unicode's full, language-neutral mappings. */
#include "text/strings.h"

#include "text/unicode.h"

#include <string.h>

enum { CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2 };

/* Going by `step` from `at`, is the first character that case does not ignore a cased one? */
static bool meets_cased(const uint32_t *chars, size_t count, size_t at, int step)
{
    /* Below zero, the index wraps to above `count`. */
    for (at += step; at < count; at += step)
        if (!scm_unicode_has(chars[at], SCM_CASE_IGNORABLE))
            return scm_unicode_has(chars[at], SCM_CASED);
    return false;
}

/* Stores what the character at `at` becomes, and returns how many characters that is. Context
 * matters only to a capital sigma, which has its own lower case at the end of a word. */
static size_t map_special(Value string, size_t at, ScmCase mapping, uint32_t *result)
{
    const uint32_t *chars = scm_string_chars(string);
    size_t count = scm_string_size(string);
    if (chars[at] == CAPITAL_SIGMA && mapping == SCM_DOWNCASE &&
        meets_cased(chars, count, at, -1) && !meets_cased(chars, count, at, 1)) {
        result[0] = FINAL_SIGMA;
        return 1;
    }
    return scm_unicode_full_case(chars[at], mapping, result);
}

/* Stores what `code` becomes. False, if it takes map_special to tell. */
SCM_INLINE bool map_plain(uint32_t code, ScmCase mapping, uint32_t *result)
{
    if (scm_likely(code < 128)) {
        *result = code - (mapping == SCM_UPCASE ? 'a' : 'A') < 26 ? code ^ ('a' - 'A') : code;
        return true;
    }
    const ScmCharacterClass *class = scm_character_class(code);
    *result = code + class->offsets[mapping];
    return scm_likely(!(class->properties & SCM_SPECIAL_CASING) && code != CAPITAL_SIGMA);
}

/* The length of the mapped string, if the characters before `at` do not expand. */
static SCM_NOINLINE size_t mapped_length(Value string, size_t at, ScmCase mapping)
{
    size_t count = scm_string_size(string), length = count;
    for (uint32_t unused[SCM_LONGEST_CASE]; at < count; at++) {
        uint32_t code = scm_string_chars(string)[at];
        if (code >= 128 && scm_character_class(code)->properties & SCM_SPECIAL_CASING)
            length += scm_unicode_full_case(code, mapping, unused) - 1;
    }
    return length;
}

/* Assumes that the length does not change, and moves to a longer string once it does. */
SCM_INLINE Value map_string(Value string, ScmCase mapping)
{
    Value result = scm_make_raw(SCM_STRING, scm_length(string));
    uint32_t *next = scm_string_chars(result);
    for (size_t at = 0, count = scm_string_size(string); at < count; at++) {
        if (map_plain(scm_string_chars(string)[at], mapping, next)) {
            next++;
            continue;
        }
        uint32_t full[SCM_LONGEST_CASE];
        size_t size = map_special(string, at, mapping, full);
        if (size > 1 && scm_string_size(result) == count) {
            result = scm_make_raw(SCM_STRING, mapped_length(string, at, mapping) * sizeof *next);
            memcpy(scm_string_chars(result), next - at, at * sizeof *next);
            next = scm_string_chars(result) + at;
        }
        for (size_t i = 0; i < size; i++) *next++ = full[i];
    }
    return result;
}

static Value part_of(Value string, Value start, Value end)
{
    return start == SCM_ABSENT ? string : scm_string_copy(string, start, end);
}

Value scm_string_upcase(Value string, Value start, Value end)
{
    return map_string(part_of(string, start, end), SCM_UPCASE);
}

Value scm_string_downcase(Value string, Value start, Value end)
{
    return map_string(part_of(string, start, end), SCM_DOWNCASE);
}

Value scm_string_foldcase(Value string) { return map_string(string, SCM_FOLDCASE); }

/* The characters of a string's folded form, one at a time. */
typedef struct {
    Value string;
    size_t at;
    uint64_t waiting; /* the rest of an expansion, with its next character lowest */
} Folding;

enum { CODE_BITS = 24, CODE_MASK = (1 << CODE_BITS) - 1 };

/* -1 at the end. */
SCM_INLINE int32_t next_folded(Folding *folding)
{
    if (scm_unlikely(folding->waiting)) {
        int32_t code = folding->waiting & CODE_MASK;
        folding->waiting >>= CODE_BITS;
        return code;
    }
    if (folding->at == scm_string_size(folding->string)) return -1;
    uint32_t folded, code = scm_string_chars(folding->string)[folding->at++];
    if (map_plain(code, SCM_FOLDCASE, &folded)) return folded;
    uint32_t full[SCM_LONGEST_CASE] = {0};
    scm_unicode_full_case(code, SCM_FOLDCASE, full);
    folding->waiting = full[1] | (uint64_t)full[2] << CODE_BITS;
    return full[0];
}

static SCM_NOINLINE int compare_with_expansions(Value left, Value right, size_t at)
{
    Folding lefts = {.string = left, .at = at}, rights = {.string = right, .at = at};
    for (;;) {
        int32_t a = next_folded(&lefts), b = next_folded(&rights);
        if (a != b || a < 0) return a - b;
    }
}

/* The strings keep in step until they differ at a character that may fold to several. */
int scm_string_ci_compare(Value left, Value right)
{
    size_t left_size = scm_string_size(left), right_size = scm_string_size(right);
    for (size_t at = 0; at < left_size && at < right_size; at++) {
        uint32_t a = scm_string_chars(left)[at], b = scm_string_chars(right)[at];
        if (a == b) continue;
        const ScmCharacterClass *of_a = scm_character_class(a), *of_b = scm_character_class(b);
        if (scm_unlikely((of_a->properties | of_b->properties) & SCM_SPECIAL_CASING))
            return compare_with_expansions(left, right, at);
        a += of_a->offsets[SCM_FOLDCASE], b += of_b->offsets[SCM_FOLDCASE];
        if (a != b) return a < b ? -1 : 1;
    }
    return (left_size > right_size) - (left_size < right_size);
}
