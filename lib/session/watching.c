#include "session/watching.h"

#include "base/clock.h"
#include "base/format.h"
#include "import/live_lines.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "notebook/importing.h"
#include "notebook/rescue.h"
#include "session/watch_tally.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 64 << 10,
    MOST_DRAINED = 1 << 20, /* what a pipe can be made to hold */
    REDRAW_MS = 200,
};

typedef struct {
    const WatchRequest *request;
    WatchTally tally;
    LiveLines lines;
    double shown_at_ns;
} Watch;

static void watch_release(Watch *watch) {
    live_lines_release(&watch->lines);
    watch_tally_close(&watch->tally);
}

static void show(Watch *watch) {
    const WatchRequest *request = watch->request;
    WatchTally *tally = &watch->tally;
    if (request->show && clock_now_ns() - watch->shown_at_ns >= REDRAW_MS * 1e6) {
        SCOPED_ARENA(scratch);
        request->show(request->context, watch_tally_run(&scratch, tally, request->benchmark),
                      (double)tally->lines, (double)(tally->without_figure + tally->too_long));
        watch->shown_at_ns = clock_now_ns();
    }
}

/* After a signal, it still takes what was written before it. */
static int read_all(Watch *watch, Error *error) {
    char chunk[CHUNK_BYTES];
    struct pollfd input = {watch->request->fd, POLLIN};
    for (size_t drained = 0; drained < MOST_DRAINED;) {
        bool is_ending = signals_caught();
        if (poll(&input, 1, is_ending ? 0 : REDRAW_MS) > 0) {
            ssize_t got = read(input.fd, chunk, sizeof chunk);
            if (got == 0 || (got < 0 && signals_caught())) {
                break;
            }
            if (got < 0 && errno != EAGAIN && errno != EINTR) {
                return FAIL_ERRNO(error, "cannot read standard input");
            }
            TRY(live_lines_add(&watch->lines, chunk, got > 0 ? (size_t)got : 0, error));
            drained += is_ending ? (size_t)got : 0;
        } else if (is_ending) {
            break;
        }
        show(watch);
    }
    /* The same signal may have stopped the writer halfway through a number. */
    return live_lines_end(&watch->lines, !signals_caught(), error);
}

static int refuse_empty(const WatchTally *tally, Error *error) {
    if (tally->lines == 0) {
        error_set(error, ERROR_SYSTEM, "no line came on standard input, so nothing is stored");
        return FAIL_HINT(error, "a program that writes to a pipe may hold its lines back; try "
                                "stdbuf -oL, or grep --line-buffered");
    }
    if (!tally->first_without) {
        error_set(error, ERROR_SYSTEM, "every line is longer than %s, so nothing is stored",
                  format_size(LONGEST_LIVE_LINE).text);
        return FAIL_HINT(error, "cut the figure out first, with grep -o or jq");
    }
    error_set(error, ERROR_SYSTEM,
              "no line held a figure, so nothing is stored; the first of %s: %s",
              format_count((double)tally->lines).text, tally->first_without);
    if (tally->first_unreadable) {
        return FAIL_HINT(error,
                         "the first group took '%s'; it must hold a number with a decimal point, "
                         "and after it at most a unit of time or size",
                         tally->first_unreadable);
    }
    return FAIL_HINT(error, "%s",
                     tally->reader.count > 0
                         ? "--metric is a POSIX extended expression, so write [0-9] for \\d"
                         : "give one number a line, or pick it out as in --metric "
                           "'latency=took ([0-9.]+ms)'");
}

/* Before the first line, since it cannot be read twice. */
static int check_name(Project *project, const char *name, Error *error) {
    const Definition *definition = NULL;
    if (text_is_empty(name)) {
        return FAIL(error, ERROR_USAGE, "a benchmark's name cannot be empty");
    }
    TRY(benchmark_find_definition(project, name, &definition, error));
    if (definition) {
        error_set(error, ERROR_USAGE, "%s is a benchmark that `run` measures", name);
        return FAIL_HINT(error, "give the live system a name of its own, such as %s-live", name);
    }
    return 0;
}

static int store(Project *project, Run *run, Error *error) {
    if (import_run(project, run, error) == 0) {
        return 0;
    }
    const char *path = NULL;
    run->id = run->experiment_id = 0;
    if (rescue_runs(project, (SessionRecord){0}, &(RunList){&run, 1}, &path, IGNORED_ERROR) < 0) {
        return -1;
    }
    return FAIL_HINT(error, "the run is in %s; add it later with `benchbook import`", path);
}

int watching_record(Project *project, const WatchRequest *request, Run **run, Error *error) {
    Arena *arena = project->arena;
    CLEANUP(watch_release) Watch watch = {request, .lines = {watch_tally_take, &watch.tally}};
    TRY(watch_tally_open(&watch.tally, &request->patterns, error));
    TRY(check_name(project, request->benchmark, error));
    const char *started_at = timestamp_now(arena);
    signals_catch();
    int result = read_all(&watch, error);
    Run *watched = watch_tally_run(arena, &watch.tally, request->benchmark);
    if (watched->streams.count == 0) {
        return result < 0 ? -1 : refuse_empty(&watch.tally, error);
    }
    watched->started_at = started_at;
    watched->finished_at = timestamp_now(arena);
    if (result < 0) {
        watched->status = RUN_INTERRUPTED;
        watched->failure = text_copy(arena, error->message);
    }
    *run = watched;
    TRY(store(project, watched, error));
    return result;
}
