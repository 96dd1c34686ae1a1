#include "workspace/server.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "measure/descendants.h"
#include "measure/signals.h"

#include <arpa/inet.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PAUSE_US = 20000
};

static const double usual_patience_ns = 30e9;
static const double grace_ns = 2e9;
static const double grace_for_instrument_ns = 30e9; /* which has yet to write what it saw */

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

static int choose_port(Arena *arena, Placement *placement, Error *error) {
    SCOPED_FD int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) < 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) < 0) {
        return FAIL_ERRNO(error, "--server: there is no free loopback port");
    }
    placement->port = text_printf(arena, "%u", ntohs(address.sin_port));
    return 0;
}

static bool takes_connection(const char *port) {
    SCOPED_FD int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = loopback((uint16_t)strtol(port, NULL, 10));
    return fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
}

static bool uses_port(const Definition *definition) {
    return strstr(definition_get(definition, SETTING_SERVER), "{port}") ||
           plan_uses(definition, "port");
}

/* A launcher of its own adopts all that it starts, and ends that even after kill -9 of benchbook.
 */
static int launch_in_background(Workspace *workspace, Side *side, Error *error) {
    Arena *arena = workspace->arena;
    Launch launch = placement_hook(arena, &side->placement, SETTING_SERVER, NULL);
    launch.is_server = true;
    launch.show_output = false;
    const char *line = *LIST_LAST(&launch.arguments);
    *LIST_LAST(&launch.arguments) = "\"$0\" \"$@\" &";
    LIST_ADD_ALL(arena, &launch.arguments, &side->placement.server_wrapper);
    LIST_ADD(arena, &launch.arguments, launch.program);
    LIST_ADD(arena, &launch.arguments, "-c");
    LIST_ADD(arena, &launch.arguments, line);
    side->server = (Executor){arena};
    if (side->executing && side->plan.warmups > 0 && side->placement.server_wrapper.count == 0) {
        side->serving = observation_new(arena, &workspace->strace, side->placement.view);
        side->serving->tracer.with_hooks = true;
        side->server.tracer = &side->serving->tracer;
    }
    return executor_hook(&side->server, &(Turn){&side->plan}, SETTING_SERVER, launch, error);
}

static int await_ready(Workspace *workspace, Side *side, Error *error) {
    Arena *arena = workspace->arena;
    double patience_ns = side->plan.timeout_ns > 0 ? side->plan.timeout_ns : usual_patience_ns;
    double deadline_ns = clock_now_ns() + patience_ns;
    Launch ready = placement_hook(arena, &side->placement, SETTING_READY, NULL);
    Error answer = {0};
    for (; clock_now_ns() < deadline_ns && !signals_caught(); usleep(PAUSE_US)) {
        ready.timeout_ns = fmax(deadline_ns - clock_now_ns(), 1e9);
        bool is_up = ready.program ? executor_hook(&workspace->executor, &(Turn){&side->plan},
                                                   SETTING_READY, ready, &answer) == 0
                                   : !uses_port(side->plan.definition) ||
                                         takes_connection(side->placement.port);
        TRY(server_check_alive(arena, &side->plan, side->server.helper, error));
        if (is_up) {
            return 0;
        }
    }
    const char *why = ready.program ? answer.message : "its {port} takes no connection";
    server_explain(
        arena, &side->plan, side->server.helper,
        text_printf(arena, "was not ready within %s (%s)", format_duration(patience_ns).text, why),
        error);
    return FAIL_HINT(error,
                     "have it listen on 127.0.0.1:{port}; for a slow start, raise --timeout");
}

int server_start(Workspace *workspace, Side *side, Error *error) {
    if (!definition_get(side->plan.definition, SETTING_SERVER)) {
        return 0;
    }
    workspace_show(workspace, (Position){.doing = "starting the server", .remaining_ns = NAN});
    TRY(choose_port(workspace->arena, &side->placement, error));
    TRY(launch_in_background(workspace, side, error));
    return await_ready(workspace, side, error);
}

void server_end_tracing(Side *side) {
    Observation *serving = side->serving;
    if (!serving) {
        return;
    }
    side->serving = NULL;
    descendants_end_tracers(launcher_pid(side->server.helper));
    observation_catch_up(serving);
    Trace *trace = &side->executing->trace;
    EACH (file, &serving->trace.files) {
        trace_note(trace, path_join(trace->arena, view_top(trace->view), file->path), file->uses);
    }
    LIST_ADD_ALL(trace->arena, &trace->programs, &serving->trace.programs);
    side->executing->gap = serving->gap ? serving->gap : side->executing->gap;
}

void server_stop(Side *side) {
    if (side->server.helper) {
        pid_t launcher = launcher_pid(side->server.helper);
        double deadline_ns =
            clock_now_ns() +
            (side->placement.server_wrapper.count > 0 ? grace_for_instrument_ns : grace_ns);
        descendants_signal(launcher, SIGTERM);
        while (descendants_look(launcher, false).is_alive && clock_now_ns() < deadline_ns) {
            usleep(PAUSE_US / 4);
        }
        executor_close(&side->server);
    }
    if (side->serving) {
        observation_close(side->serving);
    }
}
