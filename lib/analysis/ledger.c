#include "analysis/ledger.h"

#include "analysis/chain.h"
#include "stats/means.h"

LedgerEntry ledger_entry(Arena *arena, const Experiment *experiment, const Comparison *comparison) {
    Estimate unknown = estimate_without_interval(NAN);
    if (!comparison) {
        return (LedgerEntry){experiment, {.speedup = unknown, .metric = default_metric}, unknown};
    }
    return (LedgerEntry){experiment,
                         step_of(arena, comparison),
                         comparison_allowing_drift(comparison, comparison->speedup),
                         comparison->outcome,
                         comparison->withheld,
                         comparison_why_untested(comparison),
                         chain_state(arena, comparison->before),
                         chain_state(arena, comparison->after),
                         .costs = comparison_costs(arena, comparison)};
}

/* A baseline of old code is recorded later than the experiments that followed that code. */
static bool is_step_since(const LedgerEntry *entry, const Progress *progress) {
    const Run *baseline = progress->baseline;
    bool rebuilt = baseline && (baseline->historic || baseline->role == ROLE_CONTROL);
    return entry->outcome != OUTCOME_NONE && entry->step.speedup.value > 0 &&
           text_equal(entry->step.metric->name, progress->metric->name) &&
           (rebuilt || !entry->before_baseline);
}

KeptSteps ledger_kept(const Ledger *ledger, const Progress *progress) {
    SCOPED_ARENA(scratch);
    KeptSteps kept = {.product = {1, 1, 1}};
    NumberList speedups = {0};
    Map starts = {0};
    EACH (entry, ledger) {
        if (entry->experiment->decision == DECISION_KEEP && is_step_since(entry, progress)) {
            LIST_ADD(&scratch, &speedups, entry->step.speedup.value);
            kept.product = estimate_product(kept.product, entry->allowing_drift);
            kept.apart += !entry->step.controlled;
            kept.unproven += entry->step.controlled && entry->step.verdict != VERDICT_FASTER;
            kept.overlap = kept.overlap || map_find(&starts, entry->from_state, NULL);
            map_put(&scratch, &starts, entry->from_state, 0);
        }
    }
    kept.count = speedups.count;
    kept.geometric_mean = mean_geometric(speedups.items, speedups.count);
    kept.product = kept.count > 0 ? kept.product : estimate_without_interval(NAN);
    return kept;
}

double kept_steps_needed(const KeptSteps *kept, double speedup) {
    bool gaining = speedup > 1 && kept->product.low > 1;
    return gaining ? ceil(log(speedup) / log(kept->geometric_mean)) : NAN;
}

Predictions ledger_predictions(const Ledger *ledger) {
    SCOPED_ARENA(scratch);
    Predictions predictions = {0};
    NumberList ratios = {0};
    EACH (entry, ledger) {
        if (!isnan(entry->experiment->expect) && entry->outcome != OUTCOME_NONE) {
            predictions.tested++;
            predictions.outcomes[entry->outcome]++;
            if (outcome_is_decided(entry->outcome) && entry->step.speedup.value > 0) {
                LIST_ADD(&scratch, &ratios, entry->step.speedup.value / entry->experiment->expect);
            }
        }
    }
    predictions.decided = ratios.count;
    predictions.measured_over_predicted = mean_geometric(ratios.items, ratios.count);
    return predictions;
}

LevelList ledger_levels(Arena *arena, const Ledger *ledger, const Progress *progress) {
    SCOPED_ARENA(scratch);
    Map places = {0};
    NumberList of_states = {0};
    map_put(&scratch, &places, chain_state(&scratch, progress->baseline), 0);
    LIST_ADD(&scratch, &of_states, 1);
    LevelList levels = {0};
    double kept = 1;
    for (size_t i = 0; i < ledger->count; i++) {
        const LedgerEntry *entry = &ledger->items[i];
        if (!is_step_since(entry, progress)) {
            continue;
        }
        size_t place = 0;
        double from = map_find(&places, entry->from_state, &place) ? of_states.items[place] : kept;
        Estimate reached = estimate_product(entry->allowing_drift, (Estimate){from, from, from});
        if (!map_find(&places, entry->to_state, NULL)) {
            map_put(&scratch, &places, entry->to_state, of_states.count);
            LIST_ADD(&scratch, &of_states, reached.value);
        }
        kept = entry->experiment->decision == DECISION_KEEP ? reached.value : from;
        LIST_ADD(arena, &levels, (Level){i, reached, kept});
    }
    return levels;
}

double goal_level(const GoalStatus *status, const Progress *progress) {
    const Goal *goal = &status->goal;
    bool is_of_judged =
        goal->metric ? text_equal(goal->metric, progress->metric->name)
                     : goal->kind == GOAL_SPEEDUP ||
                           metric_is(progress->metric,
                                     goal->kind == GOAL_MEMORY ? METRIC_MAX_RSS : METRIC_WALL);
    if (goal->case_name || !is_of_judged) {
        return NAN;
    }
    return goal->kind == GOAL_SPEEDUP ? goal->target : progress->speedup.value * status->remaining;
}
