#include "analysis/ledger.h"

#include "analysis/chain.h"
#include "base/format.h"
#include "base/map.h"
#include "render/chart.h"
#include "stats/means.h"

Entry entry_of(Arena *arena, const Experiment *experiment, const Comparison *comparison) {
    Estimate unknown = estimate_without_interval(NAN);
    if (!comparison) {
        return (Entry){experiment, {.speedup = unknown}, unknown};
    }
    return (Entry){experiment,
                   step_of(arena, comparison),
                   comparison_allowing_drift(comparison, comparison->speedup),
                   comparison->outcome,
                   text_copy(arena, comparison->withheld),
                   comparison_why_untested(comparison),
                   chain_state(arena, comparison->before),
                   chain_state(arena, comparison->after)};
}

/* A baseline of old code is recorded later than the experiments that followed that code. */
static bool is_step_since(const Entry *entry, const Run *baseline) {
    bool rebuilt = baseline && (baseline->historic || baseline->role == ROLE_CONTROL);
    return entry->outcome != OUTCOME_NONE && entry->step.speedup.value > 0 &&
           (rebuilt || !entry->before_baseline);
}

/* The kept experiments since the baseline that have a speedup. */
typedef struct {
    size_t count;
    size_t apart;    /* those measured without a control */
    size_t unproven; /* controlled, but with no gain shown */
    bool overlap;    /* two start from the same code, so their gains may not multiply */
    Estimate product;
    double geometric_mean;
} KeptSteps;

static KeptSteps ledger_kept(const Ledger *ledger, const Run *baseline) {
    SCOPED_ARENA(scratch);
    KeptSteps kept = {.product = {1, 1, 1}};
    NumberList speedups = {0};
    Map starts = {0};
    EACH (entry, ledger) {
        if (entry->experiment->decision == DECISION_KEEP && is_step_since(entry, baseline)) {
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

static void write_decisions(Node *page, const Ledger *ledger) {
    static const char *const words[] = {"kept", "discarded", "closed without a decision", "open"};
    size_t counts[COUNT_OF(words)] = {0};
    EACH (entry, ledger) {
        const Experiment *experiment = entry->experiment;
        counts[experiment->decision == DECISION_KEEP      ? 0
               : experiment->decision == DECISION_DISCARD ? 1
               : experiment->closed_at                    ? 2
                                                          : 3]++;
    }
    Arena *arena = doc_arena(page);
    StringList parts = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (counts[i] > 0) {
            LIST_ADD(arena, &parts, text_printf(arena, "%zu %s", counts[i], words[i]));
        }
    }
    if (ledger->count > 0) {
        doc_line(page, TONE_PLAIN, "%zu experiment%s: %s.", ledger->count,
                 text_plural(ledger->count), strings_join(arena, &parts, ", "));
    }
}

static void write_kept(Node *page, const KeptSteps *kept, double needed) {
    doc_field(page, "kept.count", NULL, cell_count((double)kept->count));
    doc_field(page, "kept.product", NULL, cell_speedup(kept->product.value));
    doc_field(page, "kept.low", NULL, cell_factor(kept->product.low));
    doc_field(page, "kept.high", NULL, cell_factor(kept->product.high));
    doc_field(page, "kept.geometric_mean", NULL, cell_speedup(kept->geometric_mean));
    doc_field(page, "kept.apart", NULL, cell_count((double)kept->apart));
    if (kept->count < 2) {
        return;
    }
    doc_line(page, TONE_PLAIN,
             "The %zu kept steps multiply to %s; the average step gave %s (geometric mean).",
             kept->count, format_speedup(kept->product.value).text,
             format_speedup(kept->geometric_mean).text);
    if (needed > 1 && verdict_of(kept->product) == VERDICT_FASTER) {
        double steps = ceil(log(needed) / log(kept->geometric_mean));
        doc_line(page, TONE_PLAIN, "The %s that remains would take %s more such step%s.",
                 format_factor(needed).text, format_count(steps).text, steps > 1 ? "s" : "");
    }
    if (kept->apart > 0) {
        doc_line(page, TONE_DOUBTFUL,
                 "%zu of the kept steps had no control, so part of that may be noise.",
                 kept->apart);
    }
    if (kept->unproven > 0) {
        doc_line(page, TONE_DOUBTFUL, "%zu of the kept steps showed no clear gain.",
                 kept->unproven);
    }
    if (kept->overlap) {
        doc_line(page, TONE_DOUBTFUL,
                 "Some start from the same code, so the product may count a gain twice.");
    }
}

static void write_predictions(Node *page, const Ledger *ledger) {
    static const Outcome order[] = {OUTCOME_CONFIRMED, OUTCOME_PARTIAL, OUTCOME_REFUTED,
                                    OUTCOME_INCONCLUSIVE};
    Arena *arena = doc_arena(page);
    size_t counts[COUNT_OF(outcome_names)] = {0};
    size_t tested = 0;
    NumberList ratios = {0};
    EACH (entry, ledger) {
        if (!isnan(entry->experiment->expect) && entry->outcome != OUTCOME_NONE) {
            tested++;
            counts[entry->outcome]++;
            if (outcome_is_decided(entry->outcome)) {
                LIST_ADD(arena, &ratios, entry->step.speedup.value / entry->experiment->expect);
            }
        }
    }
    StringList parts = {0};
    doc_field(page, "predictions.tested", NULL, cell_count((double)tested));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const char *name = outcome_names[order[i]];
        size_t count = counts[order[i]];
        doc_field(page, text_printf(arena, "predictions.%s", name), NULL,
                  cell_count((double)count));
        if (count > 0) {
            LIST_ADD(arena, &parts, text_printf(arena, "%zu %s", count, name));
        }
    }
    double ratio = mean_geometric(ratios.items, ratios.count);
    doc_field(page, "predictions.measured_over_predicted", NULL, cell_factor(ratio));
    if (tested > 0) {
        doc_line(page, TONE_PLAIN, "%zu prediction%s tested: %s.", tested, text_plural(tested),
                 strings_join(arena, &parts, ", "));
    }
    if (ratios.count > 1) {
        doc_line(page, TONE_PLAIN, "The measured speedup was typically %s of the predicted one.",
                 format_percent(ratio).text);
    }
}

void ledger_summary_section(Node *page, const Ledger *ledger, const Progress *progress,
                            double needed) {
    KeptSteps kept = ledger_kept(ledger, progress->baseline);
    write_decisions(page, ledger);
    write_kept(page, &kept, needed);
    write_predictions(page, ledger);
}

static void add_goal_rules(Arena *arena, Chart *chart, const Progress *progress,
                           const GoalStatusList *goals) {
    LIST_ADD(arena, &chart->rules, (ChartRule){"baseline", 1, TONE_FAINT});
    EACH (status, goals) {
        const Goal *goal = &status->goal;
        double at =
            goal->kind == GOAL_SPEEDUP ? goal->target : progress->speedup.value * status->remaining;
        if (!goal->case_name && goal->kind != GOAL_MEMORY && isfinite(at)) {
            const char *label = text_printf(arena, "goal %s", goal_describe(arena, goal));
            LIST_ADD(arena, &chart->rules, (ChartRule){label, at, TONE_STRONG});
        }
    }
}

/* Each experiment stands at its own speedup times the level of the code that it started from. */
static void add_steps(Arena *arena, const Ledger *ledger, const Run *baseline, Series *line,
                      Series *by_decision) {
    SCOPED_ARENA(scratch);
    Map places = {0};
    NumberList levels = {0};
    map_put(&scratch, &places, chain_state(&scratch, baseline), 0);
    LIST_ADD(&scratch, &levels, 1);
    double level = 1;
    for (size_t i = 0; i < ledger->count; i++) {
        const Entry *entry = &ledger->items[i];
        if (!is_step_since(entry, baseline)) {
            continue;
        }
        size_t place = 0;
        double from = map_find(&places, entry->from_state, &place) ? levels.items[place] : level;
        Estimate at = estimate_product(entry->allowing_drift, (Estimate){from, from, from});
        double x = (double)i + 1;
        const char *label = text_copy(arena, format_id('e', entry->experiment->id).text);
        LIST_ADD(arena, &by_decision[entry->experiment->decision].points,
                 (ChartPoint){x, at.value, at.low, at.high, label});
        if (!map_find(&places, entry->to_state, NULL)) {
            map_put(&scratch, &places, entry->to_state, levels.count);
            LIST_ADD(&scratch, &levels, at.value);
        }
        if (line->points.count == 0) {
            LIST_ADD(arena, &line->points, (ChartPoint){x - 1, 1, NAN, NAN});
        }
        level = entry->experiment->decision == DECISION_KEEP ? at.value : from;
        LIST_ADD(arena, &line->points, (ChartPoint){x, level, NAN, NAN});
    }
}

void ledger_chart(Node *page, const Ledger *ledger, const Progress *progress,
                  const GoalStatusList *goals) {
    Arena *arena = doc_arena(page);
    if (!progress->baseline || !doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Series line = {"the code as it stood", SERIES_STEPS};
    Series by_decision[] = {[DECISION_NONE] = {"undecided", SERIES_POINTS, TONE_DOUBTFUL},
                            [DECISION_KEEP] = {"kept", SERIES_POINTS, TONE_GOOD},
                            [DECISION_DISCARD] = {"discarded", SERIES_POINTS, TONE_BAD}};
    add_steps(arena, ledger, progress->baseline, &line, by_decision);
    if (line.points.count == 0) {
        return;
    }
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){CHART_PLOT, "Progress from experiment to experiment",
                     .x = {"experiments tried", CELL_COUNT},
                     .y = {"speedup over the baseline", CELL_FACTOR}};
    LIST_ADD(arena, &chart->series, line);
    static const Decision order[] = {DECISION_KEEP, DECISION_DISCARD, DECISION_NONE};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const Series *series = &by_decision[order[i]];
        if (series->points.count > 0) {
            LIST_ADD(arena, &chart->series, *series);
        }
        EACH (point, &series->points) {
            chart->y.logarithmic = chart->y.logarithmic || point->y > 20;
        }
    }
    add_goal_rules(arena, chart, progress, goals);
    doc_chart(page, chart);
}
