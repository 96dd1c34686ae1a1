#include "pages/stream_sections.h"

#include "analysis/case_summary.h"
#include "pages/wording.h"

#include <math.h>

/* "(2.1 ms)²", since a square of nanoseconds says little. */
static Cell variance_cell(Arena *arena, const Metric *metric, double variance) {
    if (!metric->unit || isnan(variance)) {
        return cell_of_metric(metric, variance);
    }
    return cell_text(text_printf(arena, "(%s)²", value_phrase(arena, metric, sqrt(variance))));
}

static void add_keys(Node *row, const Metric *metric, const Stream *stream) {
    const struct {
        const char *key;
        double value;
    } figures[] = {{"variance", stream->variance}, {"min", stream->min},   {"p90", stream->p90},
                   {"p95", stream->p95},           {"p999", stream->p999}, {"max", stream->max}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        doc_field(row, figures[i].key, NULL, cell_number(figures[i].value));
    }
    doc_field(row, "unit", NULL, cell_text(metric->unit));
    doc_field(row, "better", NULL, cell_text(metric->better == BETTER_HIGHER ? "higher" : "lower"));
}

void streams_table(Node *page, const Run *run) {
    static const Column columns[] = {
        {"name", "metric"},       {"n", "n"},     {"mean", "mean"}, {NULL, "variance", true},
        {"smoothed", "smoothed"}, {"p50", "p50"}, {"p99", "p99"},
    };
    Arena *arena = doc_arena(page);
    Node *table = NULL;
    EACH (stream, &run->streams) {
        const Metric *metric = run_metric(arena, run, stream->name);
        table = table ? table : doc_table(page, "metrics", columns, COUNT_OF(columns));
        Node *row = doc_row(table, (Cell[]){cell_text(stream->name), cell_count(stream->n),
                                            cell_of_metric(metric, stream->mean),
                                            variance_cell(arena, metric, stream->variance),
                                            cell_of_metric(metric, stream->smoothed),
                                            cell_of_metric(metric, stream->p50),
                                            cell_of_metric(metric, stream->p99)});
        add_keys(row, metric, stream);
    }
}

static Series stretches_of(Arena *arena, const Run *run, const Stream *stream) {
    return run->cases.count > 0 ? case_values(arena, run->cases.items, stream->name) : (Series){0};
}

void streams_details_section(Node *page, const Run *run) {
    static const Column columns[] = {
        {NULL, "metric"}, {NULL, "min"}, {NULL, "p90"},       {NULL, "p95"},
        {NULL, "p99.9"},  {NULL, "max"}, {NULL, "stretches"}, {NULL, "their means", true, true},
    };
    Arena *arena = doc_arena(page);
    Node *table =
        doc_table(doc_group(page, NULL, "Distribution"), NULL, columns, COUNT_OF(columns));
    EACH (stream, &run->streams) {
        const Metric *metric = run_metric(arena, run, stream->name);
        Series means = stretches_of(arena, run, stream);
        Summary summary = series_summarise(&means);
        doc_row(table,
                (Cell[]){cell_text(stream->name), cell_of_metric(metric, stream->min),
                         cell_of_metric(metric, stream->p90), cell_of_metric(metric, stream->p95),
                         cell_of_metric(metric, stream->p999), cell_of_metric(metric, stream->max),
                         cell_count(summary.n), cell_range(arena, metric, &summary)});
    }
}

void streams_csv(Node *page, const Run *run) {
    static const Column columns[] = {{"name"}, {"unit"}, {"round"}, {"mean"}};
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    EACH (stream, &run->streams) {
        Series means = stretches_of(doc_arena(page), run, stream);
        for (size_t i = 0; i < means.values.count; i++) {
            doc_row(table, (Cell[]){cell_text(stream->name), cell_text(means.metric->unit),
                                    cell_count(series_round(&means, i)),
                                    cell_number(means.values.items[i])});
        }
    }
    doc_choose_csv(doc_only_for(table, 0));
}

static void add_side(Node *table, const Run *run, const char *side, const Stream *stream) {
    const Metric *metric = run_metric(doc_arena(table), run, stream->name);
    doc_row(table,
            (Cell[]){cell_text(stream->name), cell_text(side), cell_count(stream->n),
                     cell_of_metric(metric, stream->mean), cell_of_metric(metric, stream->p50),
                     cell_of_metric(metric, stream->p99), cell_of_metric(metric, stream->max)});
}

void streams_comparison_section(Node *page, const Run *before, const Run *after) {
    static const Column columns[] = {{NULL, "metric"}, {NULL, ""},    {NULL, "n"},  {NULL, "mean"},
                                     {NULL, "p50"},    {NULL, "p99"}, {NULL, "max"}};
    Node *table = NULL;
    EACH (later, &after->streams) {
        const Stream *earlier = run_find_stream(before, later->name);
        if (earlier && !table) {
            doc_line(page, TONE_FAINT,
                     "A verdict is on the mean in a typical stretch of each run. Of all figures:");
            table = doc_table(page, NULL, columns, COUNT_OF(columns));
        }
        if (earlier) {
            add_side(table, before, "before", earlier);
            add_side(table, after, "after", later);
        }
    }
}
