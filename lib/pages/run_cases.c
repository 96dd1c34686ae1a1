#include "pages/run_cases.h"

#include "pages/charts.h"
#include "pages/comparison_sentences.h"
#include "pages/metric_sections.h"
#include "pages/wording.h"

enum {
    MOST_HISTOGRAMS = 12,
    /* case, round, the metrics, exit, signal, timed_out, failed, and time_sliced if any was */
    SAMPLE_COLUMNS = 2 + METRIC_COUNT + 5,
};

static const Metric *const peak_rss = &built_in_metrics[METRIC_MAX_RSS];

static const char *percentile_name(Arena *arena, size_t index) {
    return text_printf(arena, "p%d", percentiles[index]);
}

static Cell median_cell(const Case *item, const Metric *metric) {
    return cell_of_metric(metric, case_summary(item, metric).median);
}

/* The tool's summary, where it stands in place of samples. */
static const Reported *reported_of(const Case *item, const Metric *metric) {
    const Series *series = case_series_of(item, metric);
    return series ? series->reported : NULL;
}

static void name_sample_columns(Column *columns) {
    *columns++ = (Column){"case"};
    *columns++ = (Column){"round"};
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        *columns++ = (Column){built_in_metrics[metric].key};
    }
    *columns++ = (Column){"exit"};
    *columns++ = (Column){"signal"};
    *columns++ = (Column){"timed_out"};
    *columns++ = (Column){"failed"};
    *columns = (Column){"time_sliced"};
}

/* All columns but the first. */
static void fill_sample_row(const void *context, size_t row, Cell *cells) {
    Reading reading = case_reading(context, row);
    const Sample *sample = &reading.sample;
    *cells++ = cell_count(sample->round);
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        *cells++ = cell_of_metric(&built_in_metrics[metric], reading.metrics[metric]);
    }
    *cells++ = sample->exit == NO_EXIT ? cell_missing() : cell_count(sample->exit);
    *cells++ = sample->signal == 0 ? cell_missing() : cell_count(sample->signal);
    *cells++ = cell_boolean(sample->timed_out);
    *cells = cell_boolean(sample->failed);
}

static void fill_sliced_row(const void *context, size_t row, Cell *cells) {
    fill_sample_row(context, row, cells);
    cells[SAMPLE_COLUMNS - 2] = cell_boolean(((const Case *)context)->samples.items[row].sliced);
}

static void fill_layout_row(const void *context, size_t row, Cell *cells) {
    fill_sliced_row(context, row, cells);
    cells[SAMPLE_COLUMNS - 1] = cell_number(((const Case *)context)->samples.items[row].layout);
}

typedef struct {
    const Run *run;
    size_t *first_rows; /* of each case */
    bool any_sliced;
} SampleIndex;

static void fill_csv_row(const void *context, size_t row, Cell *cells) {
    const SampleIndex *index = context;
    size_t low = 0;
    size_t high = index->run->cases.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(index->first_rows[middle] <= row ? &low : &high) = middle;
    }
    const Case *item = &index->run->cases.items[low];
    cells[0] = cell_text(item->name);
    (index->any_sliced ? fill_sliced_row : fill_sample_row)(item, row - index->first_rows[low],
                                                            cells + 1);
}

void run_samples_csv(Node *page, const Run *run) {
    Arena *arena = doc_arena(page);
    SampleIndex *index = NEW(arena, SampleIndex);
    *index = (SampleIndex){run, NEW_ARRAY(arena, size_t, run->cases.count)};
    size_t rows = 0;
    for (size_t i = 0; i < run->cases.count; i++) {
        index->first_rows[i] = rows;
        rows += run->cases.items[i].samples.count;
        index->any_sliced |= case_count_sliced(&run->cases.items[i]) > 0;
    }
    Column columns[SAMPLE_COLUMNS];
    name_sample_columns(columns);
    Node *table = doc_table(page, NULL, columns, SAMPLE_COLUMNS - !index->any_sliced);
    doc_rows_from(table, rows, fill_csv_row, index);
    doc_choose_csv(doc_only_for(table, 0));
}

static void add_metric_keys(Node *object, const Case *item, const Metric *metric) {
    Distribution distribution = case_distribution(item, metric);
    Summary summary = distribution.summary;
    const Reported *reported = reported_of(item, metric);
    if (summary.n == 0 && metric != default_metric && metric != peak_rss) {
        doc_field(object, metric->key, NULL, cell_missing());
        return;
    }
    Node *group = doc_group(object, metric->key, NULL);
    if (reported) {
        doc_field(group, "estimate", NULL, cell_number(reported->estimate));
    }
    doc_field(group, "median", NULL, cell_number(reported ? reported->median : summary.median));
    doc_field(group, "mean", NULL, cell_number(summary.mean));
    doc_field(group, "min", NULL, cell_number(summary.min));
    doc_field(group, "max", NULL, cell_number(summary.max));
    doc_field(group, "stddev", NULL, cell_number(summary.stddev));
    for (size_t i = 0; metric == default_metric && i < PERCENTILE_COUNT; i++) {
        doc_field(group, percentile_name(doc_arena(object), i), NULL,
                  cell_number(distribution.percentiles[i]));
    }
}

static void add_samples(Node *object, const Case *item) {
    bool has_layouts = case_layouts(item) > 0;
    bool is_sliced = case_count_sliced(item) > 0;
    Column columns[SAMPLE_COLUMNS + 1] = {[SAMPLE_COLUMNS] = {"layout"}};
    name_sample_columns(columns);
    size_t count = SAMPLE_COLUMNS - (has_layouts ? 0 : is_sliced ? 1 : 2);
    doc_rows_from(doc_table(object, "samples", columns + 1, count), item->samples.count,
                  has_layouts ? fill_layout_row
                  : is_sliced ? fill_sliced_row
                              : fill_sample_row,
                  item);
}

static void add_case_keys(Node *object, const Case *item) {
    size_t failures = case_failures(item);
    const Reported *reported = reported_of(item, default_metric);
    double n = reported ? reported->n : (double)case_counted_samples(item);
    doc_field(object, "name", NULL, cell_text(item->name));
    doc_field(object, "n", NULL, cell_count(n));
    doc_field(object, "failed", NULL, cell_count((double)failures));
    doc_field(object, "input", NULL, cell_text(item->input));
    doc_texts(object, "parameters", &item->parameters);
    doc_field(object, "skipped", NULL, cell_text(item->skipped));
    doc_field(object, "summary_only", NULL, cell_boolean(case_is_summary(item)));
    doc_field(object, "output", NULL, cell_text(output_state_names[item->output]));
    doc_field(object, "output_sha256", NULL, cell_text(item->output_sha256));
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        add_metric_keys(object, item, &built_in_metrics[metric]);
    }
    add_samples(object, item);
}

void run_cases_keys(Node *page, const Run *run) {
    WarningList warnings = {0};
    const Metric *metric = run_judged_metric(doc_arena(page), run);
    Noise noise = metric_is_time(metric) ? run_noise(run, metric) : (Noise){0};
    noise_warn(doc_arena(page), &warnings, &noise);
    TwoModes modes = run_is_alone(run) ? two_modes_of(run, metric, NULL) : (TwoModes){0};
    two_modes_warn(doc_arena(page), &warnings, &modes);
    warnings_section(page, &warnings);
    if (!doc_wants(page, AUDIENCE_JSON)) {
        return;
    }
    Node *list = doc_only_for(doc_list(page, "cases"), AUDIENCE_JSON);
    EACH (item, &run->cases) {
        add_case_keys(doc_group(list, NULL, NULL), item);
    }
}

static const char *case_remark(Arena *arena, const Case *item) {
    if (item->skipped) {
        return text_printf(arena, "skipped: %s", item->skipped);
    }
    const Reported *reported = reported_of(item, default_metric);
    if (!reported || !isnan(reported->median)) {
        return reported ? "no samples" : NULL;
    }
    return isnan(reported->estimate) ? "the mean; no samples" : "an estimate; no samples";
}

void run_cases_table(Node *page, const Run *run) {
    static const Column columns[] = {
        {NULL, "case"},
        {NULL, "median"},
        {NULL, "range", true, true},
        {NULL, "n"},
        {NULL, "failed", true, true},
        {NULL, "wall time", true, true},
        {NULL, "peak RSS", true, true},
        {NULL, "remark", false, true},
    };
    if (!doc_wants(page, AUDIENCE_PEOPLE)) {
        return;
    }
    Arena *arena = doc_arena(page);
    const Metric *metric = run_judged_metric(arena, run);
    judged_metric_line(page, run, metric);
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        Summary summary = case_summary(item, metric);
        size_t failures = case_failures(item);
        doc_row(table,
                (Cell[]){
                    cell_text(item->name),
                    cell_of_metric(metric, summary.median),
                    cell_range(arena, metric, &summary),
                    cell_count(summary.n),
                    cell_toned(cell_count(failures > 0 ? (double)failures : NAN), TONE_BAD),
                    metric == default_metric ? cell_missing() : median_cell(item, default_metric),
                    metric == peak_rss ? cell_missing() : median_cell(item, peak_rss),
                    cell_text(case_remark(arena, item)),
                });
    }
}

static void add_percentiles(Node *section, const Run *run, const Metric *metric) {
    Column columns[3 + PERCENTILE_COUNT] = {
        {NULL, "case"}, {NULL, "mean"}, {NULL, "stddev", true, true}};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        columns[3 + i] = (Column){NULL, percentile_name(doc_arena(section), i), true, true};
    }
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        Distribution figures = case_distribution(item, metric);
        Cell cells[COUNT_OF(columns)] = {cell_text(item->name),
                                         cell_of_metric(metric, figures.summary.mean),
                                         cell_of_metric(metric, figures.summary.stddev)};
        for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
            cells[3 + i] = cell_of_metric(metric, figures.percentiles[i]);
        }
        doc_row(table, cells);
    }
}

static void add_counters(Node *page, const Run *run) {
    static const struct {
        const char *label;
        BuiltIn metric;
    } counters[] = {
        {"user", METRIC_USER},
        {"system", METRIC_SYSTEM},
        {"instructions", METRIC_INSTRUCTIONS},
        {"cycles", METRIC_CYCLES},
        {"minor faults", METRIC_MINOR_FAULTS},
        {"major", METRIC_MAJOR_FAULTS},
        {"waits", METRIC_VOLUNTARY_SWITCHES},
        {"preempted", METRIC_INVOLUNTARY_SWITCHES},
    };
    Column columns[1 + COUNT_OF(counters)] = {{NULL, "case"}};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        columns[1 + i] = (Column){NULL, counters[i].label, true, true};
    }
    Node *table = NULL;
    EACH (item, &run->cases) {
        Cell cells[COUNT_OF(columns)] = {cell_text(item->name)};
        bool any_known = false;
        for (size_t i = 0; i < COUNT_OF(counters); i++) {
            cells[1 + i] = median_cell(item, &built_in_metrics[counters[i].metric]);
            any_known |= cells[1 + i].kind != CELL_MISSING;
        }
        if (any_known && !table) {
            Node *section = doc_group(page, NULL, "Counters, the median of one execution");
            table = doc_table(section, NULL, columns, COUNT_OF(columns));
        }
        if (any_known) {
            doc_row(table, cells);
        }
    }
}

void run_distribution_section(Node *page, const Run *run, bool with_cases) {
    if (!doc_wants(page, AUDIENCE_PEOPLE)) {
        return;
    }
    const Metric *metric = run_judged_metric(doc_arena(page), run);
    Node *section = doc_group(
        page, NULL, metric_is_time(metric) ? "Distribution of times" : "Distribution of values");
    if (with_cases) {
        run_cases_table(section, run);
    }
    add_percentiles(section, run, metric);
    run_histograms(section, run, metric, MOST_HISTOGRAMS);
    add_counters(page, run);
}
