#include "session/readings.h"

#include "base/file.h"
#include "measure/cachegrind.h"
#include "measure/figures.h"

#include <fcntl.h>
#include <math.h>

const char *readings_stdout_file(Arena *arena, const Side *side, size_t case_index) {
    const Definition *definition = side->plan.definition;
    const char *file = definition_stdout_file(definition);
    if (!file || definition_get(definition, SETTING_SHOW_OUTPUT)) {
        return NULL;
    }
    const char *path =
        placement_locate(arena, &side->placement, side->turns[case_index].item, file);
    struct stat status;
    return stat(path, &status) < 0 || S_ISREG(status.st_mode) ? path : NULL;
}

int readings_pour(const char *path, OutputSink sink, Error *error) {
    SCOPED_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[1 << 16];
    ssize_t length = fd;
    while (length >= 0 && (length = fd_read(fd, chunk, sizeof chunk)) > 0) {
        sink.take(sink.context, chunk, (size_t)length);
    }
    return length < 0 ? FAIL_ERRNO(error, "cannot read the result %s", path) : 0;
}

static int execute(Executor *executor, Side *side, size_t case_index, OutputSink sink,
                   Execution *execution, Arena *arena, FigureList *figures, Error *error) {
    Turn *turn = &side->turns[case_index];
    if (!definition_get(side->plan.definition, SETTING_METRIC)) {
        return executor_execute(executor, turn, sink, execution, error);
    }
    CLEANUP(figures_close) FigureReader reader = {0};
    TRY(figures_open(&reader, side->plan.definition, error));
    const char *file = sink.take ? NULL : readings_stdout_file(arena, side, case_index);
    OutputSink keeping = figures_keeping_sink(&reader, sink);
    keeping.is_timed = !sink.take;
    TRY(executor_execute(executor, turn, file ? sink : keeping, execution, error));
    if (execution->reading.sample.failed) {
        return 0;
    }
    if (file) {
        TRY(readings_pour(file, keeping, error));
    }
    if (figures_read(&reader, launcher_last_words(executor->timer, arena), arena, figures, error) <
        0) {
        executor->figure_is_missing = true;
        return side->plan.cases.count > 1 ? FAIL_CONTEXT(error, "%s", turn->item->name) : -1;
    }
    return 0;
}

int readings_try(Executor *executor, Side *side, size_t case_index, OutputSink sink,
                 Execution *execution, Error *error) {
    SCOPED_ARENA(scratch);
    return execute(executor, side, case_index, sink, execution, &scratch, &(FigureList){0}, error);
}

static WalkStep add_size(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    *(double *)context += S_ISREG(entry->status.st_mode) ? (double)entry->status.st_size : 0;
    return WALK_ON;
}

/* A result that is not there has no size, rather than the best one. */
static int measure_result(Arena *arena, const char *name, const char *path, FigureList *figures,
                          Error *error) {
    struct stat status;
    if (!path || stat(path, &status) < 0) {
        return 0;
    }
    Figure size = {metric_of_result(arena, name), (double)status.st_size};
    if (S_ISDIR(status.st_mode)) {
        size.value = 0;
        TRY(folder_walk(path, add_size, &size.value, error));
    }
    LIST_ADD(arena, figures, size);
    return 0;
}

static int measure_results(Arena *arena, const Side *side, size_t case_index, FigureList *figures,
                           Error *error) {
    const Definition *definition = side->plan.definition;
    EACH (name, &definition->values[SETTING_WRITES]) {
        const char *path =
            placement_locate(arena, &side->placement, side->turns[case_index].item, *name);
        TRY(measure_result(arena, *name, path, figures, error));
    }
    return measure_result(arena, definition_stdout_file(definition),
                          readings_stdout_file(arena, side, case_index), figures, error);
}

static int keep_figure(Arena *arena, Case *item, const Figure *figure, Error *error) {
    int32_t round = (int32_t)item->samples.count + 1;
    Series *series = case_series(item, figure->metric->name);
    if (series && !text_equal(series->metric->unit, figure->metric->unit)) {
        return FAIL(error, ERROR_COMMAND, "--metric %s: its kind of unit changed in sample %d",
                    figure->metric->name, round);
    }
    series = series ? series : case_series_for(arena, item, metric_copy(arena, figure->metric));
    /* --writes and --stdout may name one file. */
    if (isnan(series_value(series, round))) {
        series_add(arena, series, round, figure->value);
    }
    return 0;
}

int readings_take(Executor *executor, const char *valgrind, Side *side, size_t case_index,
                  Execution *execution, Error *error) {
    SCOPED_ARENA(scratch);
    FigureList figures = {0};
    double instructions = NAN;
    /* First, so that the regions and the results that remain are those of the real execution. */
    if (valgrind) {
        TRY(cachegrind_count(executor, valgrind, &side->turns[case_index], &instructions, error));
    }
    TRY(execute(executor, side, case_index, (OutputSink){0}, execution, &scratch, &figures, error));
    if (execution->reading.sample.failed) {
        return 0;
    }
    if (valgrind) {
        execution->reading.metrics[METRIC_INSTRUCTIONS] = instructions;
    }
    TRY(measure_results(&scratch, side, case_index, &figures, error));
    EACH (figure, &figures) {
        TRY(keep_figure(executor->arena, &side->run->cases.items[case_index], figure, error));
    }
    return 0;
}
