#include "db/samples.h"

#include "base/buffer.h"
#include "db/table.h"

#define CASE_KEY(key) value_integer((key).run_id), value_integer((key).case_index)
#define OF_CASE " WHERE run_id = ? AND case_index = ?"

static const char *const better_names[] = {
    [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher", [BETTER_UNKNOWN] = NULL};

/* Whether loading just the metric `only` takes this one. */
static bool is_wanted(const char *only, const Metric *metric) {
    bool is_part_of_cpu =
        metric == &built_in_metrics[METRIC_USER] || metric == &built_in_metrics[METRIC_SYSTEM];
    return !only || text_equal(only, metric->name) ||
           (is_part_of_cpu && text_equal(only, metric_name(METRIC_CPU)));
}

static int insert_reading(Statement *insert, const Reading *reading, bool any_marked,
                          Error *error) {
    const Sample *sample = &reading->sample;
    int parameter = 3; /* after the case's key */
    sql_bind(insert, parameter++, value_integer(sample->round));
    sql_bind(insert, parameter++, value_integer(sample->failed));
    sql_bind(insert, parameter++,
             sample->exit == NO_EXIT ? (Value){0} : value_integer(sample->exit));
    sql_bind(insert, parameter++, value_id(sample->signal));
    sql_bind(insert, parameter++, value_integer(sample->timed_out));
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        sql_bind(insert, parameter++, value_number(reading->metrics[metric]));
    }
    if (any_marked) {
        sql_bind(insert, parameter++, value_id(sample->sliced));
        sql_bind(insert, parameter, value_id(sample->layout));
    }
    return sql_step(insert, error);
}

static int save_samples(Notebook *notebook, CaseKey key, const Case *item, Error *error) {
    int64_t next_round = 0;
    TRY(sql_integer(notebook, "SELECT max(round) + 1 FROM samples" OF_CASE, VALUES(CASE_KEY(key)),
                    &next_round, error));
    size_t first = item->samples.count;
    bool any_marked = false;
    while (first > 0 && item->samples.items[first - 1].round >= next_round) {
        const Sample *sample = &item->samples.items[--first];
        any_marked |= sample->sliced || sample->layout != 0;
    }
    SCOPED_BUFFER(sql);
    buffer_add_text(&sql, "run_id, case_index, round, failed, exit, signal, timed_out");
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        buffer_printf(&sql, ", %s", built_in_metrics[metric].key);
    }
    /* A killed run is recovered even in an older notebook, which lacks these columns. */
    buffer_add_text(&sql, any_marked ? ", sliced, layout" : "");
    SCOPED_STATEMENT(insert);
    TRY(sql_start_insert(notebook, &insert, "main.samples", sql.data, VALUES(CASE_KEY(key)),
                         error));
    for (size_t i = first; i < item->samples.count; i++) {
        Reading reading = case_reading(item, i);
        TRY(insert_reading(&insert, &reading, any_marked, error));
    }
    return 0;
}

static int save_region(Notebook *notebook, CaseKey key, Value index, const Series *region,
                       Error *error) {
    TRY(sql_run(notebook,
                "INSERT INTO regions (run_id, case_index, region_index, name, parent) "
                "VALUES (?, ?, ?, ?, ?5) ON CONFLICT DO UPDATE SET parent = ?5",
                VALUES(CASE_KEY(key), index, value_text(region->metric->key),
                       value_text(region->metric->parent)),
                error));
    int64_t next_round = 0;
    TRY(sql_integer(notebook,
                    "SELECT max(round) + 1 FROM region_samples" OF_CASE " AND region_index = ?",
                    VALUES(CASE_KEY(key), index), &next_round, error));
    for (size_t i = series_index_from(region, (int32_t)next_round); i < region->values.count; i++) {
        TRY(sql_run(notebook,
                    "INSERT INTO region_samples (run_id, case_index, region_index, round, "
                    "total_ns, calls) VALUES (?, ?, ?, ?, ?, ?)",
                    VALUES(CASE_KEY(key), index, value_integer(series_round(region, i)),
                           value_number(region->values.items[i]),
                           value_number(region->calls->values.items[i])),
                    error));
    }
    return 0;
}

static int insert_counter(Notebook *notebook, CaseKey key, int64_t position, const Metric *metric,
                          int32_t round, double value, Error *error) {
    return sql_run(notebook,
                   "INSERT INTO counters (run_id, case_index, position, name, unit, better, round, "
                   "value) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   VALUES(CASE_KEY(key), value_integer(position), value_text(metric->key),
                          value_text(metric->unit), value_text(better_names[metric->better]),
                          value_integer(round), value_number(value)),
                   error);
}

/* `stored` says how many of the series' figures and values the notebook has. */
typedef struct {
    size_t figures;
    size_t values;
} StoredCounts;

static int save_counter(Notebook *notebook, CaseKey key, const Series *series, StoredCounts stored,
                        int64_t *position, Error *error) {
    NumberList figures = series->reported ? series->reported->figures : (NumberList){0};
    for (size_t i = stored.values; i < series->values.count; i++) {
        TRY(insert_counter(notebook, key, (*position)++, series->metric, series_round(series, i),
                           series->values.items[i], error));
    }
    for (size_t i = stored.figures; i < figures.count; i++) {
        TRY(insert_counter(notebook, key, (*position)++, series->metric, WHOLE_CASE,
                           figures.items[i], error));
    }
    return 0;
}

/* The case's series of the counter whose name and unit begin this row, or NULL. */
static Series *counter_of_row(const Case *item, const Statement *row) {
    SCOPED_ARENA(scratch);
    const char *name = column_text(row, 0);
    return name ? case_series_of(item, metric_of_counter(&scratch, name, column_text(row, 1)))
                : NULL;
}

static int count_stored(Notebook *notebook, CaseKey key, const Case *item, StoredCounts *counts,
                        Error *error) {
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row,
                  "SELECT name, unit, sum(round = 0), sum(round > 0) FROM counters" OF_CASE
                  " GROUP BY name, unit",
                  VALUES(CASE_KEY(key)), error));
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        const Series *series = counter_of_row(item, &row);
        if (series) {
            counts[series - item->series.items] =
                (StoredCounts){(size_t)column_integer(&row, 2), (size_t)column_integer(&row, 3)};
        }
    }
    return found;
}

static int save_case(Notebook *notebook, CaseKey key, const Case *item, Error *error) {
    SCOPED_ARENA(scratch);
    StoredCounts *stored = NEW_ARRAY(&scratch, StoredCounts, item->series.count);
    TRY(save_samples(notebook, key, item, error));
    int64_t position = 0;
    if (case_count_series(item, ORIGIN_COUNTER) > 0) {
        TRY(sql_integer(notebook, "SELECT max(position) + 1 FROM counters" OF_CASE,
                        VALUES(CASE_KEY(key)), &position, error));
    }
    if (position > 0) {
        TRY(count_stored(notebook, key, item, stored, error));
    }
    int64_t regions = 0;
    EACH (series, &item->series) {
        if (series->metric->origin == ORIGIN_REGION) {
            TRY(save_region(notebook, key, value_integer(regions++), series, error));
        } else if (series->metric->origin == ORIGIN_COUNTER) {
            TRY(save_counter(notebook, key, series, stored[series - item->series.items], &position,
                             error));
        }
    }
    return 0;
}

int samples_save(Notebook *notebook, const Run *run, Error *error) {
    EACH (item, &run->cases) {
        TRY(save_case(notebook, (CaseKey){run->id, item - run->cases.items}, item, error));
    }
    return 0;
}

/* The row starts with the round, `failed`, `sliced` and `layout`, and if it is whole, how the
 * execution ended. */
static Sample read_sample(const Statement *row, bool is_whole) {
    Sample sample = {.round = (int32_t)column_integer(row, 0),
                     .failed = column_integer(row, 1) != 0,
                     .sliced = column_integer(row, 2) != 0,
                     .layout = (int32_t)column_integer(row, 3),
                     .exit = NO_EXIT};
    if (is_whole) {
        double exit = column_number(row, 4);
        sample.exit = (int16_t)(fabs(exit) <= INT16_MAX ? exit : NO_EXIT);
        sample.signal = (uint8_t)column_integer(row, 5);
        sample.timed_out = column_integer(row, 6) != 0;
    }
    return sample;
}

static int load_samples(Notebook *notebook, Arena *arena, CaseKey key, const char *only, Case *item,
                        Error *error) {
    /* Counting first costs little, and lists that grew by doubling would waste much. */
    SCOPED_STATEMENT(counts);
    TRY(sql_query(notebook, &counts, "SELECT count(*), count(sliced) FROM samples" OF_CASE,
                  VALUES(CASE_KEY(key)), error));
    TRY(sql_step(&counts, error));
    int64_t count = column_integer(&counts, 0);
    /* It takes more than one metric to tell whether slicing distorted. */
    only = column_integer(&counts, 1) > 0 ? NULL : only;
    item->samples.items = NEW_ARRAY(arena, Sample, (size_t)count);
    item->samples.capacity = (size_t)count;
    const Metric *metrics[METRIC_COUNT];
    size_t places[METRIC_COUNT] = {0}; /* of their series in the case, from 1 */
    int metric_count = 0;
    SCOPED_BUFFER(sql);
    buffer_add_text(&sql, only ? "SELECT round, failed, sliced, layout"
                               : "SELECT round, failed, sliced, layout, exit, signal, timed_out");
    for (BuiltIn metric = 0; metric < METRIC_COUNT; metric++) {
        if (is_wanted(only, &built_in_metrics[metric])) {
            metrics[metric_count++] = &built_in_metrics[metric];
            buffer_printf(&sql, ", %s", built_in_metrics[metric].key);
        }
    }
    buffer_add_text(&sql, " FROM samples" OF_CASE " ORDER BY round");
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row, sql.data, VALUES(CASE_KEY(key)), error));
    int first_column = sqlite3_column_count(row.handle) - metric_count;
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        Sample sample = read_sample(&row, !only);
        LIST_ADD(arena, &item->samples, sample);
        for (int i = 0; i < metric_count; i++) {
            double value = column_number(&row, first_column + i);
            if (isnan(value)) {
                continue;
            }
            if (places[i] == 0) {
                Series *series = case_series_for(arena, item, metrics[i]);
                series->values = (NumberList){NEW_ARRAY(arena, double, (size_t)count),
                                              .capacity = (size_t)count};
                places[i] = (size_t)(series - item->series.items) + 1;
            }
            series_add(arena, &item->series.items[places[i] - 1], sample.round, value);
        }
    }
    return found;
}

static int load_region(Notebook *notebook, Arena *arena, CaseKey key, Value index, Series *region,
                       Error *error) {
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row,
                  "SELECT round, total_ns, calls FROM region_samples" OF_CASE
                  " AND region_index = ? ORDER BY round",
                  VALUES(CASE_KEY(key), index), error));
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        series_add_calls(arena, region, (int32_t)column_integer(&row, 0), column_number(&row, 1),
                         column_number(&row, 2));
    }
    return found;
}

static int load_regions(Notebook *notebook, Arena *arena, CaseKey key, const char *only, Case *item,
                        Error *error) {
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row,
                  "SELECT region_index, coalesce(name, ''), parent FROM regions" OF_CASE
                  " ORDER BY region_index",
                  VALUES(CASE_KEY(key)), error));
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        Metric *metric = NEW(arena, Metric);
        *metric = *metric_of_region(arena, column_text(&row, 1));
        metric->parent = text_copy(arena, column_text(&row, 2));
        if (is_wanted(only, metric)) {
            TRY(load_region(notebook, arena, key, column_value(&row, 0),
                            case_series_for(arena, item, metric), error));
        }
    }
    return found;
}

static int load_counters(Notebook *notebook, Arena *arena, CaseKey key, const char *only,
                         Case *item, Error *error) {
    SCOPED_STATEMENT(row);
    TRY(sql_query(notebook, &row,
                  "SELECT coalesce(name, ''), unit, better, round, value FROM counters" OF_CASE
                  " ORDER BY position",
                  VALUES(CASE_KEY(key)), error));
    int found = 0;
    while ((found = sql_step(&row, error)) > 0) {
        SCOPED_ARENA(scratch);
        const char *name = column_text(&row, 0);
        const char *unit = column_text(&row, 1);
        const Metric *sought = metric_of_counter(&scratch, name, unit);
        if (!is_wanted(only, sought)) {
            continue;
        }
        Series *series = case_series_of(item, sought);
        if (!series) {
            Metric *metric = NEW(arena, Metric);
            *metric = *metric_of_counter(arena, name, unit);
            int better = enum_named(better_names, COUNT_OF(better_names), column_text(&row, 2));
            metric->better =
                better < 0 || better == BETTER_UNKNOWN ? metric->better : (Better)better;
            series = case_series_for(arena, item, metric);
        }
        series_add(arena, series, (int32_t)column_integer(&row, 3), column_number(&row, 4));
    }
    return found;
}

int samples_load(Notebook *notebook, Arena *arena, CaseKey key, const char *only, Case *item,
                 Error *error) {
    TRY(load_samples(notebook, arena, key, only, item, error));
    if (only && metric_built_in(only)) {
        return 0;
    }
    TRY(load_regions(notebook, arena, key, only, item, error));
    return load_counters(notebook, arena, key, only, item, error);
}
