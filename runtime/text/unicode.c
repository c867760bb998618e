/* Unicode's properties and case mappings.
 *
 * Characters with the same properties and the same distances to their other cases form a class.
 * `runs` lists, in order, the runs of consecutive characters of one class. An entry has the run's
 * first code in its high bits, and the index of its class in the low CLASS_BITS. That is small
 * but slow to search, so each answer is remembered in a table that starts empty.
 */
#include "text/unicode.h"

typedef struct {
    uint16_t code;
    uint16_t results[3][SCM_LONGEST_CASE]; /* by ScmCase, and padded with zeros */
} SpecialCase;

#include "text/unicode_tables.h"

const ScmCharacterClass *const scm_character_classes = classes;
uint8_t scm_known_classes[SCM_KNOWN_CODES];

_Static_assert(sizeof classes / sizeof *classes < 256, "a class must fit scm_known_classes");

#define CLASS_MASK ((1u << CLASS_BITS) - 1)

/* The entry of the run that holds `code`, by binary search. */
static uint32_t run_of(uint32_t code)
{
    uint32_t key = code << CLASS_BITS | CLASS_MASK;
    const uint32_t *run = runs;
    for (size_t count = sizeof runs / sizeof *runs; count > 1; count -= count / 2)
        if (run[count / 2] <= key) run += count / 2;
    return *run;
}

const ScmCharacterClass *scm_find_character_class(uint32_t code)
{
    uint32_t index = run_of(code) & CLASS_MASK;
    if (code < SCM_KNOWN_CODES) scm_known_classes[code] = index + 1;
    return &classes[index];
}

bool scm_unicode_has(uint32_t code, ScmProperty property)
{
    return scm_character_class(code)->properties & property;
}

Value scm_unicode_digit(uint32_t code)
{
    if (!scm_unicode_has(code, SCM_DECIMAL_DIGIT)) return SCM_FALSE;
    /* Unicode promises that decimal digits come in whole sets, from zero to nine. */
    return scm_fixnum((code - (run_of(code) >> CLASS_BITS)) % 10);
}

/* Returns how many edges there are, and stores them unless `edges` is null. */
static size_t find_edges(uint16_t properties, Value *edges)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        bool inside = classes[runs[i] & CLASS_MASK].properties & properties;
        if (inside == count % 2) continue;
        if (edges) edges[count] = scm_fixnum(runs[i] >> CLASS_BITS);
        count++;
    }
    return count;
}

Value scm_property_edges(Value properties)
{
    Value edges = scm_make_object(SCM_VECTOR, find_edges(scm_fixnum_value(properties), NULL));
    find_edges(scm_fixnum_value(properties), scm_vector_items(edges));
    return edges;
}

uint32_t scm_unicode_simple_case(uint32_t code, ScmCase mapping)
{
    return code + scm_character_class(code)->offsets[mapping];
}

size_t scm_unicode_full_case(uint32_t code, ScmCase mapping, uint32_t result[SCM_LONGEST_CASE])
{
    const ScmCharacterClass *class = scm_character_class(code);
    if (!(class->properties & SCM_SPECIAL_CASING)) {
        result[0] = code + class->offsets[mapping];
        return 1;
    }
    const SpecialCase *special = special_cases;
    /* The first is German's sharp s, which is by far the commonest. */
    size_t n = code == special->code ? 1 : sizeof special_cases / sizeof *special_cases;
    for (; n > 1; n -= n / 2)
        if (special[n / 2].code <= code) special += n / 2;
    size_t count = 0;
    for (; count < SCM_LONGEST_CASE && special->results[mapping][count]; count++)
        result[count] = special->results[mapping][count];
    return count;
}
