/* Writing long strings to a string port.
 *
 * Text beyond ASCII is slow to encode and then to decode again, so much of it is kept as
 * characters. The port's text is `earlier`, if there is that, and then what its buffer holds.
 */
#include "io/buffers.h"

#include "text/utf8.h"

#include <stdlib.h>

/* Fewer characters are not worth a block from malloc. */
enum { LEAST_WIDE_CHARS = 32 };

static ScmWideText *reserve(ScmPort *port, size_t more)
{
    ScmWideText *text = port->earlier;
    size_t count = text ? text->count : 0, former = text ? text->bytes : 0;
    size_t bytes = sizeof *text + (count + more) * sizeof(uint32_t);
    if (bytes <= former) return text;
    if (bytes < 2 * former) bytes = 2 * former;
    text = scm_port_reallocate(text, former, bytes);
    text->count = count, text->bytes = bytes;
    return port->earlier = text;
}

/* Moves the buffer's text to the end of `earlier`, and leaves room there for `more`. */
static ScmWideText *empty_buffer(ScmPort *port, size_t more)
{
    size_t size = port->cursor - port->buffer;
    ScmWideText *text = reserve(port, size + more);
    for (size_t at = 0; at < size;)
        at += scm_utf8_decode_or_replace(port->buffer + at, size - at, &text->chars[text->count++]);
    port->cursor = port->buffer;
    return text;
}

void scm_put_long_string(ScmPort *port, const uint32_t *chars, size_t count)
{
    size_t size = scm_utf8_size(chars, count);
    size_t buffered = port->cursor - port->buffer;
    if (size > count && (buffered + count >= LEAST_WIDE_CHARS || port->earlier)) {
        ScmWideText *text = empty_buffer(port, count);
        memcpy(text->chars + text->count, chars, count * sizeof *chars);
        text->count += count;
    } else {
        if (scm_port_available(port) < size) scm_port_enlarge(port, 2 * port->capacity + size);
        port->cursor = scm_utf8_encode(port->cursor, chars, count);
    }
}

Value scm_wide_output_string(ScmPort *port)
{
    const ScmWideText *text = empty_buffer(port, 0);
    Value string = scm_make_raw(SCM_STRING, text->count * sizeof(uint32_t));
    memcpy(scm_string_chars(string), text->chars, scm_length(string));
    return string;
}

void scm_release_wide_text(ScmPort *port)
{
    scm_note_external(-(ptrdiff_t)port->earlier->bytes);
    free(port->earlier);
}
