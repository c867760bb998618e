/* The life of a port, the current ports, and ports in memory. */
#include "io/buffers.h"

#include "data/numeric_vectors.h"
#include "platform/lanes.h"
#include "text/utf8.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64, SOME_CHARS = 64, FIRST_CHARS = 256 };

/* The fields of a port object. A port on a descriptor has only the first. */
enum { STATE, STORAGE, SOURCE, MEMORY_PORT_FIELDS };

/* These carry both text and bytes, since a program has no other way to pass bytes down a pipe. */
ScmPort scm_standard_ports[3] = {
    {.descriptor = 0, .uses = SCM_INPUT_USES, .at_start = true, .name = "standard input"},
    {.descriptor = 1, .uses = SCM_OUTPUT_USES, .name = "standard output"},
    {.descriptor = 2, .uses = SCM_OUTPUT_USES, .name = "standard error"},
};

#define STANDARD_OBJECT(index) \
    {SCM_HEADER(SCM_PORT, 1), (Value)&scm_standard_ports[index]}
static Value standard_objects[3][2] = {STANDARD_OBJECT(0), STANDARD_OBJECT(1), STANDARD_OBJECT(2)};

Value scm_current_ports[3] = {
    SCM_TAGGED(standard_objects[0], SCM_TAG_OBJECT),
    SCM_TAGGED(standard_objects[1], SCM_TAG_OBJECT),
    SCM_TAGGED(standard_objects[2], SCM_TAG_OBJECT),
};

void scm_set_current_port(Value which, Value port)
{
    static bool rooted;
    if (!rooted) scm_add_roots(scm_current_ports, 3);
    rooted = true;
    scm_current_port(which) = port;
}

static bool has_separate_buffer(const ScmPort *port)
{
    return port->buffer != (const uint8_t *)(port + 1);
}

static void release_buffer(void *resource)
{
    ScmPort *port = resource;
    if (!has_separate_buffer(port)) return;
    scm_note_external(-(ptrdiff_t)port->capacity);
    free(port->buffer);
}

static void release_memory_port(void *resource)
{
    ScmPort *port = resource;
    if (port->earlier) scm_release_wide_text(port);
    release_buffer(port);
}

static void release(void *resource)
{
    ScmPort *port = resource;
    if (port->descriptor >= 0 && !port->closed) scm_file_abandon(port);
    release_buffer(port);
    scm_note_external(-(ptrdiff_t)sizeof(ScmPort));
    free(port);
}

SCM_INLINE void start_port(Value object, ScmPort *port, ScmPortUse use, size_t extra)
{
    uint8_t *buffer = (uint8_t *)(port + 1);
    /* Copying is quicker than the instruction with which C compilers would clear it. */
    static const ScmPort blank = {.descriptor = -1};
    memcpy(port, (const ScmPort *volatile){&blank}, sizeof blank);
    port->cursor = port->buffer = buffer;
    port->end = port->limits[use] = buffer + extra;
    port->capacity = extra;
    port->uses = SCM_USE(use);
    scm_fields(object)[STATE] = (Value)port;
}

Value scm_make_port(ScmPortUse use, size_t extra)
{
    Value object = scm_make_object(SCM_PORT, 1);
    scm_fields(object)[STATE] = 0;
    scm_note_external(sizeof(ScmPort) + extra);
    ScmPort *port = malloc(sizeof(ScmPort) + extra);
    if (!port) {
        scm_note_external(-(ptrdiff_t)(sizeof(ScmPort) + extra));
        scm_fail_memory();
    }
    start_port(object, port, use, extra);
    scm_on_death(object, release, port);
    return object;
}

/* Mends the addresses in a port in memory, after the collector has moved it or its source. */
static void *follow(Value object)
{
    ScmPort *former = scm_port_state(object);
    ScmPort *port = (ScmPort *)scm_fields(scm_fields(object)[STORAGE]);
    scm_fields(object)[STATE] = (Value)port;
    if (port->source) port->source = scm_fields(object)[SOURCE];
    if (port->buffer == (uint8_t *)(former + 1)) {
        uint8_t *buffer = (uint8_t *)(port + 1);
        port->cursor = buffer + (port->cursor - port->buffer);
        port->end = buffer + (port->end - port->buffer);
        port->buffer = buffer;
        scm_port_set_limits(port);
    }
    return port;
}

/* Such ports are made by the million, so the ScmPort and its first buffer of `extra` bytes lie in
 * the heap, in a bytevector that only the port object holds. */
SCM_INLINE Value make_memory_port(ScmPortUse use, size_t extra)
{
    Value storage = scm_make_raw(SCM_BYTEVECTOR, sizeof(ScmPort) + extra);
    Value object = scm_make_object(SCM_PORT, MEMORY_PORT_FIELDS);
    scm_fields(object)[STORAGE] = storage;
    scm_fields(object)[SOURCE] = SCM_FALSE;
    start_port(object, (ScmPort *)scm_fields(storage), use, extra);
    scm_watch(object, release_memory_port, scm_port_state(object), follow);
    return object;
}

void scm_port_set_limits(ScmPort *port)
{
    bool is_fast = !port->closed && port->flushing == SCM_FLUSH_WHEN_FULL;
    for (int use = SCM_READ_TEXT; use <= SCM_WRITE_BYTES; use++)
        port->limits[use] = is_fast && port->uses & SCM_USE(use) ? port->end : NULL;
}

void *scm_port_reallocate(void *block, size_t former_bytes, size_t bytes)
{
    ptrdiff_t growth = bytes - former_bytes;
    scm_note_external(growth);
    block = realloc(block, bytes);
    if (block) return block;
    scm_note_external(-growth);
    scm_fail_memory();
}

/* The first buffer is part of the block that holds the ScmPort, so it is copied and not
 * reallocated. */
void scm_port_enlarge(ScmPort *port, size_t capacity)
{
    size_t cursor = port->cursor - port->buffer, end = port->end - port->buffer;
    bool is_separate = has_separate_buffer(port);
    uint8_t *buffer = scm_port_reallocate(is_separate ? port->buffer : NULL,
                                          is_separate ? port->capacity : 0, capacity);
    if (!is_separate) memcpy(buffer, port->buffer, port->capacity);
    port->buffer = buffer;
    port->capacity = capacity;
    port->cursor = buffer + cursor;
    port->end = buffer + (port->uses & SCM_OUTPUT_USES ? capacity : end);
    scm_port_set_limits(port);
}

static SCM_NORETURN SCM_COLD void refuse(Value port, ScmPortUse use)
{
    static const char *const descriptions[] = {
        [SCM_READ_TEXT] = "a textual input port",
        [SCM_READ_BYTES] = "a binary input port",
        [SCM_WRITE_TEXT] = "a textual output port",
        [SCM_WRITE_BYTES] = "a binary output port",
    };
    if (!(scm_port_state(port)->uses & SCM_USE(use))) scm_fail_type(descriptions[use], port);
    scm_fail_on("the port is closed", port);
}

ScmPort *scm_port_check(Value object, ScmPortUse use)
{
    object = scm_port_or_current(object, use);
    ScmPort *port = scm_port_state(object);
    if (scm_likely(port->limits[use])) return port;
    if (port->closed || !(port->uses & SCM_USE(use))) refuse(object, use);
    if (!port->buffer && use >= SCM_WRITE_TEXT) scm_file_prepare(port);
    return port;
}

static bool allows(Value value, int uses)
{
    return scm_is_port(value) && scm_port_state(value)->uses & uses;
}

bool scm_is_input_port(Value value) { return allows(value, SCM_INPUT_USES); }
bool scm_is_output_port(Value value) { return allows(value, SCM_OUTPUT_USES); }
bool scm_is_textual_port(Value value) { return allows(value, SCM_TEXT_USES); }
bool scm_is_binary_port(Value value) { return allows(value, SCM_BYTE_USES); }

static bool is_open(Value port) { return !scm_port_state(port)->closed; }

bool scm_input_port_open(Value port) { return scm_is_input_port(port) && is_open(port); }
bool scm_output_port_open(Value port) { return scm_is_output_port(port) && is_open(port); }

void scm_close_port(Value object)
{
    ScmPort *port = scm_port_state(object);
    if (port->closed) return;
    port->closed = true;
    port->direct_end = 0;
    scm_port_set_limits(port);
    /* A port in memory keeps its buffer, for get-output-string. */
    if (port->descriptor < 0) return;
    int error = scm_file_close(port);
    if (error) scm_fail_file("write to", port->name, error);
}

void scm_close_input_port(Value port)
{
    if (!scm_is_input_port(port)) scm_fail_type("an input port", port);
    scm_close_port(port);
}

void scm_close_output_port(Value port)
{
    if (!scm_is_output_port(port)) scm_fail_type("an output port", port);
    scm_close_port(port);
}

/* Of a long string, at most the start is encoded now. input.c takes the rest from the source. */
Value scm_open_input_string(Value string)
{
    const uint32_t *chars = scm_string_chars(string);
    size_t count = scm_string_size(string);
    bool is_long = count > SOME_CHARS;
    size_t room = SCM_LONGEST_UTF8 * (count < FIRST_CHARS ? count : FIRST_CHARS);
    Value object = make_memory_port(SCM_READ_TEXT, room);
    ScmPort *port = scm_port_state(object);
    if (is_long) {
        port->source = scm_fields(object)[SOURCE] = string;
        port->source_taken = count = scm_lanes_are_ascii(chars) ? SCM_LANES : 0;
    }
    port->end = port->limits[SCM_READ_TEXT] = scm_utf8_encode(port->buffer, chars, count);
    return object;
}

Value scm_open_input_bytevector(Value bytevector)
{
    size_t size = scm_byte_count(bytevector);
    Value port = make_memory_port(SCM_READ_BYTES, size);
    memcpy(scm_port_state(port)->buffer, scm_bytes(bytevector), size);
    return port;
}

Value scm_open_output_string(void)
{
    Value port = make_memory_port(SCM_WRITE_TEXT, FIRST_CAPACITY);
    scm_port_state(port)->put_long = scm_put_long_string;
    return port;
}

Value scm_open_output_bytevector(void) { return make_memory_port(SCM_WRITE_BYTES, FIRST_CAPACITY); }

static ScmPort *memory_output(Value object, ScmPortUse use, const char *description)
{
    ScmPort *port = scm_port_state(object);
    if (port->descriptor >= 0 || port->uses != SCM_USE(use)) scm_fail_type(description, object);
    return port;
}

Value scm_get_output_string(Value object)
{
    ScmPort *port = memory_output(object, SCM_WRITE_TEXT, "a string output port");
    if (port->earlier) return scm_wide_output_string(port);
    return scm_string_from_utf8((const char *)port->buffer, port->cursor - port->buffer);
}

Value scm_get_output_bytevector(Value object)
{
    ScmPort *port = memory_output(object, SCM_WRITE_BYTES, "a bytevector output port");
    Value bytevector = scm_make_raw(SCM_BYTEVECTOR, port->cursor - port->buffer);
    memcpy(scm_bytevector_bytes(bytevector), port->buffer, scm_length(bytevector));
    return bytevector;
}
