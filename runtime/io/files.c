/* Ports on POSIX file descriptors.
 *
 * Output that cannot be written is reported once. During an operation of the program's, that is by
 * a file error. At exit, or when a dead port is closed, nothing could catch one, so it is by a
 * message on standard error, with a failing exit status to follow.
 */
#include "io/buffers.h"

#include "io/signals.h"
#include "text/utf8.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64 * 1024 };

void (*scm_output_hook)(int descriptor, const uint8_t *bytes, size_t size);

size_t scm_open_file_count;
bool scm_pipe_was_closed;

static ScmPort *open_files;
static bool output_was_lost;

static bool is_standard(const ScmPort *port)
{
    return port->descriptor < 3 && port == &scm_standard_ports[port->descriptor];
}

static bool is_closed_pipe(const char *name, int error)
{
    return error == EPIPE && (name == scm_standard_ports[SCM_CURRENT_OUTPUT].name ||
                              name == scm_standard_ports[SCM_CURRENT_ERROR].name);
}

void scm_fail_file(const char *action, const char *name, int error)
{
    char cause[200];
    snprintf(cause, sizeof cause, "cannot %s the file (%s)", action, strerror(error));
    Value irritants = scm_make_pair(scm_string_from_utf8(name, strlen(name)), SCM_NULL);
    ScmErrorKind kind = is_closed_pipe(name, error) ? SCM_CLOSED_PIPE_ERROR : SCM_FILE_ERROR;
    scm_fail_as(SCM_WITH_ERRNO(kind, error), cause, irritants);
}

void scm_file_enlist(ScmPort *port)
{
    port->next = open_files;
    if (open_files) open_files->previous = port;
    scm_signal_fence();
    open_files = port;
    scm_open_file_count++;
}

void scm_file_prepare(ScmPort *port)
{
    if (port->uses & SCM_OUTPUT_USES) {
        if (!scm_output_hook) scm_watch_signals();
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
    if (!(port->uses & SCM_OUTPUT_USES) || !port->buffer || port->cursor <= port->buffer) return 0;
    bool is_for_messages = port == &scm_standard_ports[SCM_CURRENT_ERROR];
    if (is_for_messages) drain(&scm_standard_ports[SCM_CURRENT_OUTPUT]);
    scm_put_off_signals();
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
    /* Closing standard error, as with 2>&-, is a way to ask for no messages. */
    if (is_for_messages && error == EBADF) port->cursor = port->buffer, error = 0;
    scm_resume_signals();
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
    /* Leaves room for the text to grow, so that the buffer need not. */
    if (port->recode) room = room / (SCM_RECODED_GROWTH + 1) + 1;
    ssize_t size;
    while ((size = read(port->descriptor, port->end, room)) < 0)
        if (!may_retry(port, POLLIN)) scm_fail_file("read", port->name, errno);
    port->end += size;
    port->exhausted = size == 0;
    if (port->recode) port->recode(port, size);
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
    scm_open_file_count--;
    scm_signal_fence();

    scm_note_external(-(ptrdiff_t)port->capacity);
    free(port->buffer);
    port->buffer = port->cursor = port->end = NULL;
    port->capacity = 0;
    return error;
}

static void report_loss(const ScmPort *port, int error)
{
    if (is_closed_pipe(port->name, error)) {
        scm_pipe_was_closed = true;
    } else if (error) {
        output_was_lost = true;
        dprintf(STDERR_FILENO, "error: cannot write to %s: %s\n", port->name, strerror(error));
    }
}

void scm_file_abandon(ScmPort *port) { report_loss(port, scm_file_close(port)); }

void scm_salvage_output(void)
{
    for (ScmPort *port = open_files; port; port = port->next) drain(port);
    for (ScmPort *port = scm_standard_ports; port < scm_standard_ports + 3; port++) drain(port);
}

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
