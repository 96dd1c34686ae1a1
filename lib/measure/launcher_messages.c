#include "measure/launcher_messages.h"

#include "base/buffer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define ROUND_VARIABLE "BENCHBOOK_ROUND"

static Namespace namespace_of(const Launch *launch) {
    return launch->view && launch->view->namespace ? *launch->view->namespace : (Namespace){-1, -1};
}

static void compose(const Launch *launch, Slices slices, Buffer *message) {
    LaunchRequest request;
    memset(&request, 0, sizeof request);
    buffer_add(message, &request, sizeof request);
    buffer_add_record(message, launch->program);
    buffer_add_record(message, launch->folder);
    buffer_add_record(message, launch->stdin_path ? launch->stdin_path : "/dev/null");
    bool to_file = launch->stdout_path && !launch->output.take && !launch->show_output;
    buffer_add_record(message, to_file ? launch->stdout_path : "");
    EACH (argument, &launch->arguments) {
        buffer_add_record(message, *argument);
    }
    EACH (variable, &launch->environment) {
        if (!launch->has_round || !text_starts_with(*variable, ROUND_VARIABLE "=")) {
            buffer_add_record(message, *variable);
            request.variable_count++;
        }
    }
    if (launch->has_round) {
        buffer_printf(message, ROUND_VARIABLE "=%zu", launch->round);
        buffer_add_record(message, "");
        request.variable_count++;
    }
    request.text_size = (uint32_t)(message->length - sizeof request);
    request.argument_count = (uint32_t)launch->arguments.count;
    request.timeout_ns = (int64_t)launch->timeout_ns;
    request.keep_leftovers = launch->is_hook;
    request.enters_users = namespace_of(launch).users >= 0;
    request.enters_mounts = launch->view && launch->view->namespace;
    request.has_cpus = launch->cpus.count > 0;
    EACH (cpu, &launch->cpus) {
        CPU_SET((size_t)*cpu, &request.cpus);
    }
    if (slices.turn_ns > 0 && slices.cpu >= 0) {
        request.has_cpus = true;
        CPU_ZERO(&request.cpus);
        CPU_SET((size_t)slices.cpu, &request.cpus);
    }
    request.has_nice = launch->has_nice;
    request.nice = launch->nice;
    if (launch->counters && !text_equal(getenv("BENCHBOOK_COUNTERS"), "off")) {
        request.has_counters = true;
        request.core_kinds = launch->counters->core_kinds;
        request.counter_type = launch->counters->type;
        memcpy(request.counter_configs, launch->counters->configs, sizeof request.counter_configs);
    }
    request.turn_ns = (int64_t)slices.turn_ns;
    request.patience_ns = (int64_t)slices.patience_ns;
    request.sides = (uint32_t)slices.sides;
    memcpy(message->data, &request, sizeof request);
}

int request_send(int socket, const Launch *launch, Outlets outlets, Slices slices) {
    SCOPED_BUFFER(request);
    compose(launch, slices, &request);
    Namespace namespace = namespace_of(launch);
    int fds[REQUEST_FD_COUNT] = {outlets.output, outlets.errors,
                                 namespace.users < 0 ? outlets.errors : namespace.users,
                                 namespace.mounts < 0 ? outlets.errors : namespace.mounts};
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof fds)];
    } control = {.header = {.cmsg_len = CMSG_LEN(sizeof fds),
                            .cmsg_level = SOL_SOCKET,
                            .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), fds, sizeof fds);
    struct iovec part = {request.data, request.length};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    for (size_t done = 0; done < request.length;) {
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        TRY(sent);
        done += (size_t)sent;
        part = (struct iovec){request.data + done, request.length - done};
        message.msg_control = NULL;
        message.msg_controllen = 0;
    }
    return 0;
}

static int explain_failed_start(const Launch *launch, const LaunchReply *reply, Error *error) {
    errno = reply->cause;
    switch (reply->failed_step) {
    case STEP_NAMESPACE:
        error_set_errno(error, "cannot enter the side's mount namespace");
        return FAIL_HINT(error, "set BENCHBOOK_NAMESPACE=off");
    case STEP_FOLDER:
        return FAIL_ERRNO(error, "cannot enter the folder %s", launch->folder);
    case STEP_STDIN:
        return FAIL_ERRNO(error, "--stdin: cannot read %s", launch->stdin_path);
    case STEP_STDOUT:
        return FAIL_ERRNO(error, "--stdout: cannot write %s", launch->stdout_path);
    case STEP_CPUS:
        error_set(error, ERROR_USAGE, "--cpu: none of those CPUs is available");
        return FAIL_HINT(error, "`taskset -cp $$` lists the ones that you may use");
    case STEP_NICE:
        error_set_errno(error, "--nice %d", launch->nice);
        return FAIL_HINT(error, "only root may go below the present nice value");
    case STEP_EXECUTE:
        error_set(error, ERROR_COMMAND, "cannot execute %s: %s", launch->program,
                  strerror(reply->cause));
        return FAIL_HINT(error, "a script needs a first line that names an installed interpreter, "
                                "such as #!/bin/sh");
    default:
        return FAIL_ERRNO(error, "cannot start a process");
    }
}

static double timeval_ns(struct timeval time) {
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

static Reading reading_from(const LaunchReply *reply) {
    /* The time until we gave up is not the command's time. */
    Reading reading = reading_of_time(0, reply->timed_out ? NAN : (double)reply->wall_ns);
    const struct rusage *usage = &reply->usage;
    reading.metrics[METRIC_USER] = timeval_ns(usage->ru_utime);
    reading.metrics[METRIC_SYSTEM] = timeval_ns(usage->ru_stime);
    reading.metrics[METRIC_MAX_RSS] = (double)usage->ru_maxrss * 1024;
    reading.metrics[METRIC_MINOR_FAULTS] = (double)usage->ru_minflt;
    reading.metrics[METRIC_MAJOR_FAULTS] = (double)usage->ru_majflt;
    reading.metrics[METRIC_VOLUNTARY_SWITCHES] = (double)usage->ru_nvcsw;
    reading.metrics[METRIC_INVOLUNTARY_SWITCHES] = (double)usage->ru_nivcsw;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        reading.metrics[METRIC_CYCLES + i] =
            reply->counters[i] < 0 ? NAN : (double)reply->counters[i];
    }
    if (WIFEXITED(reply->status)) {
        reading.sample.exit = (int16_t)WEXITSTATUS(reply->status);
    } else {
        reading.sample.signal = (uint8_t)WTERMSIG(reply->status);
    }
    reading.sample.timed_out = reply->timed_out;
    reading.sample.failed = reading.sample.exit != 0 || reading.sample.timed_out;
    return reading;
}

int reply_read(const Launch *launch, const LaunchReply *reply, Execution *execution, Error *error) {
    if (reply->failed_step != STEP_NONE) {
        return explain_failed_start(launch, reply, error);
    }
    *execution = (Execution){.reading = reading_from(reply),
                             .interrupted = reply->interrupted,
                             .suspended = reply->suspended,
                             .wanted_terminal = reply->wanted_terminal,
                             .left_running = reply->left_running,
                             .waited = reply->waited,
                             .stalled = reply->stalled};
    return 0;
}
