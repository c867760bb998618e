/* UTF-8, the form that text has everywhere but in a string. */
#ifndef SCM_TEXT_UTF8_H
#define SCM_TEXT_UTF8_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

#define SCM_LONGEST_UTF8 4

#define scm_utf8_continues(byte) (((byte) & 0xc0) == 0x80)

/* How many bytes a character that starts with `lead` takes. */
SCM_INLINE size_t scm_utf8_width(uint8_t lead)
{
    return lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/* Decodes the first character of at least one byte. Returns its width, or 0 if it is invalid. */
size_t scm_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code);

/* How many characters start in these bytes. */
size_t scm_utf8_count(const uint8_t *bytes, size_t size);

/* A new string; or #f, with the offset of the first invalid byte in `fault`. */
Value scm_utf8_string(const uint8_t *bytes, size_t size, size_t *fault);

/* A new string, in which each byte that is not part of valid UTF-8 becomes U+FFFD. */
Value scm_string_from_utf8(const char *bytes, size_t size);

/* A new bytevector, followed by a zero byte that its length does not count. */
Value scm_string_as_utf8(Value string);

/* How many bytes these characters take. */
size_t scm_utf8_size(const uint32_t *chars, size_t count);

/* `bytes` must have room for scm_utf8_size. Returns the end of what was stored. */
uint8_t *scm_utf8_encode(uint8_t *bytes, const uint32_t *chars, size_t count);

#pragma GCC visibility pop

#endif
