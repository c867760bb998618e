/* launcher REPORT SECONDS COMMAND...: runs the command and writes its costs to the file REPORT.
 *
 * A process counts its parent's memory towards its own peak, so the parent has to be this small.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int count, char **arguments)
{
    if (count < 4) return 2;
    double began = now();
    pid_t child = fork();
    if (child == 0) {
        alarm(atoi(arguments[2]));
        execvp(arguments[3], arguments + 3);
        perror(arguments[3]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 1;
    double elapsed = now() - began;
    FILE *report = fopen(arguments[1], "w");
    if (report == NULL) return 1;
    fprintf(report, "%d %f %f %ld\n", status, seconds(usage.ru_utime) + seconds(usage.ru_stime),
            elapsed, usage.ru_maxrss);
    return fclose(report) != 0;
}
