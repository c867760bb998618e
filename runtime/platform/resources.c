#include "platform/resources.h"

#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static size_t smaller(size_t left, size_t right) { return left < right ? left : right; }

/* The number with which a file begins. */
static size_t read_number(const char *path, size_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (!file) return otherwise;
    size_t number;
    if (fscanf(file, "%zu", &number) != 1) number = otherwise;
    fclose(file);
    return number;
}

static size_t left_of(int resource)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    size_t used = read_number("/proc/self/statm", 0) * sysconf(_SC_PAGESIZE);
    return limit.rlim_cur - smaller(used, limit.rlim_cur);
}

SCM_COLD size_t scm_address_space_left(void)
{
    return smaller(left_of(RLIMIT_AS), left_of(RLIMIT_DATA));
}

SCM_COLD size_t scm_available_memory(void)
{
    size_t room = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    room = smaller(room, read_number("/sys/fs/cgroup/memory.max", SIZE_MAX));
    return smaller(room, scm_address_space_left());
}

size_t scm_descriptor_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}
