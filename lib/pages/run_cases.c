/* The cases of a run: summaries for people, and every sample for programs. */
#include "pages/run_page.h"

#include "pages/charts.h"
#include "pages/wording.h"

enum {
    MOST_HISTOGRAMS = 12,
    /* case, round, the metrics, exit, signal, timed_out, failed */
    SAMPLE_COLUMNS = 2 + METRIC_COUNT + 4,
};

static const CellKind metric_kinds[METRIC_COUNT] = {
    CELL_DURATION, CELL_DURATION, CELL_DURATION, CELL_SIZE,  CELL_COUNT,
    CELL_COUNT,    CELL_COUNT,    CELL_COUNT,    CELL_COUNT, CELL_COUNT,
};

static const struct {
    const char *name;
    double quantile;
} percentiles[] = {{"p5", 0.05}, {"p25", 0.25}, {"p75", 0.75}, {"p95", 0.95}, {"p99", 0.99}};

static Cell metric_cell(Metric metric, double value) {
    return isnan(value) ? cell_missing() : (Cell){.kind = metric_kinds[metric], .number = value};
}

static NumberList sorted_values(Arena *arena, const Case *item, Metric metric) {
    NumberList values = case_values(arena, item, metric);
    stats_sort(&values);
    return values;
}

static double median_of(const Case *item, Metric metric) {
    SCOPED_ARENA(scratch);
    NumberList values = sorted_values(&scratch, item, metric);
    return stats_median(&values);
}

static void name_sample_columns(Column *columns) {
    *columns++ = (Column){"case"};
    *columns++ = (Column){"round"};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        *columns++ = (Column){metric_names[metric]};
    }
    *columns++ = (Column){"exit"};
    *columns++ = (Column){"signal"};
    *columns++ = (Column){"timed_out"};
    *columns = (Column){"failed"};
}

/* All columns but the first. */
static void fill_sample_row(const void *context, size_t row, Cell *cells) {
    const Sample *sample = &((const Case *)context)->samples.items[row];
    *cells++ = cell_count(sample->round);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        *cells++ = metric_cell(metric, sample->metrics[metric]);
    }
    *cells++ = sample->exit == NO_EXIT ? cell_missing() : cell_count(sample->exit);
    *cells++ = sample->signal == 0 ? cell_missing() : cell_count(sample->signal);
    *cells++ = cell_boolean(sample->timed_out);
    *cells = cell_boolean(sample->failed);
}

typedef struct {
    const Run *run;
    size_t *first_rows; /* of each case */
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
    fill_sample_row(item, row - index->first_rows[low], cells + 1);
}

void run_samples_csv(Node *page, const Run *run) {
    Arena *arena = doc_arena(page);
    SampleIndex *index = NEW(arena, SampleIndex);
    *index = (SampleIndex){run, NEW_ARRAY(arena, size_t, run->cases.count)};
    size_t rows = 0;
    for (size_t i = 0; i < run->cases.count; i++) {
        index->first_rows[i] = rows;
        rows += run->cases.items[i].samples.count;
    }
    Column columns[SAMPLE_COLUMNS];
    name_sample_columns(columns);
    Node *table = doc_table(page, NULL, columns, SAMPLE_COLUMNS);
    doc_rows_from(table, rows, fill_csv_row, index);
    doc_choose_csv(doc_only_for(table, 0));
}

static void add_metric_keys(Node *object, const Case *item, Metric metric) {
    SCOPED_ARENA(scratch);
    NumberList values = sorted_values(&scratch, item, metric);
    if (values.count == 0 && metric != METRIC_WALL && metric != METRIC_MAX_RSS) {
        doc_field(object, metric_names[metric], NULL, cell_missing());
        return;
    }
    Node *group = doc_group(object, metric_names[metric], NULL);
    Summary summary = stats_summary(&values);
    if (metric == METRIC_WALL && item->summary_only) {
        summary = case_wall_summary(item);
        summary.median = item->reported.median_ns;
        doc_field(group, "estimate", NULL, cell_number(item->reported.estimate_ns));
    }
    doc_field(group, "median", NULL, cell_number(summary.median));
    doc_field(group, "mean", NULL, cell_number(summary.mean));
    doc_field(group, "min", NULL, cell_number(summary.min));
    doc_field(group, "max", NULL, cell_number(summary.max));
    doc_field(group, "stddev", NULL, cell_number(summary.stddev));
    for (size_t i = 0; metric == METRIC_WALL && i < COUNT_OF(percentiles); i++) {
        doc_field(group, percentiles[i].name, NULL,
                  cell_number(stats_quantile(&values, percentiles[i].quantile)));
    }
}

static void add_case_keys(Node *object, const Case *item) {
    size_t failures = case_failures(item);
    double n = item->summary_only ? item->reported.n : (double)(item->samples.count - failures);
    doc_field(object, "name", NULL, cell_text(item->name));
    doc_field(object, "n", NULL, cell_count(n));
    doc_field(object, "failed", NULL, cell_count((double)failures));
    doc_field(object, "input", NULL, cell_text(item->input));
    Node *parameters = doc_list(object, "parameters");
    EACH (parameter, &item->parameters) {
        doc_field(parameters, "parameter", NULL, cell_text(*parameter));
    }
    doc_field(object, "skipped", NULL, cell_text(item->skipped));
    doc_field(object, "summary_only", NULL, cell_boolean(item->summary_only));
    doc_field(object, "output", NULL, cell_text(output_state_names[item->output]));
    doc_field(object, "output_sha256", NULL, cell_text(item->output_sha256));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        add_metric_keys(object, item, metric);
    }
    Column columns[SAMPLE_COLUMNS];
    name_sample_columns(columns);
    doc_rows_from(doc_table(object, "samples", columns + 1, SAMPLE_COLUMNS - 1),
                  item->samples.count, fill_sample_row, item);
}

static void warn_of_noise(Node *page, const Run *run) {
    WarningList warnings = {0};
    EACH (item, &run->cases) {
        Summary wall = case_wall_summary(item);
        case_check_noise(doc_arena(page), &warnings, run, item->name, &wall);
    }
    warnings_section(page, &warnings);
}

void run_cases_keys(Node *page, const Run *run) {
    /* In a pair, whether noise matters depends on the verdict. */
    if (run->control_id == 0 && run->role != ROLE_CONTROL && run->role != ROLE_VERSUS) {
        warn_of_noise(page, run);
    }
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
    if (!item->summary_only || !isnan(item->reported.median_ns)) {
        return item->summary_only ? "no samples" : NULL;
    }
    return isnan(item->reported.estimate_ns) ? "the mean; no samples" : "an estimate; no samples";
}

void run_cases_table(Node *page, const Run *run) {
    static const Column columns[] = {
        {NULL, "case"},
        {NULL, "median"},
        {NULL, "range", true, true},
        {NULL, "n"},
        {NULL, "failed", true, true},
        {NULL, "peak RSS", true, true},
        {NULL, "remark", false, true},
    };
    if (!doc_wants(page, AUDIENCE_PEOPLE)) {
        return;
    }
    Arena *arena = doc_arena(page);
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        Summary wall = case_wall_summary(item);
        size_t failures = case_failures(item);
        doc_row(table, (Cell[]){
                           cell_text(item->name),
                           cell_duration(wall.median),
                           cell_formatted(arena, format_duration_range(wall.min, wall.max)),
                           cell_count(wall.n),
                           cell_toned(cell_count(failures > 0 ? (double)failures : NAN), TONE_BAD),
                           cell_size(median_of(item, METRIC_MAX_RSS)),
                           cell_text(case_remark(arena, item)),
                       });
    }
}

static void add_percentiles(Node *section, const Run *run) {
    Column columns[3 + COUNT_OF(percentiles)] = {
        {NULL, "case"}, {NULL, "mean"}, {NULL, "stddev", true, true}};
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        columns[3 + i] = (Column){NULL, percentiles[i].name, true, true};
    }
    Node *table = doc_table(section, NULL, columns, COUNT_OF(columns));
    EACH (item, &run->cases) {
        SCOPED_ARENA(scratch);
        NumberList times = sorted_values(&scratch, item, METRIC_WALL);
        Summary wall = item->summary_only ? case_wall_summary(item) : stats_summary(&times);
        Cell cells[COUNT_OF(columns)] = {cell_text(item->name), cell_duration(wall.mean),
                                         cell_duration(wall.stddev)};
        for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
            cells[3 + i] = cell_duration(stats_quantile(&times, percentiles[i].quantile));
        }
        doc_row(table, cells);
    }
}

static void add_counters(Node *page, const Run *run) {
    static const struct {
        const char *label;
        Metric metric;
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
            cells[1 + i] = metric_cell(counters[i].metric, median_of(item, counters[i].metric));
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
    Node *section = doc_group(page, NULL, "Distribution of times");
    if (with_cases) {
        run_cases_table(section, run);
    }
    add_percentiles(section, run);
    run_histograms(section, run, MOST_HISTOGRAMS);
    add_counters(page, run);
}
