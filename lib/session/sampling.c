#include "session/sampling.h"

#include "measure/regions.h"
#include "session/readings.h"

int rounds_blame(const Rounds *rounds, Side *side, Error *error) {
    side->is_broken = error->kind != ERROR_SYSTEM;
    return rounds->sides.count > 1 ? FAIL_CONTEXT(error, "%s", side->title) : -1;
}

int rounds_keep(Rounds *rounds, Side *side, size_t case_index, const Execution *execution,
                const char *what, Error *error) {
    Executor *executor = rounds->executor;
    Arena *arena = executor->arena;
    Case *item = &side->run->cases.items[case_index];
    Reading reading = execution->reading;
    reading.sample.round = (int32_t)item->samples.count + 1;
    reading.sample.layout = rounds->layout;
    case_add_reading(arena, item, &reading);
    if (reading.sample.failed) {
        what = what ? what : text_printf(arena, "sample %d", reading.sample.round);
        executor_explain(executor, &side->turns[case_index], what, execution, error);
        return rounds_blame(rounds, side, error);
    }
    if (side->turns[case_index].server) {
        series_add(arena, case_series_for(arena, item, &server_cpu_metric), reading.sample.round,
                   execution->server_cpu_ns);
        series_add(arena, case_series_for(arena, item, &server_rss_metric), reading.sample.round,
                   execution->server_rss_bytes);
    }
    if (executor->regions.length > 0) {
        regions_add(arena, item, reading.sample.round, executor->regions.data,
                    executor->regions.length, &side->run->warnings);
    }
    rounds->observer.sampled(rounds->observer.context, side->index, case_index);
    if (execution->left_running && !warnings_have(&side->run->warnings, "left-running")) {
        warnings_add(arena, &side->run->warnings, "left-running",
                     "the command left processes running, whose time is not counted; they were "
                     "ended. Have it wait for them, or start a server with --server");
    }
    return 0;
}

int rounds_execute_untimed(Rounds *rounds, Side *side, size_t case_index, OutputSink sink,
                           Error *error) {
    Execution execution;
    if (readings_try(rounds->executor, side, case_index, sink, &execution, error) < 0) {
        return rounds_blame(rounds, side, error);
    }
    return execution.reading.sample.failed
               ? rounds_keep(rounds, side, case_index, &execution, "the warm-up", error)
               : execution.reading.sample.exit;
}
