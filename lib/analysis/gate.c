#include "analysis/gate.h"

static const GateResult results[] = {[LIMIT_KEPT] = GATE_PASSED,
                                     [LIMIT_UNDECIDED] = GATE_UNDECIDED,
                                     [LIMIT_UNJUDGED] = GATE_UNJUDGED,
                                     [LIMIT_EXCEEDED] = GATE_FAILED};

static void note(Arena *arena, GateEntry *entry, GateReason reason) {
    LIST_ADD(arena, &entry->reasons, reason);
}

/* Only what was judged can be accepted. */
static GateReason unless_accepted(const GateEntry *entry, const char *case_name,
                                  GateReason reason) {
    if (reason.result == GATE_FAILED || reason.result == GATE_UNDECIDED) {
        reason.acceptance = gate_acceptance_of(&entry->rules, entry->name, case_name);
        reason.result = reason.acceptance ? GATE_ACCEPTED : reason.result;
    }
    return reason;
}

static Estimate typical_of(const Case *item, const Metric *metric, const Summary *summary) {
    const Series *series = case_series(item, metric->name);
    return stats_summary_interval(summary,
                                  series && series->reported ? series->reported->margin : NAN);
}

/* A comparison gives a summary no verdict, but its spread can still rule out a limit. */
static void bound_by_spread(CaseComparison *item) {
    if (item->left_out || !metric_is(item->metric, METRIC_WALL) ||
        !(case_is_summary(item->before) || case_is_summary(item->after))) {
        return;
    }
    Estimate before = typical_of(item->before, item->metric, &item->before_summary);
    Estimate after = typical_of(item->after, item->metric, &item->after_summary);
    if (!isnan(before.low + before.high + after.low + after.high)) {
        item->speedup.low = fmax(before.low, 0) / after.high;
        item->speedup.high = after.low > 0 ? before.high / after.low : INFINITY;
        item->gain = item->speedup;
    }
}

static bool has_figure(const Case *item, const Summary *summary) {
    return !item->skipped && !isnan(summary->median);
}

static GateResult find_result(const Comparison *comparison, const CaseComparison *item,
                              double limit) {
    bool had = has_figure(item->before, &item->before_summary);
    bool has = has_figure(item->after, &item->after_summary);
    if (comparison->self_timed || (!has && case_failures(item->after) > 0)) {
        return GATE_UNJUDGED;
    }
    if (item->after->skipped) {
        return had ? GATE_REMOVED : GATE_MUTED;
    }
    if (has && !had && (item->before->skipped || case_failures(item->before) > 0)) {
        return GATE_NEW;
    }
    return results[limit_state_of(item, comparison_drift_factor(comparison), limit)];
}

static Verdict clear_change(const Comparison *comparison, const CaseComparison *item) {
    double drift = comparison_drift_factor(comparison);
    double threshold = run_threshold(comparison->after);
    if (comparison->self_timed || comparison->unfaithful || item->left_out) {
        return VERDICT_NONE;
    }
    if (limit_state_of(item, drift, threshold) == LIMIT_EXCEEDED) {
        return VERDICT_SLOWER;
    }
    return item->gain.low / (item->exact ? 1 : drift) > 1 + threshold ? VERDICT_FASTER
                                                                      : VERDICT_NONE;
}

static void add_compared_case(Arena *arena, GateEntry *entry, CaseComparison figures) {
    bound_by_spread(&figures);
    double limit = gate_limit_of(&entry->rules, entry->name, figures.name);
    GateResult finding =
        find_result(entry->comparison, &figures, isinf(limit) ? entry->rules.max_slowdown : limit);
    LIST_ADD(
        arena, &entry->cases,
        (GateCase){figures, limit, finding, finding, clear_change(entry->comparison, &figures)});
}

/* One that only one side has, or that needed no rounds. Either run may be NULL. */
static void add_lone_case(Arena *arena, GateEntry *entry, const Run *before, const Run *after,
                          const char *name, GateResult result) {
    const Metric *metric = run_judged_metric(arena, entry->run ? entry->run : before);
    const Case *item = run_find_case(after ? after : before, name);
    CaseComparison figures = case_comparison_new(NULL, item, metric);
    figures.before_summary = figures.after_summary = stats_summary(&(NumberList){0});
    *(after ? &figures.after_summary : &figures.before_summary) = case_summary(item, metric);
    if (after && case_failures(item) > 0 && !has_figure(item, &figures.after_summary)) {
        result = GATE_UNJUDGED;
    }
    LIST_ADD(arena, &entry->cases,
             (GateCase){figures, gate_limit_of(&entry->rules, entry->name, name), result, result});
}

static void list_cases(Arena *arena, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    if (comparison) {
        EACH (item, &comparison->cases) {
            add_compared_case(arena, entry, *item);
        }
        EACH (name, &comparison->only_after) {
            add_lone_case(arena, entry, NULL, comparison->after, *name, GATE_NEW);
        }
        EACH (name, &comparison->only_before) {
            add_lone_case(arena, entry, comparison->before, NULL, *name, GATE_REMOVED);
        }
    }
    for (size_t i = 0; entry->is_untouched && i < entry->run->cases.count; i++) {
        add_lone_case(arena, entry, NULL, entry->run, entry->run->cases.items[i].name, GATE_PASSED);
    }
    for (size_t i = 0; entry->gone && i < entry->gone->cases.count; i++) {
        add_lone_case(arena, entry, entry->gone, NULL, entry->gone->cases.items[i].name,
                      GATE_REMOVED);
    }
    for (size_t i = 0; entry->alone && i < entry->alone->cases.count; i++) {
        add_lone_case(arena, entry, NULL, entry->alone, entry->alone->cases.items[i].name,
                      GATE_NEW);
    }
}

static void judge_case(Arena *arena, GateEntry *entry, GateCase *item) {
    const CaseComparison *figures = &item->figures;
    if (item->finding == GATE_UNJUDGED && isnan(figures->after_summary.median) &&
        case_failures(figures->after) > 0) {
        note(arena, entry, (GateReason){REASON_CASE_BROKEN, GATE_UNJUDGED, .item = item});
        return;
    }
    bool is_compared =
        figures->before && item->finding != GATE_NEW && item->finding != GATE_REMOVED;
    GateReason reason = {
        REASON_CASE, is_compared && isinf(item->limit) ? GATE_MUTED : item->finding, .item = item};
    reason = unless_accepted(entry, figures->name, reason);
    item->result = reason.result;
    /* These have one reason for all their cases. */
    bool is_explained = (entry->comparison && entry->comparison->self_timed) ||
                        (entry->alone && run_find_case(entry->alone, figures->name));
    if (reason.result != GATE_PASSED && !is_explained) {
        note(arena, entry, reason);
    }
}

/* A case that is not accepted decides, if there is one. */
static void keep_worse(GateReason *kept, GateReason other) {
    *kept = other.result > kept->result ? other : *kept;
}

static void judge_output(Arena *arena, GateEntry *entry) {
    GateReason changed = {REASON_OUTPUT_CHANGED, GATE_FAILED};
    GateReason worst = {0};
    EACH (item, &entry->cases) {
        const CaseComparison *figures = &item->figures;
        if (figures->before && figures->after->output == OUTPUT_CHANGED) {
            GateReason reason = unless_accepted(entry, figures->name, changed);
            keep_worse(&worst, reason);
            item->result =
                reason.acceptance && item->result < GATE_ACCEPTED ? GATE_ACCEPTED : item->result;
        }
    }
    note(arena, entry, worst.result == GATE_PASSED ? changed : worst);
}

static void judge_limit(Arena *arena, GateEntry *entry, const MetricChange *limit) {
    const Comparison *comparison = entry->comparison;
    double drift =
        comparison->controlled || !metric_drifts(limit->metric) ? 1 : comparison->drift.factor;
    GateReason worst = {REASON_LIMIT, limit->cases.count > 0 ? GATE_PASSED : GATE_UNJUDGED,
                        .limit = limit};
    EACH (item, &limit->cases) {
        GateReason reason = {REASON_LIMIT, results[limit_state_of(item, drift, limit->limit)],
                             .limit = limit};
        keep_worse(&worst, unless_accepted(entry, item->name, reason));
    }
    if (worst.result != GATE_PASSED) {
        note(arena, entry, worst);
    }
}

static void judge_comparison(Arena *arena, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    EACH (limit, &comparison->limits) {
        MetricChange *own = NEW(arena, MetricChange);
        *own = *limit;
        own->is_of_several |= entry->is_split;
        judge_limit(arena, entry, own);
    }
    if (comparison->counted == 0 && !entry->others_count) {
        note(arena, entry, (GateReason){REASON_NO_CASE, GATE_UNJUDGED});
    }
    if (comparison->code_changed) {
        note(arena, entry, (GateReason){REASON_CODE_CHANGED, GATE_UNJUDGED});
    }
    if (comparison->not_rebuilt) {
        note(arena, entry, (GateReason){REASON_NOT_REBUILT, GATE_UNJUDGED});
    }
    if (comparison->unfaithful) {
        note(arena, entry, (GateReason){REASON_UNFAITHFUL, GATE_UNJUDGED});
    }
    if (comparison->output_changed) {
        judge_output(arena, entry);
    }
}

static void find_costs(Arena *arena, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    bool is_slower = false;
    EACH (item, &entry->cases) {
        is_slower |= item->change == VERDICT_SLOWER && metric_is_time(comparison->metric);
    }
    MetricChangeList costs = comparison_costs(arena, comparison);
    EACH (cost, &costs) {
        /* That CPU time rose with wall time is no news. */
        if (cost->state == LIMIT_NONE && !(is_slower && metric_is_time(cost->metric))) {
            cost->is_of_several |= entry->is_split;
            LIST_ADD(arena, &entry->costs, *cost);
        }
    }
}

static void find_slower_regions(Arena *arena, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    RegionChangeList regions = regions_compare(arena, comparison);
    EACH (region, &regions) {
        if (region->verdict == VERDICT_SLOWER &&
            region->speedup.high < 1 / (1 + run_threshold(comparison->after)) &&
            !text_equal(region->after->metric->name, comparison->metric->name)) {
            LIST_ADD(arena, &entry->slower_regions, *region);
        }
    }
}

/* A benchmark is new or muted only when all of it is. */
static GateResult result_of(const GateEntry *entry) {
    GateResult result = GATE_PASSED;
    EACH (reason, &entry->reasons) {
        result = reason->result > result ? reason->result : result;
    }
    EACH (item, &entry->cases) {
        result = result < GATE_ACCEPTED && item->result != result ? GATE_PASSED : result;
    }
    return result == GATE_UNDECIDED && entry->rules.fails_undecided ? GATE_FAILED : result;
}

void gate_add(Arena *arena, Gate *gate, GateEntry entry) {
    static const GateResult of_goals[] = {[GOAL_UNJUDGED] = GATE_UNJUDGED,
                                          [GOAL_NOT_MET] = GATE_FAILED,
                                          [GOAL_TOO_CLOSE] = GATE_UNDECIDED};
    if (entry.problem) {
        note(arena, &entry, (GateReason){REASON_PROBLEM, GATE_UNJUDGED});
    }
    if (entry.is_removed) {
        note(arena, &entry, (GateReason){REASON_REMOVED, GATE_REMOVED});
    }
    if (entry.alone) {
        note(arena, &entry, (GateReason){REASON_NEW, GATE_NEW});
    }
    list_cases(arena, &entry);
    EACH (item, &entry.cases) {
        judge_case(arena, &entry, item);
    }
    if (entry.comparison ? entry.comparison->self_timed
                         : entry.run && warnings_have(&entry.run->warnings, "self-timed")) {
        note(arena, &entry, (GateReason){REASON_SELF_TIMED, GATE_UNJUDGED});
    } else if (entry.comparison) {
        judge_comparison(arena, &entry);
        find_costs(arena, &entry);
    }
    if (entry.comparison) {
        find_slower_regions(arena, &entry);
    }
    EACH (status, &entry.goals) {
        if (status->state != GOAL_MET) {
            note(arena, &entry,
                 (GateReason){REASON_GOAL, of_goals[status->state], .goal = &status->goal});
        }
    }
    entry.result = result_of(&entry);
    if (entry.result >= GATE_UNDECIDED && entry.result > gate->result) {
        gate->result = entry.result;
    }
    LIST_ADD(arena, &gate->entries, entry);
}

void gate_add_shard(Arena *arena, Gate *gate, GateShard shard) {
    if (shard.state != SHARD_PRESENT && gate->result < GATE_UNJUDGED) {
        gate->result = GATE_UNJUDGED;
    }
    LIST_ADD(arena, &gate->shards, shard);
}

GateBenchmarkList gate_benchmarks(Arena *arena, const Gate *gate) {
    GateBenchmarkList all = {0};
    EACH (entry, &gate->entries) {
        if (all.count == 0 || !text_equal(entry[-1].name, entry->name)) {
            LIST_ADD(arena, &all, (GateBenchmark){{entry, 1}, entry->result, entry->is_untouched});
            continue;
        }
        GateBenchmark *benchmark = LIST_LAST(&all);
        GateResult worst = entry->result > benchmark->result ? entry->result : benchmark->result;
        benchmark->result =
            worst < GATE_ACCEPTED && entry->result != benchmark->result ? GATE_PASSED : worst;
        benchmark->is_untouched &= entry->is_untouched;
        benchmark->entries.count++;
    }
    return all;
}

bool gate_entry_has_several(const GateEntry *entry) {
    return entry->is_split || entry->cases.count > 1;
}
