#include "analysis/comparison.h"

#include "analysis/distortion.h"

enum {
    MOST_OTHER_METRICS = 32 /* an imported file can have thousands of counters */
};

bool runs_are_paired(const Run *left, const Run *right) {
    return left->session_id != 0 && left->session_id == right->session_id &&
           left->side != right->side;
}

bool run_is_control_of(const Run *control, const Run *run) {
    return runs_are_paired(control, run) && control->side == 0;
}

bool runs_are_attempts_at_one_change(const Run *left, const Run *right) {
    return code_same(&left->code, &right->code) && left->definition &&
           definition_equal(left->definition, right->definition) &&
           (definition_get(left->definition, SETTING_BUILD) ||
            text_equal(left->executable.sha256, right->executable.sha256));
}

bool runs_are_identical(const Run *left, const Run *right) {
    return runs_are_attempts_at_one_change(left, right) &&
           text_equal(left->executable.sha256, right->executable.sha256);
}

double run_threshold(const Run *run) {
    return run->threshold > 0 ? run->threshold : DEFAULT_THRESHOLD;
}

/* The names of the inputs that both runs have, with other contents. */
static Map changed_inputs(Arena *arena, const Run *before, const Run *after) {
    Map earlier = {0};
    Map changed = {0};
    for (size_t i = 0; i < before->inputs.count; i++) {
        map_put(arena, &earlier, before->inputs.items[i].name, i);
    }
    EACH (input, &after->inputs) {
        size_t i = 0;
        if (map_find(&earlier, input->name, &i) && input->sha256 &&
            before->inputs.items[i].sha256 &&
            !text_equal(input->sha256, before->inputs.items[i].sha256)) {
            map_put(arena, &changed, input->name, 0);
        }
    }
    return changed;
}

/* An input that belongs to no case, such as a file on standard input, belongs to them all. */
static void leave_out_changed_inputs(Arena *scratch, Comparison *comparison) {
    Map changed = changed_inputs(scratch, comparison->before, comparison->after);
    Map claimed = {0};
    EACH (item, &comparison->after->cases) {
        if (item->input && map_find(&changed, item->input, NULL)) {
            map_put(scratch, &claimed, item->input, 0);
        }
    }
    EACH (item, &comparison->cases) {
        const char *input = item->after->input;
        if (claimed.count < changed.count || (input && map_find(&changed, input, NULL))) {
            item->left_out = LEFT_OUT_INPUT_CHANGED;
        }
    }
}

static void add_case(Arena *arena, Comparison *comparison, const Case *before, const Case *after) {
    LIST_ADD(arena, &comparison->cases, case_comparison_new(before, after, comparison->metric));
}

/* hyperfine names a case after its command, so ./old and ./new are one case, changed. */
static bool is_one_command(const Run *run) {
    if (run->cases.count != 1 || run->cases.items[0].parameters.count > 0) {
        return false;
    }
    return text_equal(run->cases.items[0].name, "default") ||
           (run->source_format && text_starts_with(run->source_format, "hyperfine"));
}

/* An imported name carries its qualifier only in a file that repeats the name. */
static void match_by_name(Arena *arena, Arena *scratch, Comparison *comparison) {
    const Run *before = comparison->before;
    Map index = {0};
    bool *matched = NEW_ARRAY(scratch, bool, before->cases.count);
    for (size_t i = 0; i < before->cases.count; i++) {
        map_put(scratch, &index, case_qualified_name(scratch, &before->cases.items[i]), i);
    }
    for (size_t i = 0; i < before->cases.count; i++) {
        map_put(scratch, &index, before->cases.items[i].name, i);
    }
    EACH (item, &comparison->after->cases) {
        size_t i = 0;
        if ((map_find(&index, item->name, &i) ||
             map_find(&index, case_qualified_name(scratch, item), &i)) &&
            !matched[i]) {
            matched[i] = true;
            add_case(arena, comparison, &before->cases.items[i], item);
        } else {
            LIST_ADD(arena, &comparison->only_after, item->name);
        }
    }
    for (size_t i = 0; i < before->cases.count; i++) {
        if (!matched[i]) {
            LIST_ADD(arena, &comparison->only_before, before->cases.items[i].name);
        }
    }
}

/* A simulator's counts and a processor's are not of the same thing. */
static bool can_compare(const Comparison *comparison, const Metric *metric) {
    return !metric_is(metric, METRIC_INSTRUCTIONS) ||
           text_equal(comparison->before->simulator, comparison->after->simulator);
}

static void judge_limits(Arena *arena, Comparison *comparison) {
    LimitList limits = criteria_limits(arena, &comparison->after->criteria);
    EACH (limit, &limits) {
        Method method = {comparison->controlled, comparison->alpha / (double)limits.count,
                         comparison->drift.factor};
        const Metric *metric = run_metric(arena, comparison->after, limit->metric);
        CaseComparisonList cases =
            can_compare(comparison, metric) ? comparison->cases : (CaseComparisonList){0};
        LIST_ADD(arena, &comparison->limits,
                 metric_change_of(arena, &cases, metric, method, limit->fraction));
    }
}

static Comparison *match_and_judge(Arena *arena, const Run *before, const Run *after,
                                   const Metric *metric, bool controlled, Drift drift) {
    SCOPED_ARENA(scratch);
    double stored =
        after->side == 0 && runs_are_paired(before, after) ? before->alpha : after->alpha;
    double alpha = controlled && stored > 0 && stored < 1 ? stored : STATS_ALPHA;
    Comparison *comparison = NEW(arena, Comparison);
    *comparison = (Comparison){before, after, metric, controlled, alpha, drift, .expect = NAN};
    comparison->threshold = run_threshold(after);
    if (is_one_command(before) && is_one_command(after)) {
        add_case(arena, comparison, before->cases.items, after->cases.items);
    } else {
        match_by_name(arena, &scratch, comparison);
    }
    leave_out_changed_inputs(&scratch, comparison);
    bool sliced = controlled && sliced_rounds_decide(before, after);
    comparison->time_sliced = sliced && metric_survives_slicing(metric->name);
    EACH (item, &comparison->cases) {
        item->sliced = sliced;
    }
    judge_limits(arena, comparison);
    EACH (item, &comparison->cases) {
        item->left_out = can_compare(comparison, metric) ? item->left_out : LEFT_OUT_SIMULATED;
    }
    Method method = {controlled, alpha, comparison_drift_factor(comparison),
                     .threshold = comparison->threshold};
    Overall overall = series_compare(&comparison->cases, method);
    comparison->gain = overall.gain;
    comparison->exact = overall.exact;
    comparison->counted = overall.counted;
    comparison->speedup = overall.speedup;
    comparison->verdict = overall.verdict;
    comparison->rounds = overall.rounds;
    comparison->total_ratio = overall.total_ratio;
    comparison->tail = overall.tail;
    return comparison;
}

Comparison *comparison_in_progress(Arena *arena, const Run *control, const Run *after,
                                   const Metric *metric) {
    return match_and_judge(arena, control, after, metric, true, (Drift){NAN});
}

/* The run that has a control holds the result of checking against it, and the warning. */
static bool output_changed(const Comparison *comparison) {
    bool after_checked = run_is_control_of(comparison->before, comparison->after);
    bool before_checked = run_is_control_of(comparison->after, comparison->before);
    EACH (item, &comparison->cases) {
        if ((after_checked && item->after->output == OUTPUT_CHANGED) ||
            (before_checked && item->before->output == OUTPUT_CHANGED)) {
            return true;
        }
    }
    return warnings_have(&comparison->after->warnings, "output-changed") &&
           (after_checked || comparison->after->side == 0);
}

void comparison_check_unchanged(Comparison *comparison, const Run *original) {
    if (!comparison->nothing_changed && runs_are_identical(original, comparison->after)) {
        comparison->nothing_changed = true;
        comparison->same_as = original;
    }
}

/* A harness runs for a fixed time, which decides all that the system measures but sizes. */
static bool is_self_timed(const Comparison *comparison) {
    const Metric *metric = comparison->metric;
    const Run *after = comparison->after;
    if (metric->origin != ORIGIN_BUILT_IN || text_equal(metric->unit, UNIT_BYTES) ||
        (after->definition && definition_get(after->definition, SETTING_HARNESS))) {
        return false;
    }
    return warnings_have(&comparison->before->warnings, "self-timed") ||
           warnings_have(&after->warnings, "self-timed");
}

static void check_what_changed(Arena *arena, Comparison *comparison) {
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    comparison->output_changed = output_changed(comparison);
    comparison->self_timed = is_self_timed(comparison);
    comparison->machine_changes = machine_changes(arena, &before->machine, &after->machine);
    /* The commands of a `versus` are meant to differ, or to be the same. */
    comparison->code_changed = run_code_changed(before) || run_code_changed(after);
    if (!before->definition || !after->definition || after->role == ROLE_VERSUS) {
        return;
    }
    comparison->definition_changes = runs_definition_changes(arena, before, after);
    comparison_check_unchanged(comparison, before);
    /* Measuring saw the command open none of the edits; a clear difference overrules that. */
    comparison->nothing_changed |= run_is_control_of(before, after) &&
                                   warnings_have(&after->warnings, "nothing-changed") &&
                                   !verdict_is_change(comparison->verdict);
    for (const char *const *code =
             WORDS("control-differs", "shared-dependencies", "installed-copy");
         *code && runs_are_paired(before, after); code++) {
        comparison->unfaithful =
            warnings_have(&after->warnings, *code) ? *code : comparison->unfaithful;
    }
    comparison->not_rebuilt = warnings_have(&after->warnings, "stale-executable") &&
                              after->executable.sha256 &&
                              text_equal(before->executable.sha256, after->executable.sha256) &&
                              definition_equal(before->definition, after->definition);
}

Comparison *comparison_new(Arena *arena, const Run *before, const Run *after, const Metric *metric,
                           Drift drift) {
    bool controlled = runs_are_paired(before, after);
    Comparison *comparison = match_and_judge(arena, before, after, metric, controlled,
                                             controlled ? (Drift){NAN} : drift);
    check_what_changed(arena, comparison);
    /* A control cancels noise, so there it matters only when it kept the result from being clear.
     */
    bool noise_matters =
        metric_is_time(metric) && (!controlled || !verdict_is_decided(comparison->verdict));
    EACH (item, &comparison->cases) {
        comparison->before_failures += case_failures(item->before);
        comparison->after_failures += case_failures(item->after);
        if (noise_matters) {
            noise_check(&comparison->noise, after, item->name, &item->after_summary);
            noise_check(&comparison->noise, before, item->name, &item->before_summary);
        }
    }
    return comparison;
}

double comparison_drift_factor(const Comparison *comparison) {
    bool is_steady =
        comparison->controlled || comparison->exact || !metric_drifts(comparison->metric);
    return is_steady ? 1 : comparison->drift.factor;
}

Estimate comparison_allowing_drift(const Comparison *comparison, Estimate speedup) {
    return estimate_widen(speedup, comparison_drift_factor(comparison));
}

static double reach_of(Estimate gain) {
    double reach =
        gain.low == gain.high ? 0 : fmax(gain.high / gain.value, gain.value / gain.low) - 1;
    return isnan(reach) ? INFINITY : reach;
}

double comparison_precision(const Comparison *comparison) {
    double widest = reach_of(comparison->gain);
    EACH (item, &comparison->cases) {
        widest = item->left_out ? widest : fmax(widest, reach_of(item->gain));
    }
    return widest;
}

const Run *comparison_tail_side(const Comparison *comparison) {
    return comparison->total_ratio < comparison->speedup.value ? comparison->after
                                                               : comparison->before;
}

Overall comparison_in_metric(const Comparison *comparison, const Metric *metric) {
    SCOPED_ARENA(scratch);
    CaseComparisonList cases = {0};
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            LIST_ADD(&scratch, &cases, case_comparison_like(item, metric));
        }
    }
    Method method = {comparison->controlled, comparison->alpha, .drift = 1, .overall_only = true};
    Overall overall = series_compare(&cases, method);
    return overall.counted == cases.count ? overall : (Overall){.speedup = {NAN, NAN, NAN}};
}

static bool is_worth_telling(const Run *run, const Metric *metric) {
    if (metric->origin != ORIGIN_BUILT_IN) {
        return metric->origin == ORIGIN_COUNTER && metric->better != BETTER_UNKNOWN;
    }
    /* What a load generator costs is no cost of its server's code. */
    if (run->definition && definition_get(run->definition, SETTING_SERVER)) {
        return metric_is(metric, METRIC_WALL);
    }
    return metric_is(metric, METRIC_WALL) || metric_is(metric, METRIC_CPU) ||
           metric_is(metric, METRIC_MAX_RSS) || metric_is(metric, METRIC_INSTRUCTIONS) ||
           metric_is(metric, METRIC_SIZE);
}

MetricChangeList comparison_other_metrics(Arena *arena, const Comparison *comparison) {
    SCOPED_ARENA(scratch);
    MetricChangeList changes = {0};
    StringList asked = criteria_metrics(&scratch, &comparison->after->criteria);
    StringList names = run_metric_names(&scratch, comparison->after);
    /* They decide nothing, so they do not pay for the run's looks and attempts. */
    Method method = {comparison->controlled, STATS_ALPHA, comparison->drift.factor};
    size_t tried = 0;
    for (size_t i = 0; i < names.count && tried < MOST_OTHER_METRICS; i++) {
        if (strings_contain(&asked, names.items[i])) {
            continue;
        }
        const Metric *metric = run_metric(arena, comparison->after, names.items[i]);
        if (!is_worth_telling(comparison->after, metric) || !can_compare(comparison, metric)) {
            continue;
        }
        tried++;
        MetricChange change = metric_change_of(arena, &comparison->cases, metric, method, NAN);
        if (change.overall.counted > 0) {
            LIST_ADD(arena, &changes, change);
        }
    }
    return changes;
}

static void add_cost(Arena *arena, MetricChangeList *costs, const MetricChange *change) {
    MetricChange cost = *change;
    cost.metric = metric_copy(arena, change->metric);
    cost.cases = (CaseComparisonList){0};
    if (change->worst) {
        CaseComparison worst = *change->worst;
        worst.name = text_copy(arena, worst.name);
        worst.metric = cost.metric;
        worst.before = worst.after = NULL;
        LIST_ADD(arena, &cost.cases, worst);
        cost.worst = cost.cases.items;
    }
    LIST_ADD(arena, costs, cost);
}

MetricChangeList comparison_costs(Arena *arena, const Comparison *comparison) {
    SCOPED_ARENA(scratch);
    MetricChangeList costs = {0};
    MetricChangeList others = comparison_other_metrics(&scratch, comparison);
    EACH (limit, &comparison->limits) {
        if (limit->state != LIMIT_KEPT) {
            add_cost(arena, &costs, limit);
        }
    }
    EACH (other, &others) {
        if (other->worst) {
            add_cost(arena, &costs, other);
        }
    }
    return costs;
}
