/* What the parts of the port system, the reader and the printer share. */
#ifndef SCM_IO_BUFFERS_H
#define SCM_IO_BUFFERS_H

#include "io/ports.h"

#include "heap/fail.h"

#include <string.h>

#pragma GCC visibility push(hidden)

#define SCM_USE(use) (1 << (use))
enum {
    SCM_INPUT_USES = SCM_USE(SCM_READ_TEXT) | SCM_USE(SCM_READ_BYTES),
    SCM_OUTPUT_USES = SCM_USE(SCM_WRITE_TEXT) | SCM_USE(SCM_WRITE_BYTES),
    SCM_TEXT_USES = SCM_USE(SCM_READ_TEXT) | SCM_USE(SCM_WRITE_TEXT),
    SCM_BYTE_USES = SCM_USE(SCM_READ_BYTES) | SCM_USE(SCM_WRITE_BYTES),
};

/* ports.c */

extern ScmPort scm_standard_ports[3];

SCM_INLINE Value scm_port_or_current(Value port, ScmPortUse use)
{
    if (port != SCM_ABSENT) return port;
    return scm_current_ports[use < SCM_WRITE_TEXT ? SCM_CURRENT_INPUT : SCM_CURRENT_OUTPUT];
}

/* A port that never moves and has no descriptor yet. Its buffer is `extra` bytes after its ScmPort,
 * and both count towards the heap limit. */
Value scm_make_port(ScmPortUse use, size_t extra);
/* Like realloc, for memory that counts towards the heap limit. Fails if there is none. */
void *scm_port_reallocate(void *block, size_t former_bytes, size_t bytes);
/* Gives the buffer a larger capacity, and keeps what it holds. */
void scm_port_enlarge(ScmPort *port, size_t capacity);
/* Must follow any change to `end`. */
void scm_port_set_limits(ScmPort *port);
/* The state of `port`, or of the current port if that is SCM_ABSENT. Fails unless it is open and
 * allows the use. */
ScmPort *scm_port_check(Value port, ScmPortUse use);

/* files.c. A result of type int is zero or an errno. */

extern size_t scm_open_file_count; /* not counting the standard ports */

/* Puts a port on the list of open files. */
void scm_file_enlist(ScmPort *port);
/* Gives a port on a descriptor its buffer. */
void scm_file_prepare(ScmPort *port);
/* Reads once into the room after `end`. */
void scm_file_read(ScmPort *port);
bool scm_file_is_ready(const ScmPort *port);
/* Writes out the buffer. If that fails, the rest of it is dropped. */
void scm_file_flush(ScmPort *port);
int scm_file_close(ScmPort *port);
/* Closes a port that the program can no longer reach. */
void scm_file_abandon(ScmPort *port);
/* Writes what it can of every buffer, and reports nothing. A signal handler may call it. */
void scm_salvage_output(void);
SCM_NORETURN void scm_fail_file(const char *action, const char *name, int error);

/* file_system.c */

/* A file's name as a C string, which lasts until the next collection. */
const char *scm_checked_path(Value name);
/* A port that has no descriptor or buffer yet. */
Value scm_make_file_port(const char *name, ScmPortUse use);

/* input.c. Offsets count from the cursor, since filling moves the buffer. */

/* Like scm_port_check, and skips a byte order mark before a file's first text. */
ScmPort *scm_input_port(Value port, ScmPortUse use);
/* Reads more, and keeps all from the cursor on. False at the end of the input. */
bool scm_port_fill(ScmPort *port);

#define scm_port_available(port) ((size_t)((port)->end - (port)->cursor))

/* Reads until `size` bytes lie after the cursor. False if the input ends first. */
SCM_INLINE bool scm_port_has(ScmPort *port, size_t size)
{
    while (scm_unlikely(scm_port_available(port) < size))
        if (!scm_port_fill(port)) return false;
    return true;
}

/* The end-of-file object. After this, a terminal or a growing file may give more. */
SCM_INLINE Value scm_port_report_end(ScmPort *port)
{
    port->exhausted = false;
    return SCM_EOF;
}

/* Decodes the character whose first byte is at `offset`. Returns its width, or 0 if invalid. */
size_t scm_port_decode(ScmPort *port, size_t offset, uint32_t *code);
/* Consumes `size` bytes, and raises a read error that names the place of `offset`. */
SCM_NORETURN SCM_COLD void scm_fail_input(ScmPort *port, size_t size, size_t offset,
                                          const char *cause);

/* long_strings.c. The last two take a port that has `earlier`. */

enum { SCM_LONG_STRING = 16 };

typedef struct ScmWideText {
    size_t count, bytes; /* of the characters, and of this whole block */
    uint32_t chars[];
} ScmWideText;

#define scm_wide_text_has_room(text) \
    (sizeof(ScmWideText) + (text)->count * sizeof(uint32_t) < (text)->bytes)

void scm_put_long_string(ScmPort *port, const uint32_t *chars, size_t count);
Value scm_wide_output_string(ScmPort *port);
void scm_release_wide_text(ScmPort *port);

/* output.c */

void scm_port_put_slowly(ScmPort *port, const void *bytes, size_t size);
void scm_port_put_chars(ScmPort *port, const uint32_t *chars, size_t count);
/* Ends an operation, by flushing if the port is one that should. */
void scm_port_finish(ScmPort *port);

SCM_INLINE void scm_port_put(ScmPort *port, const void *bytes, size_t size)
{
    if (scm_unlikely(scm_port_available(port) < size)) {
        scm_port_put_slowly(port, bytes, size);
        return;
    }
    memcpy(port->cursor, bytes, size);
    port->cursor += size;
}

#define scm_port_put_text(port, text) scm_port_put(port, text, strlen(text))

#pragma GCC visibility pop

#endif
