/* Writing characters, strings and bytes. */
#include "io/buffers.h"

#include "data/range.h"
#include "text/utf8.h"

enum { LEAST_GROWTH = 384 };

/* False if the buffer is fixed, so that there can be no more room. */
static bool make_room(ScmPort *port)
{
    if (port->fixed)
        port->exhausted = true;
    else if (port->descriptor >= 0)
        scm_file_flush(port);
    else
        scm_port_enlarge(port, 2 * port->capacity + LEAST_GROWTH);
    return !port->fixed;
}

void scm_port_put_slowly(ScmPort *port, const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    do {
        size_t part = size < scm_port_available(port) ? size : scm_port_available(port);
        memcpy(port->cursor, next, part);
        port->cursor += part;
        next += part;
        size -= part;
    } while (size > 0 && make_room(port));
}

/* Encodes straight into the buffer as many characters as are sure to fit. Near its end, they go one
 * at a time through scm_port_put_slowly. */
void scm_port_put_chars(ScmPort *port, const uint32_t *chars, size_t count)
{
    if (count >= SCM_LONG_STRING && port->put_long) {
        port->put_long(port, chars, count);
        return;
    }
    while (count > 0 && !port->exhausted) {
        size_t part = scm_port_available(port) / SCM_LONGEST_UTF8;
        if (part > count) part = count;
        if (part > 0) {
            port->cursor = scm_utf8_encode(port->cursor, chars, part);
        } else {
            uint8_t bytes[SCM_LONGEST_UTF8];
            part = 1;
            scm_port_put_slowly(port, bytes, scm_utf8_encode(bytes, chars, 1) - bytes);
        }
        chars += part;
        count -= part;
    }
}

void scm_port_finish(ScmPort *port)
{
    if (scm_likely(port->flushing == SCM_FLUSH_WHEN_FULL)) return;
    bool has_line = memchr(port->buffer, '\n', port->cursor - port->buffer);
    if (has_line || port->flushing == SCM_FLUSH_ALWAYS) scm_file_flush(port);
}

static void write_chars(const uint32_t *chars, size_t count, Value object)
{
    ScmPort *port = scm_port_check(object, SCM_WRITE_TEXT);
    scm_port_put_chars(port, chars, count);
    scm_port_finish(port);
}

static void write_bytes(const uint8_t *bytes, size_t size, Value object)
{
    ScmPort *port = scm_port_check(object, SCM_WRITE_BYTES);
    scm_port_put(port, bytes, size);
    scm_port_finish(port);
}

/* A string port that has filled its first buffer keeps further text beyond ASCII as characters. */
static SCM_NOINLINE void put_char_with_care(uint32_t code, Value object)
{
    ScmPort *port = scm_port_check(object, SCM_WRITE_TEXT);
    if (port->put_long && code >= 128)
        port->put_long(port, &code, 1);
    else
        write_chars(&code, 1, object);
}

void scm_put_char_slowly(Value c, Value port)
{
    uint32_t code = scm_char_code(c);
    ScmPort *state = scm_port_state(port);
    ScmWideText *text = state->put_long ? state->earlier : NULL;
    bool is_open = state->limits[SCM_WRITE_TEXT];
    if (is_open && text && state->cursor == state->buffer && scm_wide_text_has_room(text))
        text->chars[text->count++] = code;
    else if (is_open && !text && scm_port_available(state) >= SCM_LONGEST_UTF8)
        state->cursor = scm_utf8_encode_char(state->cursor, code);
    else
        put_char_with_care(code, port);
}

void scm_put_u8_slowly(Value byte, Value port)
{
    if (byte >= scm_fixnum(256)) scm_fail_type("a byte", byte);
    uint8_t raw = (uint8_t)scm_fixnum_value(byte);
    write_bytes(&raw, 1, port);
}

void scm_newline(Value port)
{
    /* Not by scm_put_char, whose slow path would make the smallest programs larger. */
    ScmPort *state = scm_port_state(scm_port_or_current(port, SCM_WRITE_TEXT));
    if (scm_likely(scm_port_has_room(state, SCM_WRITE_TEXT)))
        scm_port_append(state, '\n');
    else
        write_chars(&(uint32_t){'\n'}, 1, port);
}

void scm_write_string(Value string, Value port, Value start, Value end)
{
    ScmSpan span = scm_string_span(string, start, end);
    write_chars(scm_string_chars(string) + span.start, span.count, port);
}

void scm_write_bytevector(Value bytevector, Value port, Value start, Value end)
{
    ScmSpan span = scm_bytes_span(bytevector, start, end);
    write_bytes(scm_bytes(bytevector) + span.start, span.count, port);
}

void scm_flush_output_port(Value object)
{
    object = scm_port_or_current(object, SCM_WRITE_TEXT);
    bool is_binary = scm_port_state(object)->uses & SCM_BYTE_USES;
    ScmPort *port = scm_port_check(object, is_binary ? SCM_WRITE_BYTES : SCM_WRITE_TEXT);
    if (port->descriptor >= 0) scm_file_flush(port);
}
