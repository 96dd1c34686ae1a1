#include "pages/charts.h"

#include "render/chart.h"

enum {
    FEWEST_CHARTED = 2,
    FEWEST_IN_TEXT_HISTOGRAM = 5,
    MOST_UNFOLDED = 2,
    MOST_INTERVAL_ROWS = 100,
};

static const Axis time_axis = {"wall time", CELL_DURATION};

static ChartSeries times_of(Arena *arena, const char *name, const Case *item, Tone tone) {
    return (ChartSeries){
        .name = name, .tone = tone, .values = case_values(arena, item, METRIC_WALL)};
}

static void add_chart(Node *parent, Chart chart, const ChartSeries *series, size_t count) {
    Arena *arena = doc_arena(parent);
    Chart *kept = NEW(arena, Chart);
    *kept = chart;
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, &kept->series, series[i]);
    }
    doc_chart(parent, kept);
}

static void add_histogram(Node *parent, const char *title, const ChartSeries *series,
                          size_t count) {
    Axis executions = {"executions", CELL_COUNT};
    add_chart(parent, (Chart){CHART_HISTOGRAM, title, time_axis, executions}, series, count);
}

static void add_case_charts(Node *parent, const char *name, size_t cases, const ChartSeries *series,
                            size_t count) {
    const char *title = cases > 1 ? text_printf(doc_arena(parent), "Samples of %s", name) : NULL;
    Node *group = doc_group(parent, NULL, title);
    if (cases > MOST_UNFOLDED) {
        doc_folded(group);
    }
    add_histogram(group, "Distribution of times", series, count);
    Axis order = {"execution", CELL_COUNT};
    add_chart(group, (Chart){CHART_PLOT, "Times in the order measured", order, time_axis}, series,
              count);
}

static bool has_samples(const Case *item, size_t fewest) {
    return item->samples.count - case_failures(item) >= fewest;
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
    Chart chart = {
        CHART_INTERVALS, "Speedups with their intervals", {"speedup", CELL_FACTOR, true}};
    ChartSeries cases = {.name = "case"};
    ChartSeries overall = {.name = "overall", .tone = TONE_STRONG};
    EACH (item, &comparison->cases) {
        if (!item->left_out && cases.points.count < MOST_INTERVAL_ROWS) {
            add_interval(arena, &cases, item->name, item->speedup);
        }
    }
    add_interval(arena, &overall, "overall (geometric)", comparison->speedup);
    LIST_ADD(arena, &chart.rules, (ChartRule){"no change", 1, TONE_FAINT});
    if (!isnan(comparison->expect)) {
        LIST_ADD(arena, &chart.rules, (ChartRule){"predicted", comparison->expect, TONE_DOUBTFUL});
    }
    add_chart(parent, chart, (ChartSeries[]){cases, overall}, comparison->counted > 1 ? 2 : 1);
    say_how_many_charted(parent, comparison->counted, MOST_INTERVAL_ROWS);
}

void comparison_case_charts(Node *page, const Comparison *comparison, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_HTML);
    const char *before =
        text_printf(arena, "before (%s)", run_display_name(arena, comparison->before));
    const char *after =
        text_printf(arena, "after (%s)", run_display_name(arena, comparison->after));
    size_t eligible = 0;
    EACH (item, &comparison->cases) {
        if (has_samples(item->before, FEWEST_CHARTED) && has_samples(item->after, FEWEST_CHARTED) &&
            eligible++ < most_cases) {
            ChartSeries sides[] = {times_of(arena, before, item->before, TONE_PLAIN),
                                   times_of(arena, after, item->after, TONE_PLAIN)};
            add_case_charts(group, item->name, comparison->cases.count, sides, COUNT_OF(sides));
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}

void comparison_charts(Node *page, const Comparison *comparison, size_t most_cases) {
    if (doc_wants(page, AUDIENCE_HTML) && comparison->counted > 0) {
        add_speedups(doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_HTML), comparison);
        comparison_case_charts(page, comparison, most_cases);
    }
}

void run_charts(Node *page, const Run *run, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_HTML)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_HTML);
    size_t eligible = 0;
    EACH (item, &run->cases) {
        if (has_samples(item, FEWEST_CHARTED) && eligible++ < most_cases) {
            ChartSeries times = times_of(arena, run_display_name(arena, run), item, TONE_PLAIN);
            add_case_charts(group, item->name, run->cases.count, &times, 1);
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}

void run_histograms(Node *page, const Run *run, size_t most_cases) {
    if (!doc_wants(page, AUDIENCE_TEXT | AUDIENCE_MARKDOWN)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *group = doc_only_for(doc_group(page, NULL, NULL), AUDIENCE_TEXT | AUDIENCE_MARKDOWN);
    size_t eligible = 0;
    EACH (item, &run->cases) {
        if (has_samples(item, FEWEST_IN_TEXT_HISTOGRAM) && eligible++ < most_cases) {
            ChartSeries times = times_of(arena, NULL, item, TONE_PLAIN);
            add_histogram(group, run->cases.count > 1 ? text_copy(arena, item->name) : NULL, &times,
                          1);
        }
    }
    say_how_many_charted(group, eligible, most_cases);
}
