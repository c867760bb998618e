/* The signals that end a program: its buffered output is written first.
 *
 * An executable's loops need not poll, and it may be waiting for input, so the handler itself does
 * the writing. That is safe because a buffer is valid at all times, except while it is being written
 * out. A signal that comes then is put off until that is done.
 */
#include "io/signals.h"

#include "io/buffers.h"

#include <signal.h>
#include <unistd.h>

/* How long the last output may take, in case its reader has stalled. */
enum { PATIENCE_SECONDS = 2 };

static volatile sig_atomic_t received, is_put_off;

static void set_action(int number, void (*action)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = action, .sa_flags = SA_NODEFER}, NULL);
}

void scm_die_of_signal(int number)
{
    set_action(number, SIG_DFL);
    raise(number);
    /* The signal is blocked, or this is a container's first process, which it cannot kill. */
    _exit(128 + number);
}

/* A repeated signal changes nothing: `timeout`, for one, sends each twice. */
static SCM_COLD void on_signal(int number)
{
    if (number == SIGALRM) scm_die_of_signal(received);
    if (received) return;
    received = number;
    set_action(SIGALRM, on_signal);
    alarm(PATIENCE_SECONDS);
    if (!is_put_off) scm_resume_signals();
}

void scm_put_off_signals(void)
{
    is_put_off = true;
    scm_signal_fence();
}

void scm_resume_signals(void)
{
    static bool is_dying;
    scm_signal_fence();
    is_put_off = false;
    if (!received || is_dying) return;
    is_dying = true;
    scm_salvage_output();
    scm_die_of_signal(received);
}

void scm_watch_signals(void)
{
    static bool is_watching;
    if (is_watching) return;
    is_watching = true;
    /* A closed pipe or a limit on file size should be an error like any other. */
    set_action(SIGPIPE, SIG_IGN);
    set_action(SIGXFSZ, SIG_IGN);
    const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction former;
        sigaction(endings[i], NULL, &former);
        if (former.sa_handler == SIG_DFL) set_action(endings[i], on_signal);
    }
}
