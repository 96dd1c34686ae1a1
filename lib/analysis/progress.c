#include "analysis/progress.h"

const char *const basis_names[4] = {NULL, "controlled", "chained", "apart"};

static const Estimate no_change = {1, 1, 1};

Step step_of(Arena *arena, const Comparison *comparison) {
    Step step = {comparison->after->id,
                 comparison->controlled,
                 comparison->speedup,
                 comparison->verdict,
                 comparison->output_changed,
                 comparison->total_ratio,
                 comparison->tail ? comparison_tail_side(comparison)->id : 0};
    step.metric = metric_copy(arena, comparison->metric);
    step.threshold = comparison->threshold;
    step.cases.items = NEW_ARRAY(arena, CaseGain, comparison->counted);
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            step.cases.items[step.cases.count++] =
                (CaseGain){text_copy(arena, item->name), item->speedup};
        }
    }
    return step;
}

static bool is_at_baseline(const Progress *progress) {
    return progress->baseline && progress->current &&
           progress->baseline->id == progress->current->id;
}

Progress progress_start(Arena *arena, const Run *baseline, const Run *current) {
    Progress progress = {baseline, current,
                         current ? run_judged_metric(arena, current) : default_metric,
                         .speedup = estimate_without_interval(NAN), .drift.factor = 1};
    if (is_at_baseline(&progress)) {
        progress.unchanged = true;
        progress.speedup = estimate_without_interval(1);
    }
    return progress;
}

void progress_compare(Arena *arena, Progress *progress, const Comparison *comparison) {
    progress->tried = comparison;
    if (comparison->counted == 0) {
        return;
    }
    progress->comparison = comparison;
    progress->speedup = comparison->speedup;
    progress->verdict = comparison->verdict;
    progress->threshold = comparison->threshold;
    Step step = step_of(arena, comparison);
    progress->cases = step.cases;
    progress->basis = comparison->controlled ? BASIS_CONTROLLED : BASIS_APART;
    if (comparison->controlled) {
        LIST_ADD(arena, &progress->steps, step);
    } else {
        progress->drift = comparison->drift;
        progress->drift.factor = comparison_drift_factor(comparison);
    }
    /* A program can change outside the snapshot, so a clear difference overrules the record. */
    progress->unchanged = runs_are_identical(progress->baseline, progress->current) &&
                          !verdict_is_change(comparison->verdict);
}

/* Keeps the cases that every step has. Returns the names of the others. */
static StringList chain_cases(Arena *arena, const StepList *steps, CaseGainList *common) {
    typedef struct {
        CaseGain gain;
        size_t steps;
    } CaseTally;
    SCOPED_ARENA(scratch);
    Map places = {0};
    LIST(CaseTally) tallies = {0};
    EACH (step, steps) {
        EACH (gain, &step->cases) {
            size_t place = 0;
            if (tallies.count == 0 || !map_find(&places, gain->name, &place)) {
                place = tallies.count;
                map_put(&scratch, &places, gain->name, place);
                LIST_ADD(&scratch, &tallies, (CaseTally){{gain->name, no_change}});
            }
            CaseTally *tally = &tallies.items[place];
            tally->gain.speedup = estimate_product(tally->gain.speedup, gain->speedup);
            tally->steps++;
        }
    }
    StringList others = {0};
    EACH (tally, &tallies) {
        if (tally->steps == steps->count) {
            LIST_ADD(arena, common, tally->gain);
        } else {
            LIST_ADD(arena, &others, tally->gain.name);
        }
    }
    return others;
}

void progress_chain(Arena *arena, Progress *progress, const StepList *steps) {
    EACH (step, steps) {
        if (isnan(step->speedup.value)) {
            return;
        }
    }
    StringList others = chain_cases(arena, steps, &progress->cases);
    if (progress->cases.count == 0) {
        return;
    }
    progress->basis = BASIS_CHAINED;
    progress->cases_left_out = others;
    progress->speedup = no_change;
    progress->threshold = INFINITY;
    EACH (step, steps) {
        progress->speedup = estimate_product(progress->speedup, step->speedup);
        progress->threshold = fmin(progress->threshold, step->threshold);
        LIST_ADD(arena, &progress->steps, *step);
    }
    if (others.count > 0) {
        progress->speedup = no_change;
        EACH (gain, &progress->cases) {
            progress->speedup =
                estimate_times_root(progress->speedup, gain->speedup, progress->cases.count);
        }
    }
    progress->verdict = verdict_of(progress->speedup, progress->threshold);
}

static Estimate gain_in(const Comparison *comparison, const char *case_name) {
    EACH (item, &comparison->cases) {
        if (text_equal(item->name, case_name)) {
            return item->gain;
        }
    }
    return case_name ? estimate_without_interval(NAN) : comparison->gain;
}

Estimate progress_speedup(const Progress *progress, const char *case_name) {
    if (progress->comparison) {
        return gain_in(progress->comparison, case_name);
    }
    if (!case_name || (is_at_baseline(progress) && run_find_case(progress->current, case_name))) {
        return progress->speedup;
    }
    EACH (gain, &progress->cases) {
        if (text_equal(gain->name, case_name)) {
            return gain->speedup;
        }
    }
    return estimate_without_interval(NAN);
}

bool progress_can_be_confirmed(const Progress *progress) {
    return (progress->basis == BASIS_CHAINED || progress->basis == BASIS_APART) &&
           !(progress->comparison && progress->comparison->exact) && !progress->unchanged &&
           progress->baseline->code.tree && progress->current->definition;
}

const Run *progress_side(const Progress *progress, bool is_baseline) {
    const Comparison *comparison = progress->comparison;
    if (comparison) {
        return is_baseline ? comparison->before : comparison->after;
    }
    return is_baseline ? progress->baseline : progress->current;
}

double progress_total(const Progress *progress, const Run *run, size_t *cases) {
    SCOPED_ARENA(scratch);
    double total = 0;
    *cases = 0;
    if (progress->comparison) {
        EACH (item, &progress->comparison->cases) {
            const Summary *side =
                run == progress->comparison->before ? &item->before_summary : &item->after_summary;
            total += item->left_out ? 0 : side->median;
            *cases += !item->left_out;
        }
        return total;
    }
    Map counted = {0};
    EACH (gain, &progress->cases) {
        map_put(&scratch, &counted, gain->name, 0);
    }
    EACH (item, &run->cases) {
        double median = case_summary(item, progress->metric).median;
        bool is_known = metric_is_counted(progress->metric) ? !isnan(median) : median > 0;
        if (is_known && (counted.count == 0 || map_find(&counted, item->name, NULL))) {
            total += median;
            ++*cases;
        }
    }
    return *cases > 0 ? total : NAN;
}

CaseMediansList progress_case_medians(Arena *arena, const Progress *progress) {
    SCOPED_ARENA(scratch);
    CaseMediansList rows = {0};
    Map places = {0};
    const Run *baseline = progress_side(progress, true);
    const Run *current = progress_side(progress, false);
    EACH (item, &current->cases) {
        map_put(&scratch, &places, item->name, rows.count);
        LIST_ADD(
            arena, &rows,
            (CaseMedians){
                item->name, NAN, case_summary(item, progress->metric).median, {NAN, NAN, NAN}});
    }
    size_t place = 0;
    for (size_t i = 0; baseline && baseline != current && i < baseline->cases.count; i++) {
        if (rows.count > 0 && map_find(&places, baseline->cases.items[i].name, &place)) {
            rows.items[place].baseline =
                case_summary(&baseline->cases.items[i], progress->metric).median;
        }
    }
    EACH (gain, &progress->cases) {
        if (rows.count > 0 && map_find(&places, gain->name, &place)) {
            rows.items[place].speedup = gain->speedup;
        }
    }
    return rows;
}

Response response_of(double ns) {
    if (!(ns > 0 && isfinite(ns))) {
        return RESPONSE_UNKNOWN;
    }
    return ns < INSTANT_NS ? RESPONSE_INSTANT
           : ns < 1e9      ? RESPONSE_BRIEF
           : ns < 1e10     ? RESPONSE_SLOW
                           : RESPONSE_LONG;
}
