/* One request to the launcher, and the starting of its command. */
#ifndef MEASURE_LAUNCHER_JOB_H
#define MEASURE_LAUNCHER_JOB_H

#include "measure/launcher/protocol.h"

#include <signal.h>

enum {
    GRACE_US = 500000 /* between asking a child to end and killing it */
};

typedef struct {
    LaunchRequest request;
    int fds[REQUEST_FD_COUNT];
    char *text;
    char **strings; /* program, folder, input, output, arguments, NULL, environment, NULL */
} Job;

/* False once benchbook is gone. */
bool job_receive(Job *job);
/* Starts it in a process group of its own. A step that fails is put in the reply. */
pid_t job_start(const Job *job, volatile LaunchReply *reply, volatile int64_t *started_ns);
/* Sends the reply, and releases the job. */
bool job_answer(Job *job, const LaunchReply *reply);

/* Those that benchbook passes on, and that of the timeout. */
sigset_t handled_set(void);
void block_signals(bool blocked);
int64_t now_ns(void);

#endif
