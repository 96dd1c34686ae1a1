/* Matches the cases of two runs and has them judged, as paired or as measured apart. */
#include "analysis/comparison_steps.h"

#include "base/format.h"
#include "base/map.h"

const char left_out_for_its_input[] = "its input changed";

bool runs_are_paired(const Run *left, const Run *right) {
    if (left->id == 0 || right->id == 0 || left->id == right->id) {
        return false;
    }
    return left->control_id == right->id || right->control_id == left->id ||
           (left->control_id != 0 && left->control_id == right->control_id);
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

const char *run_display_name(Arena *arena, const Run *run) {
    if (run->id == 0) {
        return run->source_name ? run->source_name : "the file";
    }
    return text_copy(arena, format_id('r', run->id).text);
}

double sample_sum(const Sample *sample, unsigned metrics) {
    double sum = sample->failed ? NAN : 0;
    for (Metric metric = 0; metrics >> metric; metric++) {
        if (metrics >> metric & 1U) {
            sum += sample->metrics[metric];
        }
    }
    return sum;
}

NumberList case_sorted_sums(Arena *arena, const Case *item, unsigned metrics) {
    NumberList sums = {.items = NEW_ARRAY(arena, double, item->samples.count)};
    EACH (sample, &item->samples) {
        double sum = sample_sum(sample, metrics);
        if (isfinite(sum)) {
            sums.items[sums.count++] = sum;
        }
    }
    stats_sort(&sums);
    return sums;
}

static Summary case_wall_summary_from(const Case *item, const NumberList *sorted) {
    if (!item->summary_only) {
        return stats_summary(sorted);
    }
    const Reported *reported = &item->reported;
    double typical = isnan(reported->estimate_ns) ? reported->mean_ns : reported->estimate_ns;
    return (Summary){.n = reported->n,
                     .median = isnan(reported->median_ns) ? typical : reported->median_ns,
                     .mean = reported->mean_ns,
                     .min = reported->min_ns,
                     .max = reported->max_ns,
                     .stddev = reported->stddev_ns,
                     .first_quartile = NAN,
                     .third_quartile = NAN};
}

Summary case_wall_summary(const Case *item) {
    SCOPED_ARENA(scratch);
    NumberList sorted = case_sorted_sums(&scratch, item, 1U << METRIC_WALL);
    return case_wall_summary_from(item, &sorted);
}

void case_comparison_summarise(CaseComparison *item, const NumberList *before,
                               const NumberList *after) {
    item->before_wall = case_wall_summary_from(item->before, before);
    item->after_wall = case_wall_summary_from(item->after, after);
    if (item->left_out) {
        return;
    }
    if (item->before->skipped || item->after->skipped) {
        item->left_out = "it was skipped";
    } else if (isnan(item->before_wall.median) || isnan(item->after_wall.median)) {
        item->left_out = "one side has no successful sample";
    } else if (item->before_wall.median <= 0 || item->after_wall.median <= 0) {
        item->left_out = "its time is zero";
    }
}

double case_comparison_tick_factor(const CaseComparison *item) {
    double tick = fmax(item->before->tick_ns, item->after->tick_ns);
    return tick > 0 ? 1 + tick / fmin(item->before_wall.median, item->after_wall.median) : 1;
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
            item->left_out = left_out_for_its_input;
        }
    }
}

static void add_case(Arena *arena, Comparison *comparison, const Case *before, const Case *after) {
    LIST_ADD(arena, &comparison->cases,
             (CaseComparison){.name = after->name,
                              .before = before,
                              .after = after,
                              .speedup = estimate_without_interval(NAN),
                              .p = NAN,
                              .total_ratio = NAN});
}

/* hyperfine names a case after its command, so ./old and ./new are one case, changed. */
static bool is_one_command(const Run *run) {
    if (run->cases.count != 1 || run->cases.items[0].parameters.count > 0) {
        return false;
    }
    return text_equal(run->cases.items[0].name, "default") ||
           (run->source_format && text_starts_with(run->source_format, "hyperfine"));
}

static void match_by_name(Arena *arena, Arena *scratch, Comparison *comparison) {
    const Run *before = comparison->before;
    Map index = {0};
    bool *matched = NEW_ARRAY(scratch, bool, before->cases.count);
    for (size_t i = 0; i < before->cases.count; i++) {
        map_put(scratch, &index, before->cases.items[i].name, i);
    }
    EACH (item, &comparison->after->cases) {
        size_t i = 0;
        if (map_find(&index, item->name, &i)) {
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

static Comparison *match_cases(Arena *arena, const Run *before, const Run *after) {
    SCOPED_ARENA(scratch);
    Comparison *comparison = NEW(arena, Comparison);
    *comparison = (Comparison){.before = before,
                               .after = after,
                               .alpha = STATS_ALPHA,
                               .drift.factor = NAN,
                               .speedup = estimate_without_interval(NAN),
                               .total_ratio = NAN,
                               .expect = NAN};
    if (is_one_command(before) && is_one_command(after)) {
        add_case(arena, comparison, before->cases.items, after->cases.items);
    } else {
        match_by_name(arena, &scratch, comparison);
    }
    leave_out_changed_inputs(&scratch, comparison);
    return comparison;
}

static void judge_paired_at(Comparison *comparison, double alpha) {
    comparison->controlled = true;
    comparison->alpha = alpha > 0 && alpha < 1 ? alpha : STATS_ALPHA;
    comparison_judge_paired(comparison);
}

Comparison *comparison_in_progress(Arena *arena, const Run *control, const Run *after) {
    Comparison *comparison = match_cases(arena, control, after);
    judge_paired_at(comparison, after->alpha);
    return comparison;
}

Comparison *comparison_new(Arena *arena, const Run *before, const Run *after, Drift drift) {
    Comparison *comparison = match_cases(arena, before, after);
    if (runs_are_paired(before, after)) {
        judge_paired_at(comparison, after->control_id ? after->alpha : before->alpha);
    } else {
        comparison->drift = drift;
        comparison_judge_apart(comparison);
    }
    comparison_add_warnings(arena, comparison);
    return comparison;
}

Estimate comparison_allowing_drift(const Comparison *comparison, Estimate speedup) {
    return comparison->controlled ? speedup : estimate_widen(speedup, comparison->drift.factor);
}

Estimate comparison_of_metrics(const Comparison *comparison, unsigned metrics) {
    return comparison->controlled ? comparison_of_metrics_paired(comparison, metrics)
                                  : comparison_of_metrics_apart(comparison, metrics);
}
