/* Converting between UTF-8 and characters. Leading ASCII is taken in blocks, with vector
 * instructions. The last block may overlap the one before it. */
#include "text/utf8.h"

#include "platform/lanes.h"
#include "text/characters.h"

#include <string.h>

enum { BLOCK = SCM_LANES, REPLACEMENT_CHARACTER = 0xfffd };

static bool bytes_are_ascii(const uint8_t *block)
{
    uint64_t halves[2];
    memcpy(halves, block, BLOCK);
    return !((halves[0] | halves[1]) & 0x8080808080808080);
}

static size_t encoded_width(uint32_t code)
{
    return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

/* See scm_utf8_decode. An overlong form, a surrogate and a code beyond Unicode are all invalid. */
SCM_INLINE size_t decode(const uint8_t *bytes, size_t size, uint32_t *code)
{
    *code = bytes[0];
    if (*code < 128) return 1;
    size_t width = scm_utf8_width(bytes[0]);
    if (width == 1 || width > size || bytes[0] >= 0xf8) return 0;
    *code &= 0x7f >> width;
    for (size_t i = 1; i < width; i++) {
        if (!scm_utf8_continues(bytes[i])) return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    return encoded_width(*code) == width && scm_is_scalar_value(scm_fixnum(*code)) ? width : 0;
}

size_t scm_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code)
{
    return decode(bytes, size, code);
}

/* The size of a prefix that is all ASCII: nothing, or at least a block. */
static size_t ascii_prefix(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (size - at >= BLOCK && bytes_are_ascii(bytes + at)) at += BLOCK;
    return at > 0 && size - at < BLOCK && bytes_are_ascii(bytes + size - BLOCK) ? size : at;
}

static size_t count_starts(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; at++) count += !scm_utf8_continues(bytes[at]);
    return count;
}

size_t scm_utf8_count(const uint8_t *bytes, size_t size)
{
    size_t prefix = ascii_prefix(bytes, size);
    return prefix + count_starts(bytes + prefix, size - prefix);
}

/* Each character has one byte that is no continuation, so counting those gives the length of valid
 * text. The ASCII prefix is then widened in blocks, and the rest decoded. */
Value scm_utf8_string(const uint8_t *bytes, size_t size, size_t *fault)
{
    size_t prefix = ascii_prefix(bytes, size);
    size_t count = prefix + count_starts(bytes + prefix, size - prefix);
    Value string = scm_make_raw(SCM_STRING, count * sizeof(uint32_t));
    uint32_t *chars = scm_string_chars(string);
    for (size_t at = 0; at + BLOCK < prefix; at += BLOCK) scm_widen_lanes(chars + at, bytes + at);
    if (prefix > 0) scm_widen_lanes(chars + prefix - BLOCK, bytes + prefix - BLOCK);

    uint32_t *next = chars + prefix;
    for (size_t at = prefix; at < size;) {
        uint32_t code;
        size_t width = decode(bytes + at, size - at, &code);
        if (width == 0) {
            *fault = at;
            return SCM_FALSE;
        }
        *next++ = code;
        at += width;
    }
    return string;
}

static size_t decode_or_replace(const uint8_t *bytes, size_t size, uint32_t *code)
{
    size_t width = scm_utf8_decode(bytes, size, code);
    if (width) return width;
    *code = REPLACEMENT_CHARACTER;
    return 1;
}

Value scm_string_from_utf8(const char *text, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text;
    size_t fault, count = 0;
    Value string = scm_utf8_string(bytes, size, &fault);
    if (string != SCM_FALSE) return string;

    uint32_t code;
    for (size_t at = 0; at < size; count++) at += decode_or_replace(bytes + at, size - at, &code);
    string = scm_make_raw(SCM_STRING, count * sizeof(uint32_t));
    uint32_t *next = scm_string_chars(string);
    for (size_t at = 0; at < size; next++) at += decode_or_replace(bytes + at, size - at, next);
    return string;
}

size_t scm_utf8_size(const uint32_t *chars, size_t count)
{
    size_t at = 0;
    while (count - at >= BLOCK && scm_lanes_are_ascii(chars + at)) at += BLOCK;
    size_t size = at;
    for (; at < count; at++) size += encoded_width(chars[at]);
    return size;
}

/* Narrows whole blocks while they are ASCII, then a last overlapping block if that finishes the
 * text, and otherwise encodes the rest one character at a time. */
uint8_t *scm_utf8_encode(uint8_t *bytes, const uint32_t *chars, size_t count)
{
    const uint32_t *end = chars + count;
    for (; end - chars >= BLOCK && scm_lanes_are_ascii(chars); chars += BLOCK, bytes += BLOCK)
        scm_narrow_lanes(bytes, chars);
    size_t rest = end - chars;
    if (count >= BLOCK && rest < BLOCK && scm_lanes_are_ascii(end - BLOCK)) {
        scm_narrow_lanes(bytes + rest - BLOCK, end - BLOCK);
        return bytes + rest;
    }
    for (; chars < end; chars++) {
        uint32_t code = *chars;
        if (scm_likely(code < 128)) {
            *bytes++ = (uint8_t)code;
            continue;
        }
        size_t width = encoded_width(code);
        for (size_t i = width - 1; i > 0; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3f);
        bytes[0] = (uint8_t)(0xff00 >> width | code);
        bytes += width;
    }
    return bytes;
}

Value scm_string_as_utf8(Value string)
{
    const uint32_t *chars = scm_string_chars(string);
    size_t count = scm_string_size(string), size = scm_utf8_size(chars, count);
    /* Where the zero byte needs a word of its own, a scan of the heap sees the fixnum 0. */
    Value *object = scm_allocate(2 + size / 8);
    object[0] = SCM_HEADER(SCM_BYTEVECTOR, size);
    object[1 + size / 8] = 0;
    scm_utf8_encode((uint8_t *)(object + 1), chars, count);
    return SCM_TAGGED(object, SCM_TAG_OBJECT);
}
