#include "pages/ledger_pages.h"

#include "pages/charts.h"
#include "pages/wording.h"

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

static void write_kept(Node *page, const Metric *metric, const KeptSteps *kept, double needed) {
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
             kept->count, format_speedup_in(metric, kept->product.value).text,
             format_speedup_in(metric, kept->geometric_mean).text);
    double steps = kept_steps_needed(kept, needed);
    if (!isnan(steps)) {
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
    Predictions predictions = ledger_predictions(ledger);
    size_t tested = predictions.tested;
    StringList parts = {0};
    doc_field(page, "predictions.tested", NULL, cell_count((double)tested));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const char *name = outcome_names[order[i]];
        size_t count = predictions.outcomes[order[i]];
        doc_field(page, text_printf(arena, "predictions.%s", name), NULL,
                  cell_count((double)count));
        if (count > 0) {
            LIST_ADD(arena, &parts, text_printf(arena, "%zu %s", count, name));
        }
    }
    double ratio = predictions.measured_over_predicted;
    doc_field(page, "predictions.measured_over_predicted", NULL, cell_factor(ratio));
    if (tested > 0) {
        doc_line(page, TONE_PLAIN, "%zu prediction%s tested: %s.", tested, text_plural(tested),
                 strings_join(arena, &parts, ", "));
    }
    if (predictions.decided > 1) {
        doc_line(page, TONE_PLAIN, "The measured speedup was typically %s of the predicted one.",
                 format_percent(ratio).text);
    }
}

void ledger_summary_section(Node *page, const Ledger *ledger, const Progress *progress,
                            double needed) {
    KeptSteps kept = ledger_kept(ledger, progress);
    write_decisions(page, ledger);
    write_kept(page, progress->metric, &kept,
               metric_is(progress->metric, METRIC_WALL) ? needed : NAN);
    write_predictions(page, ledger);
}

void ledger_chart(Node *page, const Ledger *ledger, const Progress *progress,
                  const GoalStatusList *goals) {
    Arena *arena = doc_arena(page);
    if (!progress->baseline || !doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    ChartSeries line = {"the code as it stood", SERIES_STEPS};
    ChartSeries by_decision[] = {[DECISION_NONE] = {"undecided", SERIES_POINTS, TONE_DOUBTFUL},
                                 [DECISION_KEEP] = {"kept", SERIES_POINTS, TONE_GOOD},
                                 [DECISION_DISCARD] = {"discarded", SERIES_POINTS, TONE_BAD}};
    LevelList levels = ledger_levels(arena, ledger, progress);
    if (levels.count == 0) {
        return;
    }
    LIST_ADD(arena, &line.points, (ChartPoint){(double)levels.items[0].entry, 1, NAN, NAN});
    EACH (level, &levels) {
        const Experiment *experiment = ledger->items[level->entry].experiment;
        Estimate at = level->reached;
        double x = (double)level->entry + 1;
        const char *label = text_copy(arena, format_id('e', experiment->id).text);
        LIST_ADD(arena, &by_decision[experiment->decision].points,
                 (ChartPoint){x, at.value, at.low, at.high, label});
        LIST_ADD(arena, &line.points, (ChartPoint){x, level->kept, NAN, NAN});
    }
    Chart chart = {
        CHART_PLOT, "Progress from experiment to experiment",
        .x = {"experiments tried", CELL_COUNT},
        .y = {text_printf(arena, "%s over the baseline", gain_axis(arena, progress->metric).title),
              CELL_FACTOR}};
    LIST_ADD(arena, &chart.series, line);
    static const Decision order[] = {DECISION_KEEP, DECISION_DISCARD, DECISION_NONE};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const ChartSeries *series = &by_decision[order[i]];
        if (series->points.count > 0) {
            LIST_ADD(arena, &chart.series, *series);
        }
        EACH (point, &series->points) {
            chart.y.logarithmic = chart.y.logarithmic || point->y > 20;
        }
    }
    LIST_ADD(arena, &chart.rules, (ChartRule){"baseline", 1, TONE_FAINT});
    EACH (status, goals) {
        double at = goal_level(status, progress);
        if (isfinite(at)) {
            const char *label = text_printf(arena, "goal %s", goal_describe(arena, &status->goal));
            LIST_ADD(arena, &chart.rules, (ChartRule){label, at, TONE_STRONG});
        }
    }
    doc_chart(page, &chart);
}
