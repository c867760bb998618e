/* Running other programs, with pipes to them.
 *
 * A wait returns early when a signal comes, and the library repeats it. So in a Python module the
 * loop polls, and Ctrl-C is noticed.
 */
#include "io/children.h"

#include "io/buffers.h"
#include "io/posix.h"
#include "platform/clocks.h"
#include "platform/resources.h"
#include "text/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, SPARE_DESCRIPTORS = 16 };

extern char **environ;

/* What was written so far should be seen before a pause, and before another program's output. */
static void show_output(void) { scm_file_flush(&scm_standard_ports[SCM_CURRENT_OUTPUT]); }

/* Returns zero or an errno, and leaves -1 for an end that it could not make. No other program
 * inherits an end, and none takes the place of a standard descriptor that is closed. */
static int make_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe(ends) < 0) return errno;
    *read_end = fcntl(ends[0], F_DUPFD_CLOEXEC, STREAMS);
    *write_end = fcntl(ends[1], F_DUPFD_CLOEXEC, STREAMS);
    close(ends[0]);
    close(ends[1]);
    return *read_end < 0 || *write_end < 0 ? EMFILE : 0;
}

/* Returns zero or an errno. `streams` has -1 for each descriptor that the program is to inherit. */
static int start(pid_t *id, char **arguments, const int *streams)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int i = 0; i < STREAMS && !error; i++)
        if (streams[i] >= 0) error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    /* The runtime ignores these two, but other programs expect to die of them. */
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    if (!error) error = posix_spawnp(id, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static char **argument_array(Value arguments)
{
    size_t count = 0;
    for (Value rest = arguments; rest != SCM_NULL; rest = scm_cdr(rest)) count++;
    Value room = scm_make_raw(SCM_BYTEVECTOR, (count + 1) * sizeof(char *));
    char **array = (char **)scm_bytevector_bytes(room), **next = array;
    for (Value rest = arguments; rest != SCM_NULL; rest = scm_cdr(rest))
        *next++ = (char *)scm_system_text(scm_car(rest));
    *next = NULL;
    return array;
}

/* Like a standard port, a pipe carries both text and bytes. */
static void attach(ScmPort *port, int descriptor)
{
    port->uses = port->uses & SCM_INPUT_USES ? SCM_INPUT_USES : SCM_OUTPUT_USES;
    port->descriptor = descriptor;
    scm_file_enlist(port);
    /* The next poll then closes the pipes that the program has dropped. */
    if ((size_t)descriptor + SPARE_DESCRIPTORS >= scm_descriptor_limit())
        scm_request_full_collection();
}

Value scm_spawn(Value arguments, Value piped)
{
    /* Whatever can raise comes before the pipes, so that none leaks. */
    char **array = argument_array(arguments);
    Value ports[STREAMS], result = SCM_NULL;
    for (int i = STREAMS - 1; i >= 0; i--) {
        ScmPortUse use = i == STDIN_FILENO ? SCM_WRITE_TEXT : SCM_READ_TEXT;
        ports[i] = scm_fixnum_value(piped) >> i & 1 ? scm_make_file_port(array[0], use) : SCM_FALSE;
        result = scm_make_pair(ports[i], result);
    }
    result = scm_make_pair(SCM_FALSE, result);
    show_output();

    int ours[STREAMS] = {-1, -1, -1}, theirs[STREAMS] = {-1, -1, -1}, error = 0;
    for (int i = 0; i < STREAMS && !error; i++) {
        int *readers = i == STDIN_FILENO ? theirs : ours;
        int *writers = i == STDIN_FILENO ? ours : theirs;
        if (ports[i] != SCM_FALSE) error = make_pipe(&readers[i], &writers[i]);
    }
    pid_t id = 0;
    if (!error) error = start(&id, array, theirs);
    for (int i = 0; i < STREAMS; i++) {
        if (theirs[i] >= 0) close(theirs[i]);
        if (ours[i] >= 0 && error) close(ours[i]);
        if (ours[i] >= 0 && !error) attach(scm_port_state(ports[i]), ours[i]);
    }
    if (error) scm_fail_system(error, scm_make_pair(scm_car(arguments), SCM_NULL));
    scm_car(result) = scm_fixnum(id);
    return result;
}

/* Reads while it writes, or each program might wait for the other to empty a full pipe. If the
 * other stops reading, the rest is dropped. */
static void feed(ScmPort *to, const uint8_t *bytes, size_t size, ScmPort *from)
{
    fcntl(to->descriptor, F_SETFL, O_NONBLOCK);
    while (size > 0) {
        struct pollfd pipes[] = {{.fd = to->descriptor, .events = POLLOUT},
                                 {.fd = from->exhausted ? -1 : from->descriptor, .events = POLLIN}};
        poll(pipes, 2, -1);
        if (pipes[1].revents) scm_port_fill(from);
        ssize_t written = write(to->descriptor, bytes, size);
        if (written < 0 && errno != EAGAIN && errno != EINTR) return;
        if (written > 0) bytes += written, size -= written;
    }
}

Value scm_exchange(Value to, Value bytes, Value from)
{
    ScmPort *output = scm_port_check(from, SCM_READ_BYTES);
    if (to != SCM_FALSE) {
        ScmPort *input = scm_port_check(to, SCM_WRITE_BYTES);
        feed(input, scm_bytevector_bytes(bytes), scm_length(bytes), output);
        scm_close_port(to);
    }
    while (scm_port_fill(output)) continue;
    Value text = scm_string_from_utf8((const char *)output->cursor, scm_port_available(output));
    scm_close_port(from);
    return text;
}

Value scm_wait_for_child(Value id)
{
    int status;
    if (waitpid(scm_fixnum_value(id), &status, 0) >= 0)
        return scm_fixnum(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    if (errno != EINTR) scm_fail_system(errno, SCM_NULL);
    return SCM_FALSE;
}

void scm_signal_child(Value id, Value signal)
{
    if (kill(scm_fixnum_value(id), scm_fixnum_value(signal)) < 0) scm_fail_system(errno, SCM_NULL);
}

void scm_sleep(Value nanoseconds)
{
    show_output();
    nanosleep(&(struct timespec){0, scm_fixnum_value(nanoseconds)}, NULL);
}
