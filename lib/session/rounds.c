#include "session/rounds.h"

#include "analysis/case_summary.h"
#include "analysis/stopping.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "session/batches.h"
#include "session/layout_rounds.h"
#include "session/readings.h"
#include "session/sliced_round.h"
#include "session/slicing.h"
#include "session/warmup.h"
#include "stats/summary.h"
#include "workspace/edits.h"
#include "workspace/server.h"

#include <math.h>

enum {
    FLOOR_EXECUTIONS = 7
};

/* Within this factor of a program that does nothing, starting the process is much of the time. */
static const double near_floor = 3;
/* No machine's floor is so high that a longer command would be near it. */
static const double never_short_ns = 20e6;

static int take_sample(Rounds *rounds, Side *side, size_t case_index, Error *error) {
    if (rounds->batches) {
        return batches_take_sample(rounds, side, case_index, error);
    }
    Execution execution;
    if (readings_take(rounds->executor, rounds->valgrind, side, case_index, &execution, error) <
        0) {
        return rounds_blame(rounds, side, error);
    }
    TRY(rounds_keep(rounds, side, case_index, &execution, NULL, error));
    /* With no warm-up, only now is there a result to verify. */
    bool first = side->plan.warmups == 0 && side->run->cases.items[case_index].samples.count == 1;
    if (first) {
        TRY(warmup_verify(rounds, side, case_index, error));
        edits_watch(rounds->workspace, side);
    }
    return 0;
}

static bool is_spent(const Pace *pace, size_t done, double started_ns) {
    return (pace->count > 0 && done >= pace->count) ||
           (done >= pace->fewest && clock_now_ns() - started_ns >= pace->budget_ns);
}

/* How far the pace has come after `done` rounds, supposing that it goes on to its end. */
static Position position_after(const Pace *pace, const char *doing, size_t done,
                               double started_ns) {
    if (done == 0) {
        return (Position){.doing = doing, .remaining_ns = NAN};
    }
    double elapsed = clock_now_ns() - started_ns;
    double each = elapsed / (double)done;
    double total = fmax(pace->budget_ns, each * (double)pace->fewest);
    total = pace->count > 0 ? fmin(total, each * (double)pace->count) : total;
    return (Position){doing, done, fmax(total - elapsed, 0), fmin(elapsed / total, 1)};
}

static void report(const Rounds *rounds, Position position) {
    rounds->observer.moved(rounds->observer.context, position);
}

static int end_warming_up(Rounds *rounds, Error *error) {
    EACH (side, &rounds->sides) {
        server_end_tracing(*side);
    }
    return rounds->observer.warmed_up(rounds->observer.context, error);
}

static int measure_alone(Rounds *rounds, Error *error) {
    Side *side = rounds->sides.items[0];
    size_t cases = side->run->cases.count;
    double run_started_ns = clock_now_ns();
    for (size_t index = 0; index < cases; index++) {
        const char *name = cases > 1 ? side->run->cases.items[index].name : "measuring";
        report(rounds, (Position){"warming up", 0, NAN, (double)index / (double)cases});
        rounds->executor->round = 0;
        TRY(warmup_case(rounds, index, error));
        TRY(end_warming_up(rounds, error));
        double started_ns = clock_now_ns();
        for (size_t done = 0; !is_spent(&rounds->pace, done, started_ns); done++) {
            Position position = position_after(&rounds->pace, name, done, started_ns);
            double each_case =
                (clock_now_ns() + position.remaining_ns - run_started_ns) / (double)(index + 1);
            position.remaining_ns += each_case * (double)(cases - index - 1);
            position.fraction = ((double)index + position.fraction) / (double)cases;
            report(rounds, position);
            rounds->executor->round = done + 1;
            TRY(take_sample(rounds, side, index, error));
            if (done == 0) {
                TRY(rounds->observer.first_sampled(rounds->observer.context, index + 1 == cases,
                                                   error));
            }
            if (rounds->pace.count == 0 && done + 1 == FEWEST_TO_BE_EXACT &&
                stopping_is_exact(side->run, &side->run->cases.items[index])) {
                break;
            }
        }
    }
    return 0;
}

static int take_round(Rounds *rounds, size_t cases, bool is_sliced, Random *random, size_t *order,
                      Error *error) {
    rounds->executor->round++;
    for (size_t index = 0; index < cases; index++) {
        random_shuffle(random, order, rounds->sides.count);
        if (is_sliced) {
            TRY(sliced_round_take(rounds, order, index, error));
        }
        for (size_t i = 0; !is_sliced && i < rounds->sides.count; i++) {
            Side *side = rounds->sides.items[order[i]];
            if (!side->is_out) {
                TRY(take_sample(rounds, side, index, error));
            }
        }
    }
    return 0;
}

static int measure_together(Rounds *rounds, Error *error) {
    const Observer *observer = &rounds->observer;
    size_t cases = rounds->sides.items[0]->run->cases.count;
    if (rounds->batches) {
        cases = batches_count(rounds->batches);
        TRY(batches_warm_up(rounds, error));
    }
    for (size_t index = 0; !rounds->batches && index < cases; index++) {
        report(rounds, (Position){"warming up", 0, NAN, 0});
        TRY(warmup_case(rounds, index, error));
    }
    TRY(end_warming_up(rounds, error));
    /* Slicing has the hooks of a warm-up traced, and what those started must serve no sample. */
    if (rounds->slicing.is_on) {
        TRY(executor_end_turn(rounds->executor, error));
    }
    CLEANUP(layout_rounds_close) LayoutRounds layouts;
    TRY(layout_rounds_open(rounds, &layouts, error));
    Random random = {rounds->pace.seed};
    size_t *order = NEW_ARRAY(rounds->executor->arena, size_t, rounds->sides.count);
    for (size_t i = 0; i < rounds->sides.count; i++) {
        order[i] = i;
    }
    double started_ns = clock_now_ns();
    size_t done = 0;
    while (!is_spent(&rounds->pace, done, started_ns)) {
        report(rounds, position_after(&rounds->pace, "rounds", done, started_ns));
        bool is_sliced = slicing_is_next(rounds);
        /* A plain round is held against the next, sliced one, so the two share a layout. */
        TRY(layout_rounds_advance(&layouts, done, is_sliced && !rounds->slicing.last_was_sliced,
                                  error));
        TRY(take_round(rounds, cases, is_sliced, &random, order, error));
        if (done == 0) {
            TRY(observer->first_sampled(observer->context, true, error));
        }
        done = slicing_count_round(rounds, is_sliced);
        if (rounds->sides.count > 1 && observer->is_enough(observer->context, done)) {
            break;
        }
    }
    size_t as_built = 0;
    TRY(layout_rounds_end(&layouts, done, &as_built, error));
    for (size_t i = 0; i < as_built; i++) {
        report(rounds, (Position){"as built", i, NAN, (double)i / (double)as_built});
        const Slicing *slicing = &rounds->slicing;
        bool is_sliced = slicing->is_on && slicing->sliced > 0 && !slicing->is_in_doubt;
        TRY(take_round(rounds, cases, is_sliced, &random, order, error));
    }
    return 0;
}

static void warn_if_too_short(Executor *executor, Run *run, double *floor_ns) {
    SCOPED_ARENA(scratch);
    if (!metric_is_time(run_judged_metric(&scratch, run))) {
        return;
    }
    StringList names = {0};
    EACH (item, &run->cases) {
        NumberList times = case_values(&scratch, item, metric_name(METRIC_WALL)).values;
        double median = stats_sort_for_median(&times);
        if (median < never_short_ns && isnan(*floor_ns)) {
            *floor_ns = launcher_floor_ns(executor->timer, FLOOR_EXECUTIONS);
        }
        if (median < never_short_ns && median < near_floor * *floor_ns) {
            LIST_ADD(&scratch, &names, item->name);
        }
    }
    if (names.count > 0) {
        warnings_add(executor->arena, &run->warnings, "too-short",
                     "a program that does nothing takes %s here, which is much of the time of %s; "
                     "give it more work, or time the part that matters with the stopwatch",
                     format_duration(*floor_ns).text,
                     run->cases.count > 1 ? strings_summarise(&scratch, &names, 3)
                                          : "this command");
    }
}

/* A shard's part of a harness may be empty on either side. */
static int require_cases(Rounds *rounds, Error *error) {
    Side *first = rounds->sides.items[0];
    rounds->owns_no_case = (*LIST_LAST(&rounds->sides))->run->cases.count == 0;
    if (!rounds->owns_no_case && first->run->cases.count > 0) {
        return 0;
    }
    executor_end_turn(rounds->executor, IGNORED_ERROR);
    error_set(error, ERROR_USAGE, "it has none of this shard's cases");
    return rounds->owns_no_case ? -1 : rounds_blame(rounds, first, error);
}

int rounds_open(Rounds *rounds, Error *error) {
    Arena *arena = rounds->executor->arena;
    rounds->executor->round = 0;
    for (size_t i = 0; i < rounds->sides.count; i++) {
        Side *side = rounds->sides.items[i];
        side->index = i;
        if (server_start(rounds->workspace, side, error) < 0) {
            return rounds_blame(rounds, side, error);
        }
        side->turns = NEW_ARRAY(arena, Turn, side->plan.cases.count);
        for (size_t k = 0; k < side->plan.cases.count; k++) {
            side->turns[k] = placement_turn(arena, &side->placement, &side->plan.cases.items[k]);
            side->turns[k].server = side->server.helper;
        }
    }
    slicing_open(rounds);
    if (!definition_has_harness(rounds->sides.items[0]->plan.definition)) {
        return 0;
    }
    report(rounds, (Position){"finding the benchmarks", 0, NAN, 0});
    if (batches_plan(rounds, error) == 0) {
        return require_cases(rounds, error);
    }
    executor_end_turn(rounds->executor, IGNORED_ERROR);
    warmup_explain_failure(rounds, error);
    return -1;
}

void rounds_close(Rounds *rounds) {
    batches_close(rounds->batches);
}

int rounds_measure(Rounds *rounds, Error *error) {
    bool is_alone = rounds->sides.count == 1 && !rounds->batches;
    int result = is_alone ? measure_alone(rounds, error) : measure_together(rounds, error);
    slicing_close(rounds);
    EACH (side, &rounds->sides) {
        edits_check(rounds->workspace, *side);
    }
    result |= executor_end_turn(rounds->executor, result < 0 ? IGNORED_ERROR : error);
    EACH (side, &rounds->sides) {
        server_stop(*side);
    }
    if (result < 0) {
        warmup_explain_failure(rounds, error);
    }
    double floor_ns = NAN;
    for (size_t i = 0; result == 0 && !rounds->batches && i < rounds->sides.count; i++) {
        warn_if_too_short(rounds->executor, rounds->sides.items[i]->run, &floor_ns);
    }
    return result;
}
