/* The command line, the environment, exit and the clocks. */
#include "heap/heap.h"

#include "heap/fail.h"
#include "io/ports.h"
#include "io/process.h"
#include "io/signals.h"
#include "platform/clocks.h"
#include "text/utf8.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOST_OUTPUT_STATUS = 70 };

extern char **environ;

static int argument_count;
static char **arguments;

void (*scm_exit_hook)(int status);

static Value string_of(const char *text) { return scm_string_from_utf8(text, strlen(text)); }

void scm_set_command_line(int count, char **given)
{
    argument_count = count;
    arguments = given;
}

Value scm_command_line(void)
{
    Value list = SCM_NULL;
    for (int i = argument_count; i > 0; i--)
        list = scm_make_pair(string_of(arguments[i - 1]), list);
    return list;
}

Value scm_get_environment_variable(Value name)
{
    Value bytes = scm_string_as_utf8(name);
    const char *text = (const char *)scm_bytevector_bytes(bytes);
    /* No name holds '=' or a zero byte, and getenv would look up only the part before one. */
    const char *value = strcspn(text, "=") == scm_length(bytes) ? getenv(text) : NULL;
    return value ? string_of(value) : SCM_FALSE;
}

Value scm_get_environment_variables(void)
{
    size_t count = 0;
    while (environ && environ[count]) count++;
    Value list = SCM_NULL;
    while (count > 0) {
        const char *entry = environ[--count], *sign = strchr(entry, '=');
        if (!sign) continue;
        Value name = scm_string_from_utf8(entry, sign - entry);
        list = scm_make_pair(scm_make_pair(name, string_of(sign + 1)), list);
    }
    return list;
}

void scm_exit(int status)
{
    if (!scm_flush_all()) status = LOST_OUTPUT_STATUS;
    if (scm_exit_hook) scm_exit_hook(status);
    if (scm_pipe_was_closed && status == 0) scm_die_of_signal(SIGPIPE);
    exit(status);
}

void scm_die_of_memory(void)
{
    if (scm.on_shortage) scm.on_shortage(SCM_HEAP_LOST);
    scm_flush_all();
    fputs("error: out of memory: the system has no room for the collector to work in\n", stderr);
    exit(70);
}

void scm_exit_with(Value status)
{
    if (scm_is_fixnum(status)) scm_exit(scm_fixnum_value(status) & 0xff);
    if (scm_is_kind(status, SCM_POSITIVE_BIGNUM)) scm_exit(scm_fields(status)[0] & 0xff);
    if (scm_is_kind(status, SCM_NEGATIVE_BIGNUM)) scm_exit(-scm_fields(status)[0] & 0xff);
    bool is_success = status == SCM_TRUE || status == SCM_ABSENT || status == SCM_UNSPECIFIED;
    scm_exit(is_success ? EXIT_SUCCESS : EXIT_FAILURE);
}

void scm_exit_to_host(Value status)
{
    if (scm_exit_hook) scm_exit_with(status);
}

Value scm_current_second(void)
{
    return scm_flonum(scm_clock_seconds(SCM_CALENDAR_CLOCK));
}

static Value nanoseconds_of(ScmClock clock)
{
    struct timespec now = scm_read_clock(clock);
    return now.tv_sec * scm_jiffies_per_second() + scm_fixnum(now.tv_nsec);
}

Value scm_current_jiffy(void) { return nanoseconds_of(SCM_STEADY_CLOCK); }
Value scm_processor_nanoseconds(void) { return nanoseconds_of(SCM_PROCESS_CLOCK); }
