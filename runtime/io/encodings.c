/* Input that is not clean UTF-8. It is recoded as it arrives, so a port's buffer holds only UTF-8,
 * and no operation needs to know. */
#include "io/buffers.h"

#include "text/utf8.h"

enum { STRICT, LATIN_1, REPLACING };
enum { REPLACEMENT = 0xfffd };

/* Could these bytes be the beginning of a longer character? */
static bool is_unfinished(const uint8_t *bytes, size_t size)
{
    for (size_t i = 1; i < size && i < SCM_LONGEST_UTF8; i++)
        if (!scm_utf8_continues(bytes[i])) return false;
    return size < scm_utf8_width(bytes[0]);
}

/* Recodes the last `size` bytes in the buffer, together with those held back before them. */
static void recode(ScmPort *port, size_t size, bool is_latin_1)
{
    size_t total = port->held_count + size;
    if (total == 0) return;
    size_t needed = port->end - port->buffer - size + SCM_RECODED_GROWTH * total;
    if (needed > port->capacity) scm_port_enlarge(port, needed);
    /* From the far end of the room, the bytes are read before the result can reach them. */
    uint8_t *end = port->buffer + needed, *next = end - total;
    port->end -= size;
    memmove(end - size, port->end, size);
    memcpy(next, port->held, port->held_count);
    while (next < end) {
        uint32_t code = *next;
        if (code < 0x80) {
            *port->end++ = *next++;
            continue;
        }
        if (!is_latin_1 && !port->exhausted && is_unfinished(next, end - next)) break;
        size_t width = is_latin_1 ? 1 : scm_utf8_decode(next, end - next, &code);
        if (width == 0) code = REPLACEMENT, width = 1;
        next += width;
        port->end = scm_utf8_encode(port->end, &code, 1);
    }
    port->held_count = end - next;
    memcpy(port->held, next, port->held_count);
    /* What was held at the end of the input is text, and the end must be met again after it. */
    if (size == 0) port->exhausted = false;
}

static void from_latin_1(ScmPort *port, size_t size) { recode(port, size, true); }
static void replace_faults(ScmPort *port, size_t size) { recode(port, size, false); }

void scm_recode_port(Value object, Value encoding)
{
    ScmPort *port = scm_port_check(object, SCM_READ_TEXT);
    void (*wanted)(ScmPort *, size_t) = encoding == scm_fixnum(LATIN_1)     ? from_latin_1
                                        : encoding == scm_fixnum(REPLACING) ? replace_faults
                                                                            : NULL;
    if (port->descriptor < 0 || port->recode == wanted) return;
    if (port->recode) scm_fail_on("the port has another encoding already", object);
    wanted(port, scm_port_available(port));
    port->recode = wanted;
    scm_port_set_limits(port);
}
