#include "analysis/remedies.h"

#include "analysis/distortion.h"
#include "analysis/stopping.h"
#include "base/clock.h"
#include "stats/distributions.h"

/* An interval that only just clears its mark on average misses it half the time. */
static const double rounds_margin = 2;
static const double least_saving = 2;
static const double fewest_rounds = 10;

static const double most_waiting_share = 0.2;
static const double most_kernel_share = 0.25;
static const double most_busy_cores = 1.1;
static const double longest_preemption_ns = 5e6;
static const double shortest_to_slice_ns = 25e6; /* several turns */
static const double slicing_saves = 5;           /* times the rounds */
static const double slicing_costs = 4.0 / 3;     /* for the plain rounds among them */
static const double simulation_slows = 20;
static const double simulation_starts_ns = 3e8;
/* Moving a hot loop has been seen to give 1.5×. */
static const double most_layout_luck = 1.6;

/* The level at which a run with -n would be judged. An experiment's next attempt gets half this
 * one's, unless this one was too short to count. */
static double next_alpha(const Comparison *comparison) {
    const Run *after = comparison->after;
    if (after->experiment_id == 0) {
        return after->role == ROLE_VERSUS ? stopping_alpha(1, (size_t)after->side, false)
                                          : STATS_ALPHA;
    }
    return stopping_alpha(after->attempt + !isnan(comparison->speedup.low), 1, false);
}

static double rounded_up(double rounds) {
    double unit = pow(10, fmax(1, floor(log10(rounds))));
    return ceil(rounds / unit) * unit;
}

/* Of the kind that -n counts. Runs measured apart have only their samples. */
static double rounds_taken(const Comparison *comparison) {
    return (double)(comparison->controlled ? comparison->rounds
                                           : comparison->cases.items[0].after->samples.count);
}

static double reach_of(Estimate speedup) {
    return log(speedup.high / speedup.low) / 2;
}

/* An interval narrows with the square root of the rounds. `sharing` intervals share the level. */
static double rounds_to_narrow(const Comparison *comparison, Estimate speedup,
                               double deciding_reach, size_t sharing) {
    double alpha = next_alpha(comparison);
    double fewest = (double)stopping_fewest_rounds(alpha, comparison->counted);
    if (isnan(speedup.low)) {
        return fewest;
    }
    double ends = 2 * (double)sharing;
    double reach = reach_of(speedup) * normal_quantile(alpha / ends) /
                   normal_quantile(comparison->alpha / ends);
    double narrowing = fmax(1, reach / fmax(deciding_reach, 1e-6));
    return rounded_up(
        fmax(fewest, rounds_taken(comparison) * narrowing * narrowing * rounds_margin));
}

/* How far the interval could reach from this estimate, in logarithms, and be decided. */
static double deciding_reach(const Comparison *comparison) {
    double estimate = log(comparison->speedup.value);
    if (isnan(comparison->expect)) {
        return fmax(fabs(estimate), log1p(comparison->threshold) - fabs(estimate));
    }
    /* A prediction is decided by an interval below it, or by a gain that comes close enough. */
    double predicted = log(comparison->expect);
    return fmax(predicted - estimate, estimate - CONFIRMING_POWER * predicted);
}

/* A change that has no factor has no forecast either. */
static bool can_forecast(const Comparison *comparison, Estimate speedup, Estimate gain) {
    return comparison->controlled && comparison->counted > 0 &&
           isnan(speedup.low) == isnan(gain.low);
}

double comparison_rounds_needed(const Comparison *comparison) {
    bool open = comparison->outcome == OUTCOME_NONE
                    ? comparison->verdict == VERDICT_INCONCLUSIVE
                    : comparison->outcome == OUTCOME_INCONCLUSIVE && !comparison->withheld.reason;
    if (!open || comparison->exact ||
        !can_forecast(comparison, comparison->speedup, comparison->gain)) {
        return NAN;
    }
    return rounds_to_narrow(comparison, comparison->speedup, deciding_reach(comparison), 1);
}

double case_rounds_needed(const Comparison *comparison, const CaseComparison *item, double limit) {
    LimitState state = limit_state_of(item, 1, limit);
    if (item->left_out || state == LIMIT_KEPT || state == LIMIT_EXCEEDED ||
        !can_forecast(comparison, item->speedup, item->gain)) {
        return NAN;
    }
    double distance = fabs(log(item->speedup.value / metric_speedup_at_loss(item->metric, limit)));
    return rounds_to_narrow(comparison, item->speedup, distance, comparison->counted);
}

/* What was observed of the executions, on both sides and in every case that counts. */
typedef struct {
    double round_ns; /* one of each */
    double simulated_round_ns;
    double shortest_ns;
    bool waits; /* or it is not known that none does */
    bool in_kernel;
    bool parallel;
    bool in_layouts;
} Behaviour;

static void observe(Behaviour *seen, const Case *item) {
    double wall = case_wall_summary(item).median;
    double cpu = case_summary(item, &built_in_metrics[METRIC_CPU]).median;
    double kernel = case_summary(item, &built_in_metrics[METRIC_SYSTEM]).mean;
    /* Time that a neighbour took is no waiting of the command's own. */
    double preempted =
        longest_preemption_ns *
        fmax(0, case_summary(item, &built_in_metrics[METRIC_INVOLUNTARY_SWITCHES]).median);
    bool ever_blocks =
        !(case_summary(item, &built_in_metrics[METRIC_VOLUNTARY_SWITCHES]).median <= 1);
    seen->round_ns += wall;
    seen->simulated_round_ns += simulation_starts_ns + simulation_slows * cpu;
    seen->shortest_ns = fmin(seen->shortest_ns, cpu);
    seen->waits |= isnan(cpu) || (ever_blocks && wall - cpu - fmin(preempted, 4 * cpu) >
                                                     most_waiting_share * wall);
    seen->in_kernel |= kernel > most_kernel_share * cpu;
    seen->parallel |= cpu > most_busy_cores * wall;
    seen->in_layouts |= case_layouts(item) > 0;
}

static Behaviour behaviour_of(const Comparison *comparison) {
    Behaviour seen = {.shortest_ns = INFINITY};
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            observe(&seen, item->before);
            observe(&seen, item->after);
        }
    }
    return seen;
}

/* By the clock, since hooks and a harness's repetitions are in no sample. */
static double time_of_round(const Comparison *comparison, double least_ns) {
    const Run *run = comparison->after;
    double seconds = run->started_at && run->finished_at ? timestamp_to_seconds(run->finished_at) -
                                                               timestamp_to_seconds(run->started_at)
                                                         : NAN;
    return fmax(least_ns, seconds * 1e9 / (rounds_taken(comparison) + 1));
}

static bool is_command_timed(const Run *run) {
    return run->definition && !definition_has_harness(run->definition) &&
           !definition_get(run->definition, SETTING_SERVER);
}

/* Slices and counts both see only the work of the command's own processes. */
static bool is_plain_work(const Run *run, const Behaviour *seen) {
    return is_command_timed(run) && !seen->waits;
}

/* The commands of a `versus` run in one folder. */
static bool shares_a_file(const Run *run) {
    return run->role == ROLE_VERSUS && (definition_get(run->definition, SETTING_WRITES) ||
                                        definition_stdout_file(run->definition));
}

bool comparison_tried_slices(const Comparison *comparison) {
    return case_count_sliced(comparison->cases.items[0].after) > 0 ||
           warnings_have(&comparison->after->warnings, SLICING_DISTORTS);
}

static bool suits_slices(const Comparison *comparison, const Behaviour *seen) {
    const Run *after = comparison->after;
    return is_plain_work(after, seen) && seen->shortest_ns >= shortest_to_slice_ns &&
           !comparison_tried_slices(comparison) && !shares_a_file(after);
}

/* Threads spin and interleave differently each time, and the kernel's work is not counted. */
static bool suits_counts(const Comparison *comparison, const Behaviour *seen) {
    return is_plain_work(comparison->after, seen) && !seen->parallel && !seen->in_kernel &&
           comparison->after->role != ROLE_VERSUS && !comparison->metric_is_fixed;
}

/* Where the hardware counted all along, it is known how well the counts repeat. */
static Remedy counting(const Comparison *comparison, const Behaviour *seen, Remedy plain,
                       bool can_simulate) {
    double each_ns = plain.ns / plain.rounds;
    Estimate counts =
        comparison_in_metric(comparison, &built_in_metrics[METRIC_INSTRUCTIONS]).speedup;
    if (isnan(counts.value)) {
        return (Remedy){REMEDY_INSTRUCTIONS, NAN,
                        can_simulate ? fewest_rounds * (each_ns + seen->simulated_round_ns) : NAN};
    }
    double rounds =
        rounded_up(plain.rounds * pow(reach_of(counts) / reach_of(comparison->speedup), 2));
    return (Remedy){REMEDY_INSTRUCTIONS, rounds > fewest_rounds ? rounds : NAN,
                    fmax(rounds, fewest_rounds) * each_ns};
}

/* No other method is worth the change where the usual budget is enough. */
static Remedy cheaper_of(Remedy usual, Remedy other) {
    return usual.ns > USUAL_BUDGET_NS && other.ns * least_saving <= usual.ns ? other : usual;
}

Remedies remedies_for(const Comparison *comparison, double rounds, bool can_simulate) {
    Behaviour seen = behaviour_of(comparison);
    double each_ns = time_of_round(comparison, seen.round_ns);
    Remedy plain = {REMEDY_ROUNDS, rounds, rounds * each_ns};
    Remedies remedies = {plain, plain, plain};
    bool is_whole_time =
        metric_is(comparison->metric, METRIC_WALL) || metric_is(comparison->metric, METRIC_CPU);
    if (!is_whole_time || isnan(comparison->speedup.low)) {
        return remedies;
    }
    if (suits_slices(comparison, &seen)) {
        double sliced = rounded_up(fmax(rounds / slicing_saves, 2 * fewest_rounds));
        remedies.same_metric = remedies.cheapest = cheaper_of(
            plain, (Remedy){REMEDY_TIME_SLICE, sliced, sliced * each_ns * slicing_costs});
    }
    if (suits_counts(comparison, &seen)) {
        remedies.cheapest =
            cheaper_of(remedies.cheapest, counting(comparison, &seen, plain, can_simulate));
    }
    return remedies;
}

double comparison_control_ns(const Comparison *comparison) {
    Behaviour seen = behaviour_of(comparison);
    double round_ns = fmax(seen.round_ns, 2 * time_of_round(comparison, 0));
    return fmax(USUAL_BUDGET_NS, fewest_rounds * round_ns);
}

/* It is built by a compiler whose programs --layouts can link again. */
static bool is_native(const Run *run) {
    bool found = false;
    EACH (tool, &run->toolchain) {
        found |= text_is_one_of(
            tool->name, WORDS("gcc", "g++", "clang", "clang++", "cc", "c++", "rustc", "go"));
    }
    return found && run->definition && definition_get(run->definition, SETTING_BUILD);
}

bool comparison_may_be_layout_luck(const Comparison *comparison) {
    const Run *after = comparison->after;
    double speedup = comparison->speedup.value;
    bool is_small_change =
        verdict_is_change(comparison->verdict) && fmax(speedup, 1 / speedup) < most_layout_luck;
    if (!comparison->controlled || !is_small_change || !metric_is_time(comparison->metric) ||
        after->role == ROLE_VERSUS || !is_native(after) || comparison->output_changed) {
        return false;
    }
    Behaviour seen = behaviour_of(comparison);
    return !seen.in_layouts && !warnings_have(&after->warnings, "one-layout") &&
           (!seen.waits || !is_command_timed(after));
}
