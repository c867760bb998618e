/* Converting between UTF-8 and characters. ASCII is taken in blocks, with vector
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

/* The size of a prefix that is all ASCII: nothing, or at least a block. */
static size_t ascii_prefix(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (size - at >= BLOCK && bytes_are_ascii(bytes + at)) at += BLOCK;
    return at > 0 && size - at < BLOCK && bytes_are_ascii(bytes + size - BLOCK) ? size : at;
}

static size_t count_starts(const uint8_t *bytes, size_t size)
{
    size_t count = 0, at = 0;
    /* A byte is no continuation if its top bit is clear or its next one set. The product adds up
     * those answers for eight bytes. */
    for (uint64_t word, ones = 0x0101010101010101; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        count += ((~word >> 7 | word >> 6) & ones) * ones >> 56;
    }
    for (; at < size; at++) count += !scm_utf8_continues(bytes[at]);
    return count;
}

size_t scm_utf8_count(const uint8_t *bytes, size_t size)
{
    size_t prefix = ascii_prefix(bytes, size);
    return prefix + count_starts(bytes + prefix, size - prefix);
}

/* Each character has one byte that is no continuation, so counting those gives the length of valid
 * text. The blocks that are ASCII are then widened, and the others decoded. */
Value scm_utf8_string(const uint8_t *bytes, size_t size, size_t *fault)
{
    Value string = scm_make_raw(SCM_STRING, scm_utf8_count(bytes, size) * sizeof(uint32_t));
    uint32_t *next = scm_string_chars(string);
    for (size_t at = 0; at < size;) {
        size_t stop = size - at < BLOCK ? size : at + BLOCK;
        if (size >= BLOCK && bytes_are_ascii(bytes + stop - BLOCK)) {
            next += stop - at, at = stop;
            scm_widen_lanes(next - BLOCK, bytes + stop - BLOCK);
        }
        while (at < stop) {
            uint32_t code;
            size_t width = scm_utf8_decode(bytes + at, size - at, &code);
            if (scm_unlikely(width == 0)) {
                *fault = at;
                return SCM_FALSE;
            }
            *next++ = code;
            at += width;
        }
    }
    return string;
}

size_t scm_utf8_decode_or_replace(const uint8_t *bytes, size_t size, uint32_t *code)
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
    for (size_t at = 0; at < size; count++)
        at += scm_utf8_decode_or_replace(bytes + at, size - at, &code);
    string = scm_make_raw(SCM_STRING, count * sizeof(uint32_t));
    uint32_t *next = scm_string_chars(string);
    for (size_t at = 0; at < size; next++)
        at += scm_utf8_decode_or_replace(bytes + at, size - at, next);
    return string;
}

size_t scm_utf8_size(const uint32_t *chars, size_t count)
{
    size_t at = 0;
    while (count - at >= BLOCK && scm_lanes_are_ascii(chars + at)) at += BLOCK;
    size_t size = at;
    for (; count - at >= BLOCK; at += BLOCK) size += scm_utf8_size_of_lanes(chars + at);
    for (; at < count; at++) size += encoded_width(chars[at]);
    return size;
}

/* Narrows the blocks that are ASCII, and encodes the others one character at a time. */
uint8_t *scm_utf8_encode(uint8_t *bytes, const uint32_t *chars, size_t count)
{
    for (const uint32_t *end = chars + count; chars < end;) {
        size_t step = end - chars < BLOCK ? end - chars : BLOCK;
        const uint32_t *stop = chars + step;
        if (count >= BLOCK && scm_lanes_are_ascii(stop - BLOCK)) {
            bytes += step, chars = stop;
            scm_narrow_lanes(bytes - BLOCK, stop - BLOCK);
        } else {
            while (chars < stop) bytes = scm_utf8_encode_char(bytes, *chars++);
        }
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
