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

/* The code that two bytes spell, or something below 128 if they are not one character. */
SCM_INLINE uint32_t scm_utf8_decode_two(const uint8_t *bytes)
{
    uint32_t both = bytes[0] | bytes[1] << 8;
    return scm_likely((both & 0xc0e0) == 0x80c0) ? (both & 0x1f) << 6 | (both >> 8 & 0x3f) : 0;
}

/* Decodes the first character of at least one byte. Returns its width, or 0 if it is invalid, as
 * are an overlong form, a surrogate and a code beyond Unicode. */
SCM_INLINE size_t scm_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code)
{
    uint32_t lead = *code = bytes[0];
    if (lead < 0x80) return 1;
    if (size < 2) return 0;
    if (scm_likely((*code = scm_utf8_decode_two(bytes)) >= 0x80)) return 2;
    if (size < 3) return 0;
    uint32_t word = lead | bytes[1] << 8 | bytes[2] << 16;
    *code = (word & 0x0f) << 12 | (word >> 2 & 0xfc0) | (word >> 16 & 0x3f);
    if ((word & 0xc0c0f0) == 0x8080e0) return *code >= 0x800 && *code - 0xd800 >= 0x800 ? 3 : 0;
    if ((word & 0xc0c0f8) != 0x8080f0 || size < 4 || !scm_utf8_continues(bytes[3])) return 0;
    *code = *code << 6 | (bytes[3] & 0x3f);
    return *code >= 0x10000 && *code < 0x110000 ? 4 : 0;
}

/* Returns the end of what was stored. */
SCM_INLINE uint8_t *scm_utf8_encode_char(uint8_t *bytes, uint32_t code)
{
    if (code < 0x80) return *bytes = code, bytes + 1;
    if (scm_likely(code < 0x800)) {
        uint16_t both = 0x80c0 | code >> 6 | (code & 0x3f) << 8;
        __builtin_memcpy(bytes, &both, sizeof both);
        return bytes + sizeof both;
    }
    if (code >= 0x10000) *bytes++ = 0xf0 | code >> 18;
    *bytes++ = (code < 0x10000 ? 0xe0 : 0x80) | (code >> 12 & 0x3f);
    *bytes++ = 0x80 | (code >> 6 & 0x3f);
    *bytes++ = 0x80 | (code & 0x3f);
    return bytes;
}

/* Like scm_utf8_decode, but an invalid byte stands for U+FFFD. */
size_t scm_utf8_decode_or_replace(const uint8_t *bytes, size_t size, uint32_t *code);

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
