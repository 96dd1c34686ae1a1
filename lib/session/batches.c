#include "session/batches.h"

#include "base/file.h"
#include "session/discovery.h"
#include "session/warmup.h"
#include "stats/summary.h"
#include "workspace/edits.h"

#include <math.h>

/* Invocations of single benchmarks may take this many times as long as one of them all. */
static const double most_starting_cost = 3;

typedef struct {
    const char *reported; /* the harness's name for it */
    size_t case_index;
} BatchCase;

/* What one side has of a batch; zeroed when it has nothing. */
typedef struct {
    const FoundSuite *suite;
    LIST(BatchCase) cases;
} BatchSide;

typedef struct {
    const char *only;
    BatchSide *sides;
} Batch;

struct Batches {
    const char *folder;
    FoundSuiteList *found; /* for each side */
    LIST(Batch) list;
    Map indexes;
    Map goes_singly; /* by suite */
};

/* The one value that an invocation gives for a metric; NaN when it gives none. */
static double typical_value(const Case *item, const Series *series) {
    SCOPED_ARENA(scratch);
    const Reported *reported = series ? series->reported : NULL;
    NumberList values = {0};
    for (size_t i = 0; series && i < series->values.count; i++) {
        LIST_ADD(&scratch, &values, series->values.items[i]);
    }
    for (size_t i = 0; reported && i < reported->figures.count; i++) {
        LIST_ADD(&scratch, &values, reported->figures.items[i]);
    }
    if (item->skipped || case_failures(item) > 0) {
        return NAN;
    }
    if (values.count > 0 || !reported) {
        return values.count > 0 ? stats_sort_for_median(&values) : (double)NAN;
    }
    if (!isnan(reported->median)) {
        return reported->median;
    }
    return isnan(reported->estimate) ? reported->mean : reported->estimate;
}

static double time_of(const Case *item) {
    return item ? typical_value(item, case_series(item, metric_name(METRIC_WALL))) : (double)NAN;
}

static const char *suite_key(Arena *arena, const FoundSuite *suite) {
    const char *label = suite->invocation.suite.label;
    return text_printf(arena, "%zu\n%s", suite->planned_index, label ? label : "");
}

/* Tries it with the quickest benchmark: the suite may be slow to start, or ignore the filter. */
static bool should_go_singly(const Rounds *rounds, const FoundSuite *suite) {
    Invocation invocation = suite->invocation;
    const Harness *harness = invocation.suite.harness;
    if (!harness->can_run_one || !harness->can_run_one(&invocation.suite)) {
        return false;
    }
    bool are_chosen = rounds->chosen_cases.count > 0 || rounds->owners;
    if (are_chosen || suite->cases.count == 1) {
        return are_chosen;
    }
    double least_ns = INFINITY;
    EACH (item, &suite->cases) {
        if (time_of(item) < least_ns) {
            least_ns = time_of(item);
            invocation.only = item->name;
        }
    }
    HarnessReport report;
    return invoker_measure(suite->invoker, invocation, "a trial", &report, IGNORED_ERROR) == 0 &&
           report.run->cases.count == 1 &&
           report.execution.reading.metrics[METRIC_WALL] * (double)suite->cases.count <=
               most_starting_cost * suite->warmup_ns;
}

static void add_to_batch(Rounds *rounds, const Side *side, const FoundSuite *suite,
                         BatchCase item) {
    Arena *arena = rounds->executor->arena;
    Batches *batches = rounds->batches;
    const char *key = suite_key(arena, suite);
    size_t singly = 0;
    if (!map_find(&batches->goes_singly, key, &singly)) {
        singly = should_go_singly(rounds, suite);
        map_put(arena, &batches->goes_singly, key, singly);
    }
    key = singly ? text_printf(arena, "%s\n%s", key, item.reported) : key;
    size_t index = batches->list.count;
    if (!map_find(&batches->indexes, key, &index)) {
        map_put(arena, &batches->indexes, key, index);
        LIST_ADD(arena, &batches->list,
                 (Batch){singly ? item.reported : NULL,
                         NEW_ARRAY(arena, BatchSide, rounds->sides.count)});
    }
    BatchSide *share = &batches->list.items[index].sides[side->index];
    share->suite = suite;
    LIST_ADD(arena, &share->cases, item);
}

/* The names that more than one suite of some side reports. */
static Map shared_names(const Rounds *rounds) {
    Arena *arena = rounds->executor->arena;
    Map shared = {0};
    for (size_t i = 0; i < rounds->sides.count; i++) {
        Map seen = {0};
        EACH (suite, &rounds->batches->found[i]) {
            EACH (item, &suite->cases) {
                const char *key = text_printf(arena, "%zu\n%s", suite->planned_index, item->name);
                if (map_find(&seen, key, NULL)) {
                    map_put(arena, &shared, item->name, 0);
                }
                map_put(arena, &seen, key, 0);
            }
        }
    }
    return shared;
}

static Case *add_case(Arena *arena, Run *run, const FoundSuite *suite, const Case *reported,
                      bool needs_label) {
    const PlannedCase *planned = suite->invoker->turn->item;
    const char *label = suite->invocation.suite.label;
    const char *name = needs_label && label ? text_printf(arena, "%s (%s)", reported->name, label)
                                            : reported->name;
    Case *item = run_add_case(arena, run, discovered_name(arena, name, planned));
    item->input = planned->input ? planned->input->name : NULL;
    item->parameters = reported->parameters;
    LIST_ADD_ALL(arena, &item->parameters, &planned->parameters);
    item->work = reported->work;
    item->work_unit = reported->work_unit;
    item->tick_ns = reported->tick_ns;
    if (isnan(time_of(reported))) {
        item->skipped = reported->skipped ? reported->skipped : "failed";
    }
    return item;
}

static void add_failure(Arena *arena, Case *item, Sample ending) {
    Reading reading = reading_of_time(0, NAN);
    reading.sample = ending;
    reading.sample.round = (int32_t)item->samples.count + 1;
    reading.sample.failed = true;
    case_add_reading(arena, item, &reading);
}

/* A benchmark that has a time on the first side and none here is broken, not just skipped. */
static void add_cases(Rounds *rounds, Side *side, const Map *shared) {
    Arena *arena = rounds->executor->arena;
    Run *run = side->run;
    run->cases.count = 0;
    EACH (suite, &rounds->batches->found[side->index]) {
        EACH (reported, &suite->cases) {
            Case *item =
                add_case(arena, run, suite, reported, map_find(shared, reported->name, NULL));
            if (!item->skipped) {
                add_to_batch(rounds, side, suite,
                             (BatchCase){reported->name, run->cases.count - 1});
                continue;
            }
            const Case *first = run_find_case(rounds->sides.items[0]->run, item->name);
            if (first && !first->skipped) {
                add_failure(arena, item, (Sample){0});
            }
        }
    }
}

int batches_plan(Rounds *rounds, Error *error) {
    Arena *arena = rounds->executor->arena;
    Batches *batches = rounds->batches = NEW(arena, Batches);
    batches->found = NEW_ARRAY(arena, FoundSuiteList, rounds->sides.count);
    TRY(folder_create_temporary(arena, &batches->folder, error));
    EACH (each, &rounds->sides) {
        Side *side = *each;
        side->plan.warmups += side->plan.warmups == 0; /* nothing else shows the cases */
        TRY(discover_suites(rounds, side,
                            text_printf(arena, "%s/%zu", batches->folder, side->index),
                            &batches->found[side->index], error));
    }
    Map shared = shared_names(rounds);
    EACH (side, &rounds->sides) {
        add_cases(rounds, *side, &shared);
    }
    return 0;
}

size_t batches_count(const Batches *batches) {
    return batches->list.count;
}

static int invoke(Arena *arena, const Batch *batch, const Side *side, const char *what,
                  HarnessReport *report, Error *error) {
    const FoundSuite *suite = batch->sides[side->index].suite;
    Invocation invocation = suite->invocation;
    invocation.arena = arena;
    invocation.only = batch->only;
    what = batch->only ? text_printf(arena, "%s of %s", what, batch->only) : what;
    return invoker_measure(suite->invoker, invocation, what, report, error);
}

int batches_warm_up(Rounds *rounds, Error *error) {
    EACH (each, &rounds->sides) {
        Side *side = *each;
        EACH (batch, &rounds->batches->list) {
            for (size_t i = 1; batch->sides[side->index].suite && i < side->plan.warmups; i++) {
                SCOPED_ARENA(scratch);
                HarnessReport report;
                if (invoke(&scratch, batch, side, "the warm-up", &report, error) < 0) {
                    return rounds_blame(rounds, side, error);
                }
            }
        }
        for (size_t index = 0; index < side->plan.cases.count; index++) {
            TRY(warmup_verify(rounds, side, index, error));
        }
        edits_watch(rounds->workspace, side);
    }
    return 0;
}

/* Of what the system tells about a process that runs for a fixed time, only its memory counts. */
static void keep_sample(Arena *arena, Case *item, const Case *reported, const Reading *process) {
    Reading reading = reading_of_time((int32_t)item->samples.count + 1, time_of(reported));
    reading.sample.exit = process->sample.exit;
    reading.metrics[METRIC_MAX_RSS] = process->metrics[METRIC_MAX_RSS];
    case_add_reading(arena, item, &reading);
    EACH (counter, &reported->series) {
        double value = typical_value(reported, counter);
        if (counter->metric->origin != ORIGIN_COUNTER || isnan(value)) {
            continue;
        }
        Series *series = case_series_of(item, counter->metric);
        if (!series) {
            series = case_series_for(
                arena, item, metric_of_counter(arena, counter->metric->key, counter->metric->unit));
        }
        series_add(arena, series, reading.sample.round, value);
    }
}

static int check_reported(const BatchSide *share, const HarnessReport *report, const char *what,
                          Error *error) {
    EACH (item, &share->cases) {
        const Case *reported = run_find_case(report->run, item->reported);
        if (isnan(time_of(reported))) {
            const char *why = !reported ? "it was not reported" : reported->skipped;
            error_set(error, ERROR_COMMAND, "%s has no time in %s, though it had one before: %s%s",
                      item->reported, what, why ? why : "it failed", report->last_words);
            return FAIL_HINT(error, "have it run the same way each time, and by itself too");
        }
    }
    return 0;
}

int batches_take_sample(Rounds *rounds, Side *side, size_t index, Error *error) {
    Arena *arena = rounds->executor->arena;
    const Batch *batch = &rounds->batches->list.items[index];
    const BatchSide *share = &batch->sides[side->index];
    if (!share->suite) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    Case *cases = side->run->cases.items;
    const char *what = text_printf(&scratch, "sample %zu",
                                   cases[share->cases.items[0].case_index].samples.count + 1);
    HarnessReport report;
    if (invoke(&scratch, batch, side, what, &report, error) < 0 ||
        check_reported(share, &report, what, error) < 0) {
        for (size_t i = 0; !report.execution.interrupted && i < share->cases.count; i++) {
            add_failure(arena, &cases[share->cases.items[i].case_index],
                        report.execution.reading.sample);
        }
        return rounds_blame(rounds, side, error);
    }
    EACH (item, &share->cases) {
        keep_sample(arena, &cases[item->case_index], run_find_case(report.run, item->reported),
                    &report.execution.reading);
        rounds->observer.sampled(rounds->observer.context, side->index, item->case_index);
    }
    return 0;
}

void batches_close(Batches *batches) {
    if (batches && batches->folder) {
        folder_remove(batches->folder, IGNORED_ERROR);
    }
}
