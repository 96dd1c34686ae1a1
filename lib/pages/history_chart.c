#include "pages/history_chart.h"

#include "pages/charts.h"
#include "pages/wording.h"

static ChartPoint point_of(const HistoryPoint *point, const char *label) {
    Estimate speedup = point->speedup;
    return (ChartPoint){(double)point->place, speedup.value, speedup.low, speedup.high, label};
}

/* On the line between its measured neighbours. */
static double level_at(const Findings *findings, size_t place) {
    EACH (point, &findings->points) {
        if (point->place == place) {
            return point->speedup.value;
        }
        if (point->place > place && point > findings->points.items) {
            const HistoryPoint *before = point - 1;
            double share = (double)(place - before->place) / (double)(point->place - before->place);
            return place < before->place
                       ? NAN
                       : before->speedup.value *
                             pow(point->speedup.value / before->speedup.value, share);
        }
    }
    return NAN;
}

static const HistorySpan *step_to(const Findings *findings, size_t place) {
    EACH (span, &findings->spans) {
        if (span->state == SPAN_STEP && span->to == place) {
            return span;
        }
    }
    return NULL;
}

void history_chart(Node *page, const History *history, const Metric *metric) {
    const Findings *findings = &history->findings;
    if (!doc_wants(page, AUDIENCE_HTML) || findings->points.count == 0) {
        return;
    }
    Arena *arena = doc_arena(page);
    const Commit *commits = history->evidence.commits.items;
    ChartSeries line = {NULL, SERIES_LINE, TONE_FAINT};
    ChartSeries measured = {"measured", SERIES_POINTS, TONE_FAINT};
    ChartSeries gains = {verdict_word(metric, VERDICT_FASTER), SERIES_POINTS, TONE_GOOD};
    ChartSeries losses = {verdict_word(metric, VERDICT_SLOWER), SERIES_POINTS, TONE_BAD};
    ChartSeries kept = {"kept experiment", SERIES_POINTS, TONE_PLAIN};
    EACH (point, &findings->points) {
        const HistorySpan *step = step_to(findings, point->place);
        const char *label =
            step ? text_printf(arena, "%s%.7s", step->from + 1 < step->to ? "up to " : "",
                               commits[point->place].id)
                 : NULL;
        ChartSeries *series = !step ? &measured : step->gain.value > 1 ? &gains : &losses;
        LIST_ADD(arena, &series->points, point_of(point, label));
        LIST_ADD(arena, &line.points,
                 (ChartPoint){(double)point->place, point->speedup.value, NAN, NAN});
    }
    EACH (change, &history->kept) {
        const char *label =
            text_printf(arena, "%s %s", format_id('e', change->id).text, change->text);
        LIST_ADD(arena, &kept.points,
                 (ChartPoint){(double)change->place, level_at(findings, change->place), NAN, NAN,
                              label});
    }
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){CHART_PLOT,
                     text_printf(arena, "Each measured commit against %.7s",
                                 commits[findings->points.items[0].place].id),
                     {text_printf(arena, "commits after %.7s", commits[0].id), CELL_COUNT},
                     gain_axis(arena, metric)};
    const ChartSeries *const all[] = {&line, &measured, &gains, &losses, &kept};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->points.count > 0) {
            LIST_ADD(arena, &chart->series, *all[i]);
        }
    }
    doc_chart(page, chart);
}
