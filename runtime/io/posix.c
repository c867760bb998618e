/* The file system and the state of the process, for SRFI 170. The library checks the numbers. */
#include "io/posix.h"

#include "io/buffers.h"
#include "numbers/numbers.h"
#include "platform/clocks.h"
#include "text/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define path scm_checked_path
#define number scm_fixnum_value

static Value string_of(const char *text) { return scm_string_from_utf8(text, strlen(text)); }

void scm_fail_system(int error, Value irritants)
{
    scm_fail_as(SCM_WITH_ERRNO(SCM_FILE_ERROR, error), strerror(error), irritants);
}

/* These two take the result of a system call, and the arguments to show if it failed. */
static void check(long result, Value subject)
{
    int error = errno;
    if (result < 0) scm_fail_system(error, scm_make_pair(subject, SCM_NULL));
}

static void check_two(int result, Value first, Value second)
{
    int error = errno;
    if (result < 0) scm_fail_system(error, scm_make_pair(first, scm_make_pair(second, SCM_NULL)));
}

Value scm_posix_error_name(Value value)
{
#define NAMED(code) {code, #code}
    static const struct {
        uint8_t code;
        char name[15];
    } names[] = {
        NAMED(E2BIG),   NAMED(EACCES),  NAMED(EAGAIN),    NAMED(EBADF),   NAMED(EBUSY),
        NAMED(ECHILD),  NAMED(EDQUOT),  NAMED(EEXIST),    NAMED(EFBIG),   NAMED(EINTR),
        NAMED(EINVAL),  NAMED(EIO),     NAMED(EISDIR),    NAMED(ELOOP),   NAMED(EMFILE),
        NAMED(EMLINK),  NAMED(ENFILE),  NAMED(ENODEV),    NAMED(ENOENT),  NAMED(ENOEXEC),
        NAMED(ENOMEM),  NAMED(ENOSPC),  NAMED(ENOSYS),    NAMED(ENOTDIR), NAMED(ENOTEMPTY),
        NAMED(ENOTSUP), NAMED(ENXIO),   NAMED(EOVERFLOW), NAMED(EPERM),   NAMED(EPIPE),
        NAMED(EROFS),   NAMED(ESRCH),   NAMED(ESTALE),    NAMED(ETXTBSY), NAMED(EXDEV),
        NAMED(ENAMETOOLONG),
    };
    if (!scm_is_error(value) || scm_error_errno(value) == 0) return SCM_FALSE;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].code == scm_error_errno(value)) return string_of(names[i].name);
    return string_of("EUNKNOWN");
}

/* Ports. */

void scm_set_port_flushing(Value port, Value flushing)
{
    scm_port_state(port)->flushing = number(flushing);
    scm_port_set_limits(scm_port_state(port));
}

bool scm_port_is_terminal(Value port)
{
    return !scm_port_state(port)->closed && isatty(scm_port_state(port)->descriptor);
}

/* The descriptor of a port, whose output is written first so that the system knows of it. */
static int descriptor_of(Value object)
{
    ScmPort *port = scm_port_state(object);
    if (port->closed) scm_fail_on("the port is closed", object);
    if (port->descriptor < 0) scm_fail_type("a port on a file", object);
    scm_file_flush(port);
    return port->descriptor;
}

/* Changing files. */

void scm_create_directory(Value name, Value mode) { check(mkdir(path(name), number(mode)), name); }
void scm_create_fifo(Value name, Value mode) { check(mkfifo(path(name), number(mode)), name); }
void scm_delete_directory(Value name) { check(rmdir(path(name)), name); }
void scm_set_file_mode(Value name, Value mode) { check(chmod(path(name), number(mode)), name); }
void scm_rename_file(Value old, Value name) { check_two(rename(path(old), path(name)), old, name); }

void scm_create_hard_link(Value old, Value name)
{
    check_two(link(path(old), path(name)), old, name);
}

void scm_create_symlink(Value target, Value name)
{
    check_two(symlink(path(target), path(name)), target, name);
}

Value scm_create_temp_file(Value pattern)
{
    char *name = (char *)path(pattern);
    int descriptor = mkstemp(name);
    check(descriptor, pattern);
    close(descriptor);
    return string_of(name);
}

void scm_set_file_owner(Value name, Value user, Value group)
{
    check(chown(path(name), number(user), number(group)), name);
}

static struct timespec timespec_of(Value time)
{
    if (!scm_is_pair(time)) return (struct timespec){0, time == SCM_TRUE ? UTIME_NOW : UTIME_OMIT};
    return (struct timespec){number(scm_car(time)), number(scm_cdr(time))};
}

void scm_set_file_times(Value name, Value accessed, Value modified)
{
    struct timespec times[] = {timespec_of(accessed), timespec_of(modified)};
    check(utimensat(AT_FDCWD, path(name), times, 0), name);
}

void scm_truncate_file(Value file, Value size)
{
    check(scm_is_port(file) ? ftruncate(descriptor_of(file), number(size))
                            : truncate(path(file), number(size)),
          file);
}

/* Asking about files. */

Value scm_read_symlink(Value name)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path(name), target, sizeof target);
    check(size, name);
    return scm_string_from_utf8(target, size);
}

Value scm_real_path(Value name)
{
    char resolved[PATH_MAX];
    check(realpath(path(name), resolved) ? 0 : -1, name);
    return string_of(resolved);
}

static Value pair_of_time(struct timespec time)
{
    return scm_make_pair(scm_from_int64(time.tv_sec), scm_fixnum(time.tv_nsec));
}

Value scm_file_status(Value file, Value follow)
{
    struct stat of;
    int flags = follow == SCM_FALSE ? AT_SYMLINK_NOFOLLOW : 0;
    check(scm_is_port(file) ? fstat(descriptor_of(file), &of)
                            : fstatat(AT_FDCWD, path(file), &of, flags),
          file);
    const uint64_t counts[] = {of.st_dev, of.st_ino,  of.st_mode, of.st_nlink,   of.st_uid,
                               of.st_gid, of.st_rdev, of.st_size, of.st_blksize, of.st_blocks};
    const struct timespec times[] = {of.st_atim, of.st_mtim, of.st_ctim};
    Value list = SCM_NULL;
    for (size_t i = sizeof times / sizeof *times; i-- > 0;)
        list = scm_make_pair(pair_of_time(times[i]), list);
    for (size_t i = sizeof counts / sizeof *counts; i-- > 0;)
        list = scm_make_pair(scm_from_uint64(counts[i]), list);
    return list;
}

Value scm_file_space(Value file)
{
    struct statvfs volume;
    check(scm_is_port(file) ? fstatvfs(descriptor_of(file), &volume) : statvfs(path(file), &volume),
          file);
    return scm_from_uint64((uint64_t)volume.f_bavail * volume.f_frsize);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

Value scm_directory_names(Value name)
{
    struct dirent **entries;
    int count = scandir(path(name), &entries, NULL, by_name);
    check(count, name);
    Value list = SCM_NULL;
    while (count-- > 0) {
        list = scm_make_pair(string_of(entries[count]->d_name), list);
        free(entries[count]);
    }
    free(entries);
    return list;
}

/* The process. */

void scm_set_directory(Value name) { check(chdir(path(name)), name); }

Value scm_swap_umask(Value mask) { return scm_fixnum(umask(number(mask))); }

Value scm_process_identity(Value which)
{
    const intptr_t numbers[] = {getpid(), getuid(), getgid(), geteuid(), getegid()};
    return scm_fixnum(numbers[number(which)]);
}

const char *scm_system_text(Value string)
{
    Value bytes = scm_string_as_utf8(string);
    const char *text = (const char *)scm_bytevector_bytes(bytes);
    if (strlen(text) == scm_length(bytes)) return text;
    scm_fail_on("the system cannot take a null character", string);
}

void scm_set_variable(Value name, Value value)
{
    const char *text = scm_system_text(name);
    check(value == SCM_FALSE ? unsetenv(text) : setenv(text, scm_system_text(value), 1), name);
}

Value scm_calendar_time(void) { return pair_of_time(scm_read_clock(SCM_CALENDAR_CLOCK)); }
