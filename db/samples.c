#include "db/samples.h"

#include "db/table.h"

/* The metrics come first, in the order of their enum. */
#define SAMPLE_COLUMNS                                                                             \
    "wall_ns, user_ns, sys_ns, max_rss_bytes, minor_faults, major_faults, voluntary_switches, "    \
    "involuntary_switches, cycles, instructions, round, exit, signal, timed_out, failed"
_Static_assert(METRIC_COUNT == 10, "a new metric needs a migration and a place in SAMPLE_COLUMNS");

enum {
    COLUMN_ROUND = METRIC_COUNT,
    COLUMN_EXIT,
    COLUMN_SIGNAL,
    COLUMN_TIMED_OUT,
    COLUMN_FAILED,
    FIRST_PARAMETER = 3, /* after the case's key */
};

static const Table regions = {
    "regions",
    sizeof(Region),
    (const Field[]){FIELD(Region, name, NAME), FIELD(Region, parent, TEXT), {0}},
    {"run_id", "case_index"},
    "region_index",
};

static const Table region_samples = {
    "region_samples",
    sizeof(RegionSample),
    (const Field[]){FIELD(RegionSample, round, INT32),
                    FIELD(RegionSample, total_ns, NUMBER),
                    FIELD(RegionSample, calls, NUMBER),
                    {0}},
    {"run_id", "case_index", "region_index"},
};

static const Table counters = {
    "counters",
    sizeof(Counter),
    (const Field[]){FIELD(Counter, name, NAME),
                    FIELD(Counter, unit, TEXT),
                    FIELD(Counter, round, INT32),
                    FIELD(Counter, value, NUMBER),
                    {0}},
    {"run_id", "case_index"},
    "position",
};

typedef struct {
    int64_t run_id;
    int64_t case_index;
} CaseKey;

#define CASE_KEY(key) value_integer((key).run_id), value_integer((key).case_index)
#define OF_CASE_IN_ORDER " FROM samples WHERE run_id = ? AND case_index = ? ORDER BY round"

static void bind_sample(Statement *insert, const Sample *sample) {
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        sql_bind(insert, FIRST_PARAMETER + metric, value_number(sample->metrics[metric]));
    }
    sql_bind(insert, FIRST_PARAMETER + COLUMN_ROUND, value_integer(sample->round));
    sql_bind(insert, FIRST_PARAMETER + COLUMN_EXIT,
             sample->exit == NO_EXIT ? (Value){0} : value_integer(sample->exit));
    sql_bind(insert, FIRST_PARAMETER + COLUMN_SIGNAL, value_id(sample->signal));
    sql_bind(insert, FIRST_PARAMETER + COLUMN_TIMED_OUT, value_integer(sample->timed_out));
    sql_bind(insert, FIRST_PARAMETER + COLUMN_FAILED, value_integer(sample->failed));
}

static Sample read_sample(const Statement *row) {
    double exit = column_number(row, COLUMN_EXIT);
    Sample sample = {.round = (int32_t)column_integer(row, COLUMN_ROUND),
                     .exit = (int16_t)(fabs(exit) <= INT16_MAX ? exit : NO_EXIT),
                     .signal = (uint8_t)column_integer(row, COLUMN_SIGNAL),
                     .timed_out = column_integer(row, COLUMN_TIMED_OUT) != 0,
                     .failed = column_integer(row, COLUMN_FAILED) != 0};
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        sample.metrics[metric] = column_number(row, metric);
    }
    return sample;
}

static Sample read_time(const Statement *row) {
    Sample sample = sample_of_time((int32_t)column_integer(row, 0), column_number(row, 1));
    sample.failed = column_integer(row, 2) != 0;
    return sample;
}

static int save_samples(Notebook *notebook, CaseKey key, const Case *item, Error *error) {
    int64_t next_round = 0;
    TRY(sql_integer(notebook,
                    "SELECT max(round) + 1 FROM samples WHERE run_id = ? AND case_index = ?",
                    VALUES(CASE_KEY(key)), &next_round, error));
    size_t first = item->samples.count;
    while (first > 0 && (!next_round || item->samples.items[first - 1].round >= next_round)) {
        first--;
    }
    SCOPED_STATEMENT(insert);
    TRY(sql_query(notebook, &insert,
                  "INSERT INTO samples (run_id, case_index, " SAMPLE_COLUMNS ") "
                  "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  VALUES(CASE_KEY(key)), error));
    for (size_t i = first; i < item->samples.count; i++) {
        bind_sample(&insert, &item->samples.items[i]);
        TRY(sql_step(&insert, error));
    }
    return 0;
}

static int save_region(Notebook *notebook, CaseKey key, size_t index, const Region *region,
                       Error *error) {
    Value position = value_integer((int64_t)index);
    TRY(sql_run(
        notebook,
        "INSERT INTO regions (run_id, case_index, region_index, name, parent) "
        "VALUES (?, ?, ?, ?, ?5) ON CONFLICT DO UPDATE SET parent = ?5",
        VALUES(CASE_KEY(key), position, value_text(region->name), value_text(region->parent)),
        error));
    int64_t next_round = 0;
    TRY(sql_integer(notebook,
                    "SELECT max(round) + 1 FROM region_samples "
                    "WHERE run_id = ? AND case_index = ? AND region_index = ?",
                    VALUES(CASE_KEY(key), position), &next_round, error));
    size_t first = region->samples.count;
    while (first > 0 && region->samples.items[first - 1].round >= next_round) {
        first--;
    }
    return table_insert_list(notebook, &region_samples, VALUES(CASE_KEY(key), position),
                             &region->samples, first, error);
}

int samples_save(Notebook *notebook, const Run *run, Error *error) {
    EACH (item, &run->cases) {
        CaseKey key = {run->id, item - run->cases.items};
        TRY(save_samples(notebook, key, item, error));
        if (item->counters.count > 0) { /* only in an imported run, which is saved once */
            TRY(table_insert_list(notebook, &counters, VALUES(CASE_KEY(key)), &item->counters, 0,
                                  error));
        }
        for (size_t i = 0; i < item->regions.count; i++) {
            TRY(save_region(notebook, key, i, &item->regions.items[i], error));
        }
    }
    return 0;
}

static int load_samples(Notebook *notebook, Arena *arena, RunDetail detail, CaseKey key, Case *item,
                        Error *error) {
    /* Counting first costs little, and a list that grew by doubling would waste much. */
    int64_t count = 0;
    TRY(sql_integer(notebook, "SELECT count(*) FROM samples WHERE run_id = ? AND case_index = ?",
                    VALUES(CASE_KEY(key)), &count, error));
    if (count == 0) {
        return 0;
    }
    item->samples.items = NEW_ARRAY(arena, Sample, (size_t)count);
    item->samples.capacity = (size_t)count;
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows,
                  detail == RUN_WITH_TIMES ? "SELECT round, wall_ns, failed" OF_CASE_IN_ORDER
                                           : "SELECT " SAMPLE_COLUMNS OF_CASE_IN_ORDER,
                  VALUES(CASE_KEY(key)), error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        LIST_ADD(arena, &item->samples,
                 detail == RUN_WITH_TIMES ? read_time(&rows) : read_sample(&rows));
    }
    return found;
}

static int load_regions(Notebook *notebook, Arena *arena, CaseKey key, Case *item, Error *error) {
    IdList indexes;
    TRY(sql_integers(
        notebook, arena,
        "SELECT region_index FROM regions WHERE run_id = ? AND case_index = ? ORDER BY 1",
        VALUES(CASE_KEY(key)), &indexes, error));
    if (indexes.count > 0) {
        TRY(table_load_list(notebook, arena, &regions, VALUES(CASE_KEY(key)), &item->regions,
                            error));
    }
    for (size_t i = 0; i < item->regions.count && i < indexes.count; i++) {
        TRY(table_load_list(notebook, arena, &region_samples,
                            VALUES(CASE_KEY(key), value_integer(indexes.items[i])),
                            &item->regions.items[i].samples, error));
    }
    return 0;
}

/* Indexes are read and not assumed, so that a row deleted by hand moves no sample to another case.
 */
int samples_load(Notebook *notebook, Arena *arena, RunDetail detail, Run *run, Error *error) {
    IdList indexes;
    TRY(sql_integers(notebook, arena, "SELECT case_index FROM cases WHERE run_id = ? ORDER BY 1",
                     VALUES(value_integer(run->id)), &indexes, error));
    for (size_t i = 0; i < run->cases.count && i < indexes.count; i++) {
        CaseKey key = {run->id, indexes.items[i]};
        TRY(load_samples(notebook, arena, detail, key, &run->cases.items[i], error));
        if (detail == RUN_WITH_SAMPLES) {
            TRY(load_regions(notebook, arena, key, &run->cases.items[i], error));
        }
        if (detail == RUN_WITH_SAMPLES && run->role == ROLE_IMPORTED) {
            TRY(table_load_list(notebook, arena, &counters, VALUES(CASE_KEY(key)),
                                &run->cases.items[i].counters, error));
        }
    }
    return 0;
}
