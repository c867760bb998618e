/* Ports. A port object starts with the address of its ScmPort, which looks like a fixnum. That of a
 * file never moves, and is closed and freed when the object dies. That of a port in memory moves
 * with the heap.
 *
 * Every port buffers bytes, and text is UTF-8. Unread input lies from `cursor` to `end`; unwritten
 * output lies from `buffer` to `cursor`. Long text beyond ASCII goes round the buffer of a string
 * port: input is read straight from its source, and long_strings.c keeps output as characters.
 *
 * A byte or an ASCII character passes inline while the cursor is below the limit for that use, and
 * so does a character of two bytes that is read. The limit is `end`, or else NULL wherever more
 * must be done: for a use that the port does not allow, before a file has its buffer, once the port
 * is closed, and on output that is flushed eagerly.
 */
#ifndef SCM_IO_PORTS_H
#define SCM_IO_PORTS_H

#include "heap/heap.h"
#include "text/utf8.h"

#pragma GCC visibility push(hidden)

typedef enum { SCM_READ_TEXT, SCM_READ_BYTES, SCM_WRITE_TEXT, SCM_WRITE_BYTES } ScmPortUse;

typedef enum { SCM_FLUSH_WHEN_FULL, SCM_FLUSH_LINES, SCM_FLUSH_ALWAYS } ScmFlushing;

/* Both count from zero. */
typedef struct {
    size_t line, column;
} ScmPlace;

/* Recoding turns one byte into at most this many. */
#define SCM_RECODED_GROWTH 3

typedef struct ScmPort {
    uint8_t *cursor;
    uint8_t *limits[SCM_WRITE_BYTES + 1];
    uint8_t *end; /* of the data for input, and of the buffer for output */
    uint8_t *buffer;
    size_t capacity;
    int descriptor; /* -1 for a port in memory */
    uint8_t uses;   /* a bit for each ScmPortUse */
    bool closed;
    bool fixed;     /* the buffer is a caller's, and what does not fit is dropped */
    bool exhausted; /* input met an end that is yet to be reported, or a fixed buffer is full */
    bool at_start;  /* nothing has been read from the file, so a byte order mark may come */
    bool fold_case;
    uint8_t flushing; /* an ScmFlushing */
    uint8_t held[3], held_count;
    /* Turns the last `size` bytes that were read into UTF-8, or is NULL. It may hold back the start
     * of a character until the rest arrives. */
    void (*recode)(struct ScmPort *port, size_t size);
    ScmPlace place;                  /* of the buffer's first byte */
    const char *name;                /* NULL for a port in memory */
    Value source;                    /* a string that is not all in the buffer yet, or 0 */
    /* While the buffer is empty, the source may be read directly up to the second index. `place`
     * then leaves out what was taken from the first on. Otherwise both are zero. */
    size_t direct_start, direct_end;
    /* NULL but for a string output port. */
    void (*put_long)(struct ScmPort *port, const uint32_t *chars, size_t count);
    union {
        struct {
            struct ScmPort *previous, *next; /* among the open files */
        };
        struct {
            size_t source_taken;
            struct ScmWideText *earlier;
        };
    };
} ScmPort;

enum { SCM_CURRENT_INPUT, SCM_CURRENT_OUTPUT, SCM_CURRENT_ERROR };
extern Value scm_current_ports[3];

#define scm_is_port_number(which) ((which) <= scm_fixnum(SCM_CURRENT_ERROR))
#define scm_current_port(which) (scm_current_ports[scm_fixnum_value(which)])
void scm_set_current_port(Value which, Value port);

/* Compiled code spells an omitted argument as a constant, so this costs nothing at run time. */
#define scm_given_port(port, which) \
    (__builtin_constant_p(port) && (port) == SCM_ABSENT ? scm_current_ports[which] : (port))

#define scm_port_state(port) ((ScmPort *)scm_fields(port)[0])
#define scm_port_has_room(state, use) ((Value)(state)->cursor < (Value)(state)->limits[use])

#define scm_eof_object() SCM_EOF
bool scm_is_input_port(Value value);
bool scm_is_output_port(Value value);
bool scm_is_textual_port(Value value);
bool scm_is_binary_port(Value value);
bool scm_input_port_open(Value port);
bool scm_output_port_open(Value port);
void scm_close_port(Value port);
void scm_close_input_port(Value port);
void scm_close_output_port(Value port);

Value scm_open_input_string(Value string);
Value scm_open_output_string(void);
Value scm_get_output_string(Value port);
Value scm_open_input_bytevector(Value bytevector);
Value scm_open_output_bytevector(void);
Value scm_get_output_bytevector(Value port);

/* These four are called like compiled procedures, since they may collect. */
Value scm_open_input_file(Value name);
Value scm_open_output_file(Value name);
Value scm_open_binary_input_file(Value name);
Value scm_open_binary_output_file(Value name);
bool scm_file_exists(Value name);
void scm_delete_file(Value name);

/* Input. */

Value scm_next_char_slowly(Value port, bool consume);
Value scm_next_u8_slowly(Value port, bool consume);

SCM_INLINE Value scm_next_char(Value port, bool consume)
{
    ScmPort *state = scm_port_state(port);
    uint8_t *next = state->cursor;
    if (scm_unlikely(!scm_port_has_room(state, SCM_READ_TEXT))) {
        size_t index = state->source_taken;
        if (scm_unlikely(index >= state->direct_end)) return scm_next_char_slowly(port, consume);
        if (consume) state->source_taken = index + 1;
        return scm_char(scm_string_chars(state->source)[index]);
    }
    uint32_t code = *next++;
    if (scm_unlikely(code >= 128)) {
        code = next < state->end ? scm_utf8_decode_two(next++ - 1) : 0;
        if (scm_unlikely(code < 128)) return scm_next_char_slowly(port, consume);
    }
    if (consume) state->cursor = next;
    return scm_char(code);
}

SCM_INLINE Value scm_next_u8(Value port, bool consume)
{
    ScmPort *state = scm_port_state(port);
    if (scm_unlikely(!scm_port_has_room(state, SCM_READ_BYTES)))
        return scm_next_u8_slowly(port, consume);
    return scm_fixnum(consume ? *state->cursor++ : *state->cursor);
}

#define scm_read_char(port) scm_next_char(scm_given_port(port, SCM_CURRENT_INPUT), true)
#define scm_peek_char(port) scm_next_char(scm_given_port(port, SCM_CURRENT_INPUT), false)
#define scm_read_u8(port) scm_next_u8(scm_given_port(port, SCM_CURRENT_INPUT), true)
#define scm_peek_u8(port) scm_next_u8(scm_given_port(port, SCM_CURRENT_INPUT), false)

Value scm_read_line(Value port);
Value scm_read_string(Value count, Value port);
Value scm_read_bytevector(Value count, Value port);
Value scm_read_bytevector_into(Value bytevector, Value port, Value start, Value end);
/* Moves buffered text into `string` from the index `start`, and returns the next index. It stops at
 * a double quote, a backslash, a control character or one that is not ASCII. */
Value scm_read_unescaped(Value port, Value string, Value start);
/* Where the next character is, as in "line 2, column 7 of data.json". */
Value scm_port_place(Value port);
void scm_recode_port(Value port, Value encoding);
bool scm_char_ready(Value port);
bool scm_u8_ready(Value port);

/* Output. */

void scm_put_char_slowly(Value c, Value port);
void scm_put_u8_slowly(Value byte, Value port);

/* The byte is stored before the cursor passes it, as a signal may flush the port in between. */
SCM_INLINE void scm_port_append(ScmPort *state, uint8_t byte)
{
    uint8_t *next = state->cursor;
    *next = byte;
    state->cursor = next + 1;
}

SCM_INLINE void scm_put_char(Value c, Value port)
{
    ScmPort *state = scm_port_state(port);
    if (scm_likely(c < scm_char(128) && scm_port_has_room(state, SCM_WRITE_TEXT)))
        scm_port_append(state, (uint8_t)scm_char_code(c));
    else
        scm_put_char_slowly(c, port);
}

SCM_INLINE void scm_put_u8(Value byte, Value port)
{
    ScmPort *state = scm_port_state(port);
    if (scm_likely(byte < scm_fixnum(256) && scm_port_has_room(state, SCM_WRITE_BYTES)))
        scm_port_append(state, (uint8_t)scm_fixnum_value(byte));
    else
        scm_put_u8_slowly(byte, port);
}

#define scm_write_char(c, port) scm_put_char(c, scm_given_port(port, SCM_CURRENT_OUTPUT))
#define scm_write_u8(byte, port) scm_put_u8(byte, scm_given_port(port, SCM_CURRENT_OUTPUT))

void scm_newline(Value port);
void scm_write_string(Value string, Value port, Value start, Value end);
void scm_write_bytevector(Value bytevector, Value port, Value start, Value end);
void scm_flush_output_port(Value port);

/* Flushes every open output port. False, with a message on standard error, if output was lost. */
bool scm_flush_all(void);
/* Set in place of that message if a standard port's reader has gone, and no handler was told. */
extern bool scm_pipe_was_closed;
/* If a host sets this, it gets what is written to standard output and standard error. */
extern void (*scm_output_hook)(int descriptor, const uint8_t *bytes, size_t size);

#pragma GCC visibility pop

#endif
