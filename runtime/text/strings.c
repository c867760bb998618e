/* Making, copying, comparing and converting strings. */
#include "text/strings.h"

#include "data/copying.h"
#include "data/lists.h"
#include "data/range.h"
#include "text/utf8.h"

#include <string.h>

static inline Value new_string(size_t length)
{
    return scm_make_raw(SCM_STRING, length * sizeof(uint32_t));
}

static inline uint32_t checked_code(Value c)
{
    if (scm_unlikely(!scm_is_char(c))) scm_fail_type("a character", c);
    return scm_char_code(c);
}

static inline size_t checked_size(Value string)
{
    if (scm_unlikely(!scm_is_string(string))) scm_fail_type("a string", string);
    return scm_string_size(string);
}

static void fill_chars(uint32_t *chars, size_t count, uint32_t code)
{
    /* A block of a fixed size is copied by vector stores. */
    const uint32_t block[8] = {code, code, code, code, code, code, code, code};
    for (; count >= 8; count -= 8, chars += 8) memcpy(chars, block, sizeof block);
    while (count--) *chars++ = code;
}

/* Returns the end of the copy. */
static inline uint32_t *copy_chars(uint32_t *to, const uint32_t *from, size_t count)
{
    memcpy(to, from, count * sizeof(uint32_t));
    return to + count;
}

Value scm_make_string(Value length, Value fill)
{
    size_t count = scm_count_argument(length);
    Value string = new_string(count);
    fill_chars(scm_string_chars(string), count, fill == SCM_ABSENT ? ' ' : scm_char_code(fill));
    return string;
}

Value scm_string(size_t count, const Value *chars)
{
    Value string = new_string(count);
    for (size_t i = 0; i < count; i++) scm_string_chars(string)[i] = checked_code(chars[i]);
    return string;
}

Value scm_string_copy(Value string, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    Value copy = new_string(span.count);
    copy_chars(scm_string_chars(copy), scm_string_chars(string) + span.start, span.count);
    return copy;
}

Value scm_string_append(size_t count, const Value *strings)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++) length += checked_size(strings[i]);
    Value whole = new_string(length);
    uint32_t *next = scm_string_chars(whole);
    for (size_t i = 0; i < count; i++)
        next = copy_chars(next, scm_string_chars(strings[i]), scm_string_size(strings[i]));
    return whole;
}

Value scm_string_concatenate(Value list)
{
    if (!scm_is_list(list)) scm_fail_type("a list", list);
    size_t length = 0;
    for (Value rest = list; rest != SCM_NULL; rest = scm_cdr(rest))
        length += checked_size(scm_car(rest));
    Value whole = new_string(length);
    uint32_t *next = scm_string_chars(whole);
    for (Value rest = list; rest != SCM_NULL; rest = scm_cdr(rest))
        next = copy_chars(next, scm_string_chars(scm_car(rest)), scm_string_size(scm_car(rest)));
    return whole;
}

void scm_string_fill(Value string, Value c, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    fill_chars(scm_string_chars(string) + span.start, span.count, scm_char_code(c));
}

void scm_string_copy_into(Value to, Value at, Value from, Value start, Value end)
{
    ScmSpan source = scm_string_span(from, start, end);
    size_t offset = scm_copy_offset(at, source.count, scm_string_size(to));
    memmove(scm_string_chars(to) + offset, scm_string_chars(from) + source.start,
            source.count * sizeof(uint32_t));
}

int scm_string_compare(Value left, Value right)
{
    const uint32_t *a = scm_string_chars(left), *b = scm_string_chars(right);
    size_t a_size = scm_string_size(left), b_size = scm_string_size(right);
    size_t common = a_size < b_size ? a_size : b_size, i = 0;
    while (i + 4 <= common && memcmp(a + i, b + i, 4 * sizeof(uint32_t)) == 0) i += 4;
    for (; i < common; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return (a_size > b_size) - (a_size < b_size);
}

static Value char_at(const void *chars, size_t i) { return scm_char(((const uint32_t *)chars)[i]); }

Value scm_string_to_list(Value string, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    return scm_tabulate(span.count, char_at, scm_string_chars(string) + span.start);
}

Value scm_list_to_string(Value list)
{
    size_t count = scm_fixnum_value(scm_list_length(list));
    Value string = new_string(count);
    for (size_t i = 0; i < count; i++, list = scm_cdr(list))
        scm_string_chars(string)[i] = checked_code(scm_car(list));
    return string;
}

Value scm_reversed_list_to_string(Value list)
{
    size_t count = scm_fixnum_value(scm_list_length(list));
    Value string = new_string(count);
    for (size_t i = count; i > 0; i--, list = scm_cdr(list))
        scm_string_chars(string)[i - 1] = checked_code(scm_car(list));
    return string;
}

Value scm_string_to_vector(Value string, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    const uint32_t *chars = scm_string_chars(string) + span.start;
    Value vector = scm_make_object(SCM_VECTOR, span.count);
    for (size_t i = 0; i < span.count; i++) scm_vector_items(vector)[i] = scm_char(chars[i]);
    return vector;
}

Value scm_vector_to_string(Value vector, Value start, Value end)
{
    ScmSpan span = scm_span(vector, scm_vector_size(vector), start, end);
    return scm_string(span.count, scm_vector_items(vector) + span.start);
}

Value scm_string_to_utf8(Value string, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    const uint32_t *chars = scm_string_chars(string) + span.start;
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, scm_utf8_size(chars, span.count));
    scm_utf8_encode(scm_bytevector_bytes(bytevector), chars, span.count);
    return bytevector;
}

Value scm_utf8_to_string(Value bytevector, Value start, Value end)
{
    ScmSpan span = scm_bytes_span(bytevector, start, end);
    const uint8_t *bytes = scm_bytes(bytevector) + span.start;
    size_t fault;
    Value string = scm_utf8_string(bytes, span.count, &fault);
    if (string == SCM_FALSE) scm_fail_on("invalid UTF-8 at index", scm_fixnum(span.start + fault));
    return string;
}
