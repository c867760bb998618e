/* Reading characters, lines and bytes.
 *
 * An operation looks ahead from the cursor and consumes only when it is done, so what it needs
 * is always in one piece, and the buffer grows to hold it. Lines are counted only as text leaves
 * the buffer.
 */
#include "io/buffers.h"

#include "data/range.h"
#include "platform/lanes.h"
#include "text/utf8.h"

#include <stdio.h>

static size_t count_newlines(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (; size >= SCM_COUNTED_BYTES; bytes += SCM_COUNTED_BYTES, size -= SCM_COUNTED_BYTES)
        count += scm_count_in_lanes(bytes, '\n');
    while (size--) count += *bytes++ == '\n';
    return count;
}

/* The line and column of a byte in the buffer. */
static ScmPlace place_of(const ScmPort *port, const uint8_t *byte)
{
    size_t newlines = count_newlines(port->buffer, byte - port->buffer);
    const uint8_t *line = newlines ? byte : port->buffer;
    while (newlines && line[-1] != '\n') line--;
    size_t column = scm_utf8_count(line, byte - line) + (newlines ? 0 : port->place.column);
    return (ScmPlace){port->place.line + newlines, column};
}

/* Moves the unread bytes to the front of the buffer. */
static void drop_what_was_read(ScmPort *port)
{
    if (port->cursor == port->buffer) return;
    size_t kept = scm_port_available(port);
    if (port->uses & SCM_TEXT_USES) port->place = place_of(port, port->cursor);
    port->cursor = memmove(port->buffer, port->cursor, kept);
    port->end = port->cursor + kept;
    scm_port_set_limits(port);
}

/* For a string port whose buffer is empty. False if what comes next is better off in the buffer,
 * where other operations find it too. */
static bool allow_direct_reading(ScmPort *port)
{
    enum { STEP = 256 };
    size_t taken = port->source_taken, left = scm_string_size(port->source) - taken;
    if (left < SCM_LANES || scm_lanes_are_ascii(scm_string_chars(port->source) + taken))
        return false;
    drop_what_was_read(port);
    if (port->direct_end == 0) port->direct_start = taken;
    port->direct_end = taken + (left < STEP + SCM_LANES ? left : STEP);
    return true;
}

static void end_direct_reading(ScmPort *port)
{
    if (port->direct_end == 0) return;
    const uint32_t *chars = scm_string_chars(port->source);
    for (size_t index = port->direct_start; index < port->source_taken; index++) {
        port->place.line += chars[index] == '\n';
        port->place.column = chars[index] == '\n' ? 0 : port->place.column + 1;
    }
    port->direct_start = port->direct_end = 0;
}

enum { MESSAGE_BYTES = 1024 };

static void describe_place(ScmPort *port, size_t offset, char text[MESSAGE_BYTES])
{
    end_direct_reading(port);
    ScmPlace place = port->buffer ? place_of(port, port->cursor + offset) : port->place;
    snprintf(text, MESSAGE_BYTES, "line %zu, column %zu%s%s", place.line + 1, place.column + 1,
             port->name ? " of " : "", port->name ? port->name : "");
}

Value scm_port_place(Value object)
{
    char text[MESSAGE_BYTES];
    describe_place(scm_port_check(object, SCM_READ_TEXT), 0, text);
    return scm_string_from_utf8(text, strlen(text));
}

void scm_fail_input(ScmPort *port, size_t size, size_t offset, const char *cause)
{
    char place[MESSAGE_BYTES], message[2 * MESSAGE_BYTES];
    describe_place(port, offset, place);
    port->cursor += size;
    snprintf(message, sizeof message, "%s at %s", cause, place);
    scm_fail_as(SCM_READ_ERROR, message, SCM_NULL);
}

/* Encodes more of a string port's source. The steps grow as the reading goes on, so the cost of a
 * port follows how much of it is read. A step is never shorter than what is still unread. */
static void take_from_source(ScmPort *port)
{
    enum { LEAST_STEP = 32, USUAL_STEP = 4096, GROWTH = 8 };
    size_t kept = scm_port_available(port), count = LEAST_STEP + GROWTH * port->source_taken;
    size_t left = scm_string_size(port->source) - port->source_taken;
    if (count > USUAL_STEP) count = USUAL_STEP;
    if (count < kept) count = kept;
    if (count > left) count = left;
    size_t needed = kept + SCM_LONGEST_UTF8 * count;
    if (needed > port->capacity) scm_port_enlarge(port, needed + needed / 4);
    const uint32_t *chars = scm_string_chars(port->source) + port->source_taken;
    if (count == left) port->source = 0;
    port->end = scm_utf8_encode(port->end, chars, count);
    port->source_taken += count;
    scm_port_set_limits(port);
}

/* Moves the unread bytes to the front of the buffer, doubles it if they fill it, and reads once. */
bool scm_port_fill(ScmPort *port)
{
    if ((port->descriptor < 0 && !port->source) || port->exhausted) return false;
    if (!port->buffer) scm_file_prepare(port);
    drop_what_was_read(port);
    if (port->source) {
        end_direct_reading(port);
        take_from_source(port);
        return true;
    }
    if (scm_port_available(port) == port->capacity) scm_port_enlarge(port, 2 * port->capacity);
    scm_file_read(port);
    return !port->exhausted;
}

static void skip_byte_order_mark(ScmPort *port)
{
    static const uint8_t mark[] = {0xef, 0xbb, 0xbf};
    /* One byte at a time, so as not to wait for input that the operation does not need. */
    for (size_t i = 0; i < sizeof mark; i++)
        if (!scm_port_has(port, i + 1) || port->cursor[i] != mark[i]) return;
    port->end -= sizeof mark;
    memmove(port->cursor, port->cursor + sizeof mark, scm_port_available(port));
    scm_port_set_limits(port);
}

ScmPort *scm_input_port(Value object, ScmPortUse use)
{
    ScmPort *port = scm_port_check(object, use);
    if (scm_unlikely(port->at_start)) {
        if (use == SCM_READ_TEXT) skip_byte_order_mark(port);
        port->at_start = false;
    }
    return port;
}

size_t scm_port_decode(ScmPort *port, size_t offset, uint32_t *code)
{
    scm_port_has(port, offset + scm_utf8_width(port->cursor[offset]));
    return scm_utf8_decode(port->cursor + offset, scm_port_available(port) - offset, code);
}

static SCM_NOINLINE Value next_char_with_care(Value object, bool consume)
{
    ScmPort *port = scm_input_port(object, SCM_READ_TEXT);
    if (!scm_port_has(port, 1)) return consume ? scm_port_report_end(port) : SCM_EOF;
    uint32_t code;
    size_t width = scm_port_decode(port, 0, &code);
    if (width == 0) scm_fail_input(port, consume, 0, "invalid UTF-8");
    if (consume) port->cursor += width;
    return scm_char(code);
}

Value scm_next_char_slowly(Value object, bool consume)
{
    ScmPort *port = scm_port_state(object);
    if (port->at_start || !scm_port_has_room(port, SCM_READ_TEXT)) {
        if (port->limits[SCM_READ_TEXT] && port->descriptor < 0) {
            if (!port->source || port->source_taken == scm_string_size(port->source))
                return SCM_EOF;
            if (allow_direct_reading(port)) return scm_next_char(object, consume);
        }
        return next_char_with_care(object, consume);
    }
    uint32_t code;
    size_t width = scm_utf8_decode(port->cursor, scm_port_available(port), &code);
    if (width == 0) return next_char_with_care(object, consume);
    if (consume) port->cursor += width;
    return scm_char(code);
}

Value scm_next_u8_slowly(Value object, bool consume)
{
    ScmPort *port = scm_input_port(object, SCM_READ_BYTES);
    if (!scm_port_has(port, 1)) return consume ? scm_port_report_end(port) : SCM_EOF;
    return scm_fixnum(consume ? *port->cursor++ : *port->cursor);
}

/* Consumes `size` bytes and then `skipped` more, and returns the text of the former. */
static Value take_string(ScmPort *port, size_t size, size_t skipped)
{
    size_t fault;
    Value string = scm_utf8_string(port->cursor, size, &fault);
    if (string == SCM_FALSE) scm_fail_input(port, size + skipped, fault, "invalid UTF-8");
    port->cursor += size + skipped;
    return string;
}

/* Tests eight bytes at once for one that is at most '\r'. */
static bool may_end_line(const uint8_t *eight_bytes)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, eight_bytes, sizeof word);
    /* The subtraction sets a high bit that was clear only if some byte is that small. */
    return (word - ones * ('\r' + 1)) & ~word & ones * 0x80;
}

/* The offset of the next CR or LF, or else of the end of the input. */
static size_t find_line_end(ScmPort *port)
{
    size_t at = 0;
    while (scm_port_has(port, at + 1)) {
        const uint8_t *bytes = port->cursor;
        size_t size = scm_port_available(port);
        while (size - at >= 8 && !may_end_line(bytes + at)) at += 8;
        for (size_t stop = size - at < 8 ? size : at + 8; at < stop; at++)
            if (bytes[at] == '\n' || bytes[at] == '\r') return at;
    }
    return at;
}

Value scm_read_line(Value object)
{
    ScmPort *port = scm_input_port(object, SCM_READ_TEXT);
    size_t size = find_line_end(port);
    if (size == scm_port_available(port))
        return size ? take_string(port, size, 0) : scm_port_report_end(port);
    bool is_crlf = port->cursor[size] == '\r' && scm_port_has(port, size + 2) &&
                   port->cursor[size + 1] == '\n';
    return take_string(port, size, is_crlf ? 2 : 1);
}

static size_t at_most_available(ScmPort *port, size_t size)
{
    return scm_port_has(port, size) ? size : scm_port_available(port);
}

Value scm_read_string(Value count, Value object)
{
    size_t wanted = scm_count_argument(count), size = 0;
    ScmPort *port = scm_input_port(object, SCM_READ_TEXT);
    if (wanted > 0 && !scm_port_has(port, 1)) return scm_port_report_end(port);
    for (; wanted > 0 && scm_port_has(port, size + 1); wanted--)
        size += scm_utf8_width(port->cursor[size]);
    return take_string(port, at_most_available(port, size), 0);
}

Value scm_read_unescaped(Value object, Value string, Value start)
{
    ScmPort *port = scm_port_state(object);
    if (!scm_port_has_room(port, SCM_READ_TEXT) || start >= scm_fixnum(scm_string_size(string)))
        return start;
    size_t at = scm_fixnum_value(start), most = scm_string_size(string) - at, count = 0;
    if (most > scm_port_available(port)) most = scm_port_available(port);
    uint32_t *chars = scm_string_chars(string) + at;
    for (const uint8_t *bytes = port->cursor; count < most; count++) {
        uint8_t byte = bytes[count];
        if ((int8_t)byte < ' ' || byte == '"' || byte == '\\') break;
        chars[count] = byte;
    }
    port->cursor += count;
    return scm_fixnum(at + count);
}

Value scm_read_bytevector(Value count, Value object)
{
    size_t wanted = scm_count_argument(count);
    ScmPort *port = scm_input_port(object, SCM_READ_BYTES);
    if (wanted == 0) return scm_make_raw(SCM_BYTEVECTOR, 0);
    size_t size = at_most_available(port, wanted);
    if (size == 0) return scm_port_report_end(port);
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, size);
    memcpy(scm_bytevector_bytes(bytevector), port->cursor, size);
    port->cursor += size;
    return bytevector;
}

Value scm_read_bytevector_into(Value bytevector, Value object, Value start, Value end)
{
    ScmSpan span = scm_bytes_span(bytevector, start, end);
    ScmPort *port = scm_input_port(object, SCM_READ_BYTES);
    size_t done = 0;
    while (done < span.count && scm_port_has(port, 1)) {
        size_t size = scm_port_available(port);
        if (size > span.count - done) size = span.count - done;
        memcpy(scm_bytes(bytevector) + span.start + done, port->cursor, size);
        port->cursor += size;
        done += size;
    }
    return done == 0 && span.count > 0 ? scm_port_report_end(port) : scm_fixnum(done);
}

/* Would a read return at once, with data or with the end of the input? */
static bool can_fill_at_once(const ScmPort *port)
{
    return port->descriptor < 0 || port->exhausted || scm_file_is_ready(port);
}

/* Takes in what has arrived, until there is a whole character or the input ends. False if that
 * would mean waiting. */
static bool gather_char(ScmPort *port)
{
    while (port->cursor == port->end || scm_port_available(port) < scm_utf8_width(*port->cursor)) {
        if (!can_fill_at_once(port)) return false;
        if (!scm_port_fill(port)) break;
    }
    return true;
}

/* The first character may be a byte order mark, and then the one after it must be whole too. */
bool scm_char_ready(Value object)
{
    return gather_char(scm_port_check(object, SCM_READ_TEXT)) &&
           gather_char(scm_input_port(object, SCM_READ_TEXT));
}

bool scm_u8_ready(Value object)
{
    ScmPort *port = scm_port_check(object, SCM_READ_BYTES);
    return port->cursor != port->end || can_fill_at_once(port);
}
