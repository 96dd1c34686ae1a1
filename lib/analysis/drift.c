#include "analysis/drift.h"

#include "analysis/case_summary.h"
#include "base/clock.h"
#include "base/format.h"
#include "stats/distributions.h"

static const double default_factor = 2;
static const double learned_margin = 1.05;
static const double least_seconds_apart = 60;

const char *const drift_source_names[3] = {"default", "given", "learned"};

Drift drift_default(void) {
    return (Drift){.factor = default_factor, .source = DRIFT_DEFAULT};
}

Drift drift_given(double fraction) {
    return (Drift){.factor = 1 + fraction, .source = DRIFT_GIVEN};
}

static void add_change(Arena *arena, MachineChangeList *changes, const char *fact,
                       const char *before, const char *after) {
    if (before && after && !text_equal(before, after)) {
        LIST_ADD(arena, changes,
                 (MachineChange){fact, text_copy(arena, before), text_copy(arena, after)});
    }
}

MachineChangeList machine_changes(Arena *arena, const Machine *before, const Machine *after) {
    MachineChangeList changes = {0};
    add_change(arena, &changes, "host", before->host, after->host);
    add_change(arena, &changes, "CPU", before->cpu, after->cpu);
    if (!isnan(before->cores) && !isnan(after->cores)) {
        add_change(arena, &changes, "cores", format_count(before->cores).text,
                   format_count(after->cores).text);
    }
    add_change(arena, &changes, "kernel", before->kernel, after->kernel);
    add_change(arena, &changes, "governor", before->governor, after->governor);
    return changes;
}

static bool same_workload(const Run *left, const Run *right) {
    if (!runs_have_same_inputs(left, right) || left->cases.count != right->cases.count) {
        return false;
    }
    for (size_t i = 0; i < left->cases.count; i++) {
        if (!text_equal(left->cases.items[i].name, right->cases.items[i].name)) {
            return false;
        }
    }
    return true;
}

bool drift_can_learn_from(const Run *model, const Run *candidate, const RunList *chosen) {
    SCOPED_ARENA(scratch);
    double started = timestamp_to_seconds(candidate->started_at ? candidate->started_at : "");
    EACH (other, chosen) {
        if (fabs(started - timestamp_to_seconds((*other)->started_at)) < least_seconds_apart) {
            return false;
        }
    }
    return !isnan(started) && code_same(&model->code, &candidate->code) &&
           definition_equal(model->definition, candidate->definition) &&
           text_equal(run_stdout(model), run_stdout(candidate)) &&
           same_workload(model, candidate) &&
           machine_changes(&scratch, &model->machine, &candidate->machine).count == 0;
}

/* One allowance serves every case, so it is that of the least steady. */
Drift drift_learned(const RunList *repeats, const Metric *metric) {
    if (repeats->count < DRIFT_FEWEST_RUNS) {
        return drift_default();
    }
    SCOPED_ARENA(scratch);
    double spread = NAN;
    for (size_t i = 0; i < repeats->items[0]->cases.count; i++) {
        NumberList logarithms = {0};
        EACH (run, repeats) {
            LIST_ADD(&scratch, &logarithms,
                     log(case_summary(&(*run)->cases.items[i], metric).median));
        }
        spread = fmax(spread, stats_stddev(&logarithms));
    }
    if (!isfinite(spread)) {
        return drift_default();
    }
    double reach = t_quantile(1 - STATS_ALPHA / 2, repeats->count - 1) * spread * M_SQRT2;
    return (Drift){exp(reach) * learned_margin, DRIFT_LEARNED, repeats->count};
}
