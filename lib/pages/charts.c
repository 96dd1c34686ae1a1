#include "pages/charts.h"

#include "pages/wording.h"

enum {
    FEWEST_CHARTED = 2,
    FEWEST_IN_TEXT_HISTOGRAM = 5,
    MOST_UNFOLDED = 2,
    MOST_INTERVAL_ROWS = 100,
};

static Axis axis_of(const Metric *metric) {
    return (Axis){metric_label(metric), metric_cell_kind(metric)};
}

Axis gain_axis(Arena *arena, const Metric *metric) {
    bool is_wall = metric_is(metric, METRIC_WALL);
    return (Axis){is_wall ? "speedup" : text_printf(arena, "gain in %s", metric_label(metric)),
                  CELL_FACTOR};
}

static ChartSeries values_of(Arena *arena, const char *name, const Case *item,
                             const Metric *metric) {
    return (ChartSeries){name, .values = case_values(arena, item, metric->name).values};
}

static void add_chart(Node *parent, Chart chart, const ChartSeries *series, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(doc_arena(parent), &chart.series, series[i]);
    }
    doc_chart(parent, &chart);
}

static void add_histogram(Node *parent, const char *title, const Metric *metric,
                          const ChartSeries *series, size_t count) {
    Axis executions = {"executions", CELL_COUNT};
    add_chart(parent, (Chart){CHART_HISTOGRAM, title, axis_of(metric), executions}, series, count);
}

static void add_case_charts(Node *parent, const char *name, size_t cases, const Metric *metric,
                            const ChartSeries *series, size_t count) {
    const char *title = cases > 1 ? text_printf(doc_arena(parent), "Samples of %s", name) : NULL;
    Node *group = doc_group(parent, NULL, title);
    if (cases > MOST_UNFOLDED) {
        doc_folded(group);
    }
    bool is_time = metric_cell_kind(metric) == CELL_DURATION;
    add_histogram(group, is_time ? "Distribution of times" : "Distribution of values", metric,
                  series, count);
    Axis order = {"execution", CELL_COUNT};
    add_chart(group,
              (Chart){CHART_PLOT,
                      is_time ? "Times in the order measured" : "Values in the order measured",
                      order, axis_of(metric)},
              series, count);
}

static bool has_samples(const Case *item, size_t fewest) {
    return case_counted_samples(item) >= fewest;
}

static void say_how_many_charted(Node *parent, size_t eligible, size_t most) {
    if (eligible > most && most > 0) {
        doc_line(parent, TONE_FAINT, "Only the first %zu of %zu cases are charted.", most,
                 eligible);
    }
}

static void add_interval(Arena *arena, ChartSeries *series, const char *label, Estimate speedup) {
    ChartPoint point = {speedup.value, NAN, speedup.low, speedup.high, text_copy(arena, label)};
    LIST_ADD(arena, &series->points, point);
}

static void add_speedups(Node *parent, const Comparison *comparison) {
    Arena *arena = doc_arena(parent);
    Chart chart = {CHART_INTERVALS,
                   metric_is_time(comparison->metric) ? "Speedups with their intervals"
                                                      : "Gains with their intervals",
                   gain_axis(arena, comparison->metric)};
    chart.x.logarithmic = true;
    ChartSeries cases = {.name = "case"};
    ChartSeries overall = {.name = "overall", .tone = TONE_STRONG};
    EACH (item, &comparison->cases) {
        if (item->speedup.value > 0 && cases.points.count < MOST_INTERVAL_ROWS) {
            add_interval(arena, &cases, item->name, item->speedup);
        }
    }
    add_interval(arena, &overall, "overall (geometric)", comparison->speedup);
    LIST_ADD(arena, &chart.rules, (ChartRule){"no change", 1, TONE_FAINT});
    if (!isnan(comparison->expect)) {
        LIST_ADD(arena, &chart.rules, (ChartRule){"predicted", comparison->expect, TONE_DOUBTFUL});
    }
    if (cases.points.count == 0) {
        return;
    }
    bool has_overall = comparison->counted > 1 && comparison->speedup.value > 0;
    add_chart(parent, chart, (ChartSeries[]){cases, overall}, has_overall ? 2 : 1);
    say_how_many_charted(parent, comparison->counted, MOST_INTERVAL_ROWS);
}

void comparison_case_charts(Node *page, const Comparison *comparison, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_group_for(page, AUDIENCE_HTML);
    const char *before =
        text_printf(arena, "before (%s)", run_display_name(arena, comparison->before));
    const char *after =
        text_printf(arena, "after (%s)", run_display_name(arena, comparison->after));
    size_t eligible = 0;
    EACH (item, &comparison->cases) {
        if (has_samples(item->before, FEWEST_CHARTED) && has_samples(item->after, FEWEST_CHARTED) &&
            eligible++ < most_cases) {
            ChartSeries sides[] = {values_of(arena, before, item->before, item->metric),
                                   values_of(arena, after, item->after, item->metric)};
            add_case_charts(group, item->name, comparison->cases.count, item->metric, sides,
                            COUNT_OF(sides));
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}

void comparison_charts(Node *page, const Comparison *comparison, size_t most_cases) {
    if (doc_wants(page, AUDIENCE_HTML) && comparison->counted > 0) {
        add_speedups(doc_group_for(page, AUDIENCE_HTML), comparison);
        comparison_case_charts(page, comparison, most_cases);
    }
}

void run_charts(Node *page, const Run *run, const Metric *metric, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_group_for(page, AUDIENCE_HTML);
    size_t eligible = 0;
    EACH (item, &run->cases) {
        if (has_samples(item, FEWEST_CHARTED) && eligible++ < most_cases) {
            ChartSeries values = values_of(arena, run_display_name(arena, run), item, metric);
            add_case_charts(group, item->name, run->cases.count, metric, &values, 1);
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}

void run_histograms(Node *page, const Run *run, const Metric *metric, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_TEXT | AUDIENCE_MARKDOWN)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_group_for(page, AUDIENCE_TEXT | AUDIENCE_MARKDOWN);
    size_t eligible = 0;
    EACH (item, &run->cases) {
        if (has_samples(item, FEWEST_IN_TEXT_HISTOGRAM) && eligible++ < most_cases) {
            ChartSeries values = values_of(arena, NULL, item, metric);
            add_histogram(group, run->cases.count > 1 ? text_copy(arena, item->name) : NULL, metric,
                          &values, 1);
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}
