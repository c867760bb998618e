/* Ports on POSIX file descriptors, and the file system.
 *
 * Output that cannot be written is reported once. During an operation of the program's, that is by
 * a file error. At exit, or when a dead port is closed, nothing could catch one, so it is by a
 * message on standard error, with a failing exit status to follow.
 */
#include "io/buffers.h"

#include "platform/resources.h"
#include "text/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64 * 1024, SPARE_DESCRIPTORS = 8 };

void (*scm_output_hook)(int descriptor, const uint8_t *bytes, size_t size);

static ScmPort *open_files;
static size_t open_file_count;
static bool output_was_lost;

static bool is_standard(const ScmPort *port)
{
    return port->descriptor < 3 && port == &scm_standard_ports[port->descriptor];
}

void scm_fail_file(const char *action, const char *name, int error)
{
    char cause[200];
    snprintf(cause, sizeof cause, "cannot %s the file (%s)", action, strerror(error));
    Value irritants = scm_make_pair(scm_string_from_utf8(name, strlen(name)), SCM_NULL);
    scm_fail_as(SCM_FILE_ERROR, cause, irritants);
}

void scm_file_prepare(ScmPort *port)
{
    if (port->uses & SCM_OUTPUT_USES) {
        /* A closed pipe or a limit on file size should be an error like any other. */
        if (!scm_output_hook) {
            signal(SIGPIPE, SIG_IGN);
            signal(SIGXFSZ, SIG_IGN);
        }
        if (port == &scm_standard_ports[SCM_CURRENT_ERROR])
            port->flushing = SCM_FLUSH_ALWAYS;
        else if (isatty(port->descriptor))
            port->flushing = SCM_FLUSH_LINES;
    }
    scm_port_enlarge(port, BUFFER_BYTES);
}

/* Is a call that just failed worth repeating? Waits for a descriptor that does not block. */
static bool may_retry(const ScmPort *port, short event)
{
    if (errno != EAGAIN) return errno == EINTR;
    poll(&(struct pollfd){.fd = port->descriptor, .events = event}, 1, -1);
    return true;
}

static ssize_t write_some(const ScmPort *port, const uint8_t *bytes, size_t size)
{
    if (!scm_output_hook || !is_standard(port)) return write(port->descriptor, bytes, size);
    scm_output_hook(port->descriptor, bytes, size);
    return size;
}

/* Writes out the buffer, and returns zero or an errno. What cannot be written stays in it. Standard
 * output goes before standard error, so that the two appear in order. */
static int drain(ScmPort *port)
{
    if (!(port->uses & SCM_OUTPUT_USES) || port->cursor == port->buffer) return 0;
    if (port == &scm_standard_ports[SCM_CURRENT_ERROR])
        drain(&scm_standard_ports[SCM_CURRENT_OUTPUT]);
    uint8_t *next = port->buffer;
    int error = 0;
    while (next < port->cursor && !error) {
        ssize_t written = write_some(port, next, port->cursor - next);
        if (written >= 0)
            next += written;
        else if (!may_retry(port, POLLOUT))
            error = errno;
    }
    memmove(port->buffer, next, port->cursor - next);
    port->cursor -= next - port->buffer;
    return error;
}

static int drain_or_drop(ScmPort *port)
{
    int error = drain(port);
    if (error) port->cursor = port->buffer;
    return error;
}

void scm_file_flush(ScmPort *port)
{
    int error = drain_or_drop(port);
    if (error) scm_fail_file("write to", port->name, error);
}

/* Whoever supplies standard input may be waiting for a prompt. */
static void show_prompt(const ScmPort *port)
{
    if (is_standard(port)) drain(&scm_standard_ports[SCM_CURRENT_OUTPUT]);
}

void scm_file_read(ScmPort *port)
{
    show_prompt(port);
    size_t room = port->buffer + port->capacity - port->end;
    ssize_t size;
    while ((size = read(port->descriptor, port->end, room)) < 0)
        if (!may_retry(port, POLLIN)) scm_fail_file("read", port->name, errno);
    port->end += size;
    port->exhausted = size == 0;
    scm_port_set_limits(port);
}

bool scm_file_is_ready(const ScmPort *port)
{
    show_prompt(port);
    return poll(&(struct pollfd){.fd = port->descriptor, .events = POLLIN}, 1, 0) > 0;
}

/* Flushes, closes the descriptor, takes the port off the list of open files and frees
 * its buffer. */
int scm_file_close(ScmPort *port)
{
    int error = drain_or_drop(port);
    /* A standard descriptor stays open, for messages and for a host. */
    if (is_standard(port)) return error;
    if (close(port->descriptor) < 0 && !error && port->uses & SCM_OUTPUT_USES) error = errno;

    *(port->previous ? &port->previous->next : &open_files) = port->next;
    if (port->next) port->next->previous = port->previous;
    open_file_count--;

    scm_note_external(-(ptrdiff_t)port->capacity);
    free(port->buffer);
    port->buffer = port->cursor = port->end = NULL;
    port->capacity = 0;
    return error;
}

static void report_loss(const ScmPort *port, int error)
{
    if (!error) return;
    output_was_lost = true;
    dprintf(STDERR_FILENO, "error: cannot write to %s: %s\n", port->name, strerror(error));
}

void scm_file_abandon(ScmPort *port) { report_loss(port, scm_file_close(port)); }

bool scm_flush_all(void)
{
    for (ScmPort *port = open_files; port; port = port->next)
        report_loss(port, drain_or_drop(port));
    for (ScmPort *port = scm_standard_ports; port < scm_standard_ports + 3; port++)
        report_loss(port, drain_or_drop(port));
    bool is_complete = !output_was_lost;
    output_was_lost = false;
    return is_complete;
}

/* NULL for a name with a zero character, which no file has. */
static const char *path_of(Value name)
{
    Value bytes = scm_string_as_utf8(name);
    const char *path = (const char *)scm_bytevector_bytes(bytes);
    return strlen(path) == scm_length(bytes) ? path : NULL;
}

static const char *checked_path(Value name)
{
    const char *path = path_of(name);
    if (path) return path;
    scm_fail_as(SCM_FILE_ERROR, "a file name cannot hold a null character",
                scm_make_pair(name, SCM_NULL));
}

/* A helper cannot collect, so when descriptors are about to run out, this has the next poll close
 * the dead ports. `latest` is the descriptor just opened. */
static void keep_descriptors_spare(int latest)
{
    size_t used = open_file_count > (size_t)latest ? open_file_count : (size_t)latest;
    if (used + SPARE_DESCRIPTORS >= scm_descriptor_limit()) scm_request_full_collection();
}

static int open_descriptor(const char *path, ScmPortUse use)
{
    int flags = use < SCM_WRITE_TEXT ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
    int descriptor;
    while ((descriptor = open(path, flags | O_CLOEXEC, 0666)) < 0)
        if (errno != EINTR) scm_fail_file("open", path, errno);
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(descriptor);
        scm_fail_file("open", path, EISDIR);
    }
    return descriptor;
}

/* Opens a file as a port that has no buffer yet, and adds it to the list of open files. */
static Value open_file(Value name, ScmPortUse use)
{
    const char *path = checked_path(name);
    /* The port comes first, so that no descriptor leaks if it cannot be made. The room after
     * it then holds the name, and the real buffer comes with the first use. */
    Value object = scm_make_port(use, strlen(path) + 1);
    ScmPort *port = scm_port_state(object);
    port->descriptor = open_descriptor(path, use);
    port->name = strcpy((char *)port->buffer, path);
    scm_note_external(-(ptrdiff_t)port->capacity);
    port->buffer = port->cursor = port->end = port->limits[use] = NULL;
    port->capacity = 0;

    port->next = open_files;
    if (open_files) open_files->previous = port;
    open_files = port;
    open_file_count++;
    keep_descriptors_spare(port->descriptor);
    return object;
}

Value scm_open_input_file(Value name) { return open_file(name, SCM_READ_TEXT); }
Value scm_open_output_file(Value name) { return open_file(name, SCM_WRITE_TEXT); }
Value scm_open_binary_input_file(Value name) { return open_file(name, SCM_READ_BYTES); }
Value scm_open_binary_output_file(Value name) { return open_file(name, SCM_WRITE_BYTES); }

bool scm_file_exists(Value name)
{
    const char *path = path_of(name);
    return path && access(path, F_OK) == 0;
}

void scm_delete_file(Value name)
{
    const char *path = checked_path(name);
    if (unlink(path) < 0) scm_fail_file("delete", path, errno);
}
