#include "db/exchange.h"

#include "db/record_shape.h"
#include "db/run_rows.h"

/* A benchmark's runs, and every run that those or its experiments and baselines lead to. */
static const char with_chosen_runs[] =
    "WITH RECURSIVE chosen (id) AS ("
    "SELECT id FROM runs WHERE benchmark = ?1 "
    "UNION SELECT before_id FROM experiments WHERE benchmark = ?1 "
    "UNION SELECT run_id FROM baseline_moves WHERE benchmark = ?1 "
    "UNION SELECT " REFERENCE_OF("run") " FROM runs AS run JOIN chosen USING (id) "
                                        "UNION SELECT repeats_id FROM runs JOIN chosen USING (id) "
                                        "UNION SELECT before_id FROM experiments JOIN runs ON "
                                        "experiments.id = experiment_id "
                                        "JOIN chosen ON chosen.id = runs.id) ";

/* Above any id that a stored run has. */
static const int64_t first_unstored_id = (int64_t)1 << 48;

typedef struct {
    Notebook *notebook;
    Notebook *fallback; /* where to look for the references that `notebook` lacks, or NULL */
    const char *benchmark;
    const RecordSink *sink;
    const char *key; /* set to choose records by this expression, and not by their benchmark */
    bool without_parts;
} Exporter;

static int find_uid(const Exporter *exporter, Arena *arena, const char *table, Value *reference,
                    Error *error) {
    const char *sql = text_printf(arena, "SELECT uid FROM %s WHERE id = ?", table);
    StringList uids;
    TRY(sql_texts(exporter->notebook, arena, sql, VALUES(*reference), &uids, error));
    if (uids.count == 0 && exporter->fallback) {
        sql_texts(exporter->fallback, arena, sql, VALUES(*reference), &uids, IGNORED_ERROR);
    }
    *reference = value_text(uids.count ? uids.items[0] : NULL);
    return 0;
}

static int send_row(const Exporter *exporter, const Statement *row, const RecordShape *shape,
                    Record *record, Error *error) {
    SCOPED_ARENA(scratch);
    record->entries.count = 0;
    EACH (column, &shape->columns) {
        Value value = column_value(row, (int)(column - shape->columns.items));
        if (value.kind != VALUE_NULL && column->target) {
            TRY(find_uid(exporter, &scratch, column->target, &value, error));
        }
        /* No other notebook will see it go on. */
        if (text_equal(value.text, "running") && text_equal(column->name, "status")) {
            value = value_text(run_status_names[RUN_INTERRUPTED]);
        }
        if (value.kind != VALUE_NULL && column->entry_name) {
            record->entries.items[record->entries.count++] = (Entry){column->entry_name, value};
        }
    }
    return exporter->sink->take(exporter->sink->context, record, error);
}

/* `which` is the owner's id for a part, else the key, the benchmark or NULL. */
static int send_rows(const Exporter *exporter, const RecordShape *shape, Value which,
                     Error *error) {
    SCOPED_ARENA(scratch);
    const RecordType *type = shape->type;
    bool has_parts = !type->owner_column && type[1].owner_column && !exporter->without_parts;
    bool is_chosen = !type->owner_column && exporter->benchmark;
    const char *condition = is_chosen ? type->of_benchmark : "?1 IS NULL";
    const char *key = type->owner_column ? type->owner_column : exporter->key;
    if (key) {
        condition = text_printf(&scratch, "%s = ?1", key);
    }
    const char *sql = text_printf(&scratch, "%sSELECT %s%s FROM %s WHERE %s ORDER BY %s",
                                  is_chosen ? with_chosen_runs : "", shape->names,
                                  has_parts ? ", id" : "", type->table, condition, type->order);
    SCOPED_STATEMENT(rows);
    TRY(sql_query(exporter->notebook, &rows, sql, VALUES(which), error));
    Record record = {type->name, {NEW_ARRAY(&scratch, Entry, shape->columns.count)}};
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        TRY(send_row(exporter, &rows, shape, &record, error));
        for (size_t i = 1; has_parts && type[i].owner_column; i++) {
            Value id = column_value(&rows, (int)shape->columns.count);
            TRY(send_rows(exporter, shape + i, id, error));
        }
    }
    return found;
}

static int send_patches(const Exporter *exporter, const RecordType *type, Error *error) {
    SCOPED_ARENA(scratch);
    const RecordSink *sink = exporter->sink;
    const char *sql = text_printf(
        &scratch,
        "%sSELECT snapshot, commit_id, patch FROM (SELECT snapshot, min(git_commit) AS commit_id "
        "FROM runs WHERE (?1 IS NULL OR id IN chosen) AND snapshot IS NOT NULL "
        "AND snapshot IS NOT git_commit GROUP BY snapshot) LEFT JOIN patches USING (snapshot) "
        "ORDER BY snapshot",
        with_chosen_runs);
    SCOPED_STATEMENT(rows);
    TRY(sql_query(exporter->notebook, &rows, sql, VALUES(value_text(exporter->benchmark)), error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        SCOPED_BUFFER(text);
        Value patch = column_value(&rows, 2);
        if (patch.kind == VALUE_NULL && sink->find_patch &&
            sink->find_patch(sink->context, column_text(&rows, 1), column_text(&rows, 0), &text)) {
            patch = (Value){.kind = VALUE_TEXT, .text = buffer_text(&text), .length = text.length};
        }
        Entry entries[] = {{"snapshot", column_value(&rows, 0)}, {"patch", patch}};
        if (patch.kind != VALUE_NULL) {
            TRY(sink->take(sink->context, &(Record){type->name, {entries, COUNT_OF(entries)}},
                           error));
        }
    }
    return found;
}

static int send_all(const Exporter *exporter, Error *error) {
    SCOPED_ARENA(scratch);
    ShapeList shapes;
    TRY(shapes_load(&scratch, &shapes, error));
    SCOPED_STATEMENT(hold);
    TRY(sql_hold_still(exporter->notebook, &hold, error));
    EACH (shape, &shapes) {
        if (text_equal(shape->type->table, "patches")) {
            TRY(send_patches(exporter, shape->type, error));
        } else if (!shape->type->owner_column) {
            TRY(send_rows(exporter, shape, value_text(exporter->benchmark), error));
        }
    }
    return 0;
}

int db_export(Notebook *notebook, const char *benchmark, const RecordSink *sink, Error *error) {
    return send_all(&(Exporter){notebook, .benchmark = benchmark, .sink = sink}, error);
}

int db_export_listed(Notebook *notebook, const SharedList *listed, const RecordSink *sink,
                     Error *error) {
    SCOPED_ARENA(scratch);
    ShapeList shapes;
    TRY(shapes_load(&scratch, &shapes, error));
    EACH (shape, &shapes) {
        const RecordType *type = shape->type;
        Exporter exporter = {notebook, .sink = sink, .key = type->key ? type->key : "id"};
        EACH (record, listed) {
            if (text_equal(record->type, type->name)) {
                TRY(send_rows(&exporter, shape, record->item, error));
            }
        }
    }
    return 0;
}

int db_export_runs_of(Notebook *notebook, const StringList *snapshots, const RecordSink *sink,
                      Error *error) {
    SCOPED_ARENA(scratch);
    ShapeList shapes;
    TRY(shapes_load(&scratch, &shapes, error));
    const RecordShape *runs = shapes.items;
    while (!text_equal(runs->type->table, "runs")) {
        runs++;
    }
    Exporter exporter = {notebook, .sink = sink, .key = "snapshot", .without_parts = true};
    EACH (snapshot, snapshots) {
        TRY(send_rows(&exporter, runs, value_text(*snapshot), error));
    }
    return 0;
}

int db_export_file(const char *path, const RecordSink *sink, Error *error) {
    CLEANUP(notebook_close) Notebook *other = NULL;
    TRY(notebook_open(path, &other, error));
    return db_export(other, NULL, sink, error);
}

int db_export_unstored(Notebook *notebook, SessionRecord session, const RunList *runs,
                       const RecordSink *sink, Error *error) {
    SCOPED_ARENA(scratch);
    RunList copies = {0};
    EACH (run, runs) {
        Run *copy = NEW(&scratch, Run);
        *copy = **run;
        LIST_ADD(&scratch, &copies, copy);
    }
    CLEANUP(notebook_close) Notebook *memory = NULL;
    TRY(notebook_open_private(&memory, error));
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(memory, &transaction, error));
    TRY(sql_run(memory, "INSERT INTO sqlite_sequence (name, seq) VALUES ('runs', ?)",
                VALUES(value_integer(first_unstored_id)), error));
    TRY(session_rows_insert(memory, &session, &copies, error));
    if (notebook) {
        notebook_lose_patience(notebook); /* its lock may be why the runs are unstored */
    }
    return send_all(&(Exporter){memory, .fallback = notebook, .sink = sink}, error);
}
