/* Strings. A string holds one Unicode scalar value in each uint32_t, so indexing takes constant
 * time. It holds no values, so a store into it needs no barrier. Everywhere else text is UTF-8: see
 * utf8.h. */
#ifndef SCM_TEXT_STRINGS_H
#define SCM_TEXT_STRINGS_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

/* The header counts bytes, four to a character, so a shift makes the length a fixnum. */
#define scm_string_length(string) ((Value)scm_length(string) << 1)
#define scm_is_string_index(string, index) ((Value)(index) < scm_string_length(string))
#define scm_string_ref(string, index) scm_char(scm_string_chars(string)[scm_fixnum_value(index)])

SCM_INLINE void scm_string_set(Value string, Value index, Value c)
{
    scm_string_chars(string)[scm_fixnum_value(index)] = scm_char_code(c);
}

void scm_string_fill(Value string, Value c, Value start, Value end);
void scm_string_copy_into(Value to, Value at, Value from, Value start, Value end);

/* Negative, zero or positive, as from strcmp. */
SCM_PURE int scm_string_compare(Value left, Value right);
SCM_PURE int scm_string_ci_compare(Value left, Value right);

SCM_INLINE bool scm_string_equal(Value left, Value right)
{
    return scm_header(left) == scm_header(right) && scm_string_compare(left, right) == 0;
}

#define scm_string_less(left, right) (scm_string_compare(left, right) < 0)
#define scm_string_greater(left, right) (scm_string_compare(left, right) > 0)
#define scm_string_at_most(left, right) (scm_string_compare(left, right) <= 0)
#define scm_string_at_least(left, right) (scm_string_compare(left, right) >= 0)

#define scm_string_ci_equal(left, right) (scm_string_ci_compare(left, right) == 0)
#define scm_string_ci_less(left, right) (scm_string_ci_compare(left, right) < 0)
#define scm_string_ci_greater(left, right) (scm_string_ci_compare(left, right) > 0)
#define scm_string_ci_at_most(left, right) (scm_string_ci_compare(left, right) <= 0)
#define scm_string_ci_at_least(left, right) (scm_string_ci_compare(left, right) >= 0)

Value scm_string(size_t count, const Value *chars);
Value scm_make_string(Value length, Value fill);
Value scm_string_append(size_t count, const Value *strings);
Value scm_string_concatenate(Value list);
Value scm_string_copy(Value string, Value start, Value end);
#define scm_substring scm_string_copy

/* Each gives an index into `text`, or #f. The second finds the first place where `pattern` would
 * fit and its first and last characters match. */
Value scm_string_find_char(Value text, Value c, Value start, Value end);
Value scm_string_find_ends(Value text, Value pattern, Value start, Value end);

Value scm_string_upcase(Value string, Value start, Value end);
Value scm_string_downcase(Value string, Value start, Value end);
Value scm_string_foldcase(Value string);

Value scm_string_to_list(Value string, Value start, Value end);
Value scm_list_to_string(Value list);
Value scm_reversed_list_to_string(Value list);
Value scm_string_to_vector(Value string, Value start, Value end);
Value scm_vector_to_string(Value vector, Value start, Value end);
Value scm_string_to_utf8(Value string, Value start, Value end);
Value scm_utf8_to_string(Value bytevector, Value start, Value end);

#pragma GCC visibility pop

#endif
