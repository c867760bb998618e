/* Files by name: opening, testing and deleting them.
 *
 * A port that the program has dropped keeps its descriptor until a collection finds it dead, so
 * opening a file may have to collect. That is why it poses as a Scheme procedure.
 */
#define SCM_PIN_CALLEE_SAVES
#include "control/compiled.h"

#include "io/buffers.h"
#include "platform/resources.h"
#include "text/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPARE_DESCRIPTORS = 8 };

/* The fewest files that have been open since the last collection that was made for their sake. */
static size_t files_in_use;

/* NULL for a name with a zero character, which no file has. */
static const char *path_of(Value name)
{
    Value bytes = scm_string_as_utf8(name);
    const char *path = (const char *)scm_bytevector_bytes(bytes);
    return strlen(path) == scm_length(bytes) ? path : NULL;
}

const char *scm_checked_path(Value name)
{
    const char *path = path_of(name);
    if (path) return path;
    scm_fail_as(SCM_FILE_ERROR, "a file name cannot hold a null character",
                scm_make_pair(name, SCM_NULL));
}

/* Collects, to close dead ports, and returns `kept`, which may have moved. The young generation is
 * tried first, since most dropped ports are young. */
static SCM_COLD Value close_dead_ports(Value kept)
{
    size_t before = scm_open_file_count;
    kept = scm_poll_result(kept);
    if (scm_open_file_count == before) {
        scm_request_full_collection();
        kept = scm_poll_result(kept);
    }
    files_in_use = scm_open_file_count;
    return kept;
}

/* Should dead ports be closed now, so that a host does not run out of descriptors? Not until the
 * open files have doubled, or a program that really needs many would collect at every open.
 * `latest` is the descriptor just opened. */
static bool is_crowded(int latest)
{
    size_t count = scm_open_file_count, used = count > (size_t)latest ? count : (size_t)latest;
    return count >= 2 * files_in_use + SPARE_DESCRIPTORS / 2 &&
           used + SPARE_DESCRIPTORS >= scm_descriptor_limit();
}

/* The descriptor, or else an errno, negated. It is never 0, 1 or 2: if the program was started with
 * one of those closed, a standard port would read or write this file. */
static int open_descriptor(const char *path, int flags, mode_t mode)
{
    int descriptor;
    while ((descriptor = open(path, flags | O_CLOEXEC, mode)) < 0)
        if (errno != EINTR) return -errno;
    struct stat status;
    bool is_directory = fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
    if (!is_directory && descriptor > STDERR_FILENO) return descriptor;
    int result = is_directory ? -EISDIR : fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return is_directory || result >= 0 ? result : -EMFILE;
}

/* The room after the ScmPort holds the name, and the real buffer comes with the first use. */
Value scm_make_file_port(const char *name, ScmPortUse use)
{
    Value object = scm_make_port(use, strlen(name) + 1);
    ScmPort *port = scm_port_state(object);
    port->name = strcpy((char *)port->buffer, name);
    scm_note_external(-(ptrdiff_t)port->capacity);
    port->buffer = port->cursor = port->end = port->limits[use] = NULL;
    port->capacity = 0;
    return object;
}

static Value open_file(Value name, ScmPortUse use, int flags, mode_t mode)
{
    /* The port comes first, so that no descriptor leaks if it cannot be made. */
    Value object = scm_make_file_port(scm_checked_path(name), use);
    ScmPort *port = scm_port_state(object);
    flags |= use < SCM_WRITE_TEXT ? O_RDONLY : O_WRONLY;
    if (files_in_use > scm_open_file_count) files_in_use = scm_open_file_count;
    int descriptor = open_descriptor(port->name, flags, mode);
    if (descriptor == -EMFILE || descriptor == -ENFILE) {
        object = close_dead_ports(object);
        descriptor = open_descriptor(port->name, flags, mode);
    }
    if (descriptor < 0) scm_fail_file("open", port->name, -descriptor);
    port->descriptor = descriptor;
    port->at_start = true;
    scm_file_enlist(port);
    return is_crowded(descriptor) ? close_dead_ports(object) : scm_polled(object);
}

static Value create_file(Value name, ScmPortUse use)
{
    return open_file(name, use, O_CREAT | O_TRUNC, 0666);
}

Value scm_open_input_file(Value name) { return open_file(name, SCM_READ_TEXT, 0, 0); }
Value scm_open_output_file(Value name) { return create_file(name, SCM_WRITE_TEXT); }
Value scm_open_binary_input_file(Value name) { return open_file(name, SCM_READ_BYTES, 0, 0); }
Value scm_open_binary_output_file(Value name) { return create_file(name, SCM_WRITE_BYTES); }

Value scm_open_file(Value name, Value use, Value options, Value mode)
{
    static const int meanings[] = {O_APPEND, O_CREAT, O_EXCL, O_NOFOLLOW, O_TRUNC};
    int flags = 0;
    for (size_t bit = 0; bit < sizeof meanings / sizeof *meanings; bit++)
        if (scm_fixnum_value(options) >> bit & 1) flags |= meanings[bit];
    return open_file(name, scm_fixnum_value(use), flags, scm_fixnum_value(mode));
}

bool scm_file_exists(Value name)
{
    const char *path = path_of(name);
    return path && access(path, F_OK) == 0;
}

void scm_delete_file(Value name)
{
    const char *path = scm_checked_path(name);
    if (unlink(path) < 0) scm_fail_file("delete", path, errno);
}
