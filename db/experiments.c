#include "db/experiments.h"

#include "db/table.h"

static const StoredField experiment_fields[] = {
    FIELD(Experiment, id, KEY),
    FIELD(Experiment, uid, NAME),
    FIELD(Experiment, benchmark, TEXT),
    FIELD(Experiment, text, NAME),
    FIELD(Experiment, author, TEXT),
    FIELD(Experiment, expect, NUMBER),
    FIELD_AS(Experiment, criteria.judged, "metric", TEXT),
    FIELD_AS(Experiment, criteria.limits, "limits", WORDS),
    FIELD(Experiment, before_id, ID),
    FIELD(Experiment, before_commit, TEXT),
    FIELD(Experiment, opened_at, NAME),
    FIELD(Experiment, closed_at, TEXT),
    CHOICE(Experiment, decision, decision_names),
    FIELD(Experiment, conclusion, TEXT),
    FIELD(Experiment, landed_commit, TEXT),
    {0},
};

static const StoredField part_fields[] = {
    FIELD(Part, name, TEXT),   FIELD(Part, fraction, NUMBER), FIELD(Part, speedup, NUMBER),
    FIELD(Part, source, TEXT), FIELD(Part, shares, WORDS),    {0},
};

static const StoredField note_fields[] = {
    FIELD(Note, id, KEY),           FIELD(Note, uid, NAME),
    FIELD(Note, benchmark, TEXT),   FIELD(Note, run_id, ID),
    FIELD(Note, experiment_id, ID), FIELD(Note, text, NAME),
    FIELD(Note, written_at, NAME),  {0},
};

static const TableMapping experiment_table = {"experiments", sizeof(Experiment), experiment_fields};
static const TableMapping parts = {"parts", sizeof(Part), part_fields, "experiment_id", "position"};
static const TableMapping note_table = {"notes", sizeof(Note), note_fields};

#define IS_OPEN "closed_at IS NULL AND NOT set_aside"

int db_insert_experiment(Notebook *notebook, Experiment *experiment, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(sql_run(notebook,
                "UPDATE experiments SET closed_at = ? "
                "WHERE " IS_OPEN " AND (benchmark = ? OR benchmark IS NULL)",
                VALUES(value_text(experiment->opened_at), value_text(experiment->benchmark)),
                error));
    TRY(table_write(notebook, &experiment_table, experiment->benchmark, experiment, error));
    TRY(table_insert_list(notebook, &parts, experiment->id, &experiment->parts, error));
    return db_commit(&transaction, error);
}

int db_update_experiment(Notebook *notebook, const Experiment *experiment, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_need_benchmark(notebook, experiment->benchmark, error));
    /* What another process has filled in since the experiment was loaded stays. */
    TRY(sql_run(notebook,
                "UPDATE experiments SET benchmark = coalesce(?, benchmark), "
                "before_id = coalesce(?, before_id), closed_at = coalesce(?, closed_at), "
                "decision = coalesce(?, decision), conclusion = coalesce(?, conclusion) "
                "WHERE id = ?",
                VALUES(value_text(experiment->benchmark), value_id(experiment->before_id),
                       value_text(experiment->closed_at),
                       value_text(decision_names[experiment->decision]),
                       value_text(experiment->conclusion), value_integer(experiment->id)),
                error));
    return db_commit(&transaction, error);
}

int db_note_landing(Notebook *notebook, int64_t id, const char *commit, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin_briefly(notebook, &transaction, error));
    TRY(sql_run(notebook, "UPDATE main.experiments SET landed_commit = ? WHERE id = ?",
                VALUES(value_text(commit), value_integer(id)), error));
    return db_commit(&transaction, error);
}

static int load_experiments(Notebook *notebook, Arena *arena, const char *tail, Value value,
                            ExperimentList *experiments, Error *error) {
    *experiments = (ExperimentList){0};
    SCOPED_STATEMENT(rows);
    TRY(table_query(notebook, &rows, &experiment_table, tail, VALUES(value), error));
    Experiment row;
    int found = 0;
    while ((found = table_next(&rows, arena, &experiment_table, &row, error)) > 0) {
        TRY(table_load_list(notebook, arena, &parts, row.id, &row.parts, error));
        EACH (part, &row.parts) {
            part->speedup = isnan(part->speedup) ? (double)INFINITY : part->speedup;
        }
        Experiment *experiment = NEW(arena, Experiment);
        *experiment = row;
        LIST_ADD(arena, experiments, experiment);
    }
    return found;
}

static int load_first(Notebook *notebook, Arena *arena, const char *tail, Value value,
                      Experiment **experiment, Error *error) {
    ExperimentList found;
    TRY(load_experiments(notebook, arena, tail, value, &found, error));
    *experiment = found.count ? found.items[0] : NULL;
    return 0;
}

int db_load_experiment(Notebook *notebook, Arena *arena, int64_t id, Experiment **experiment,
                       Error *error) {
    return load_first(notebook, arena, "WHERE id = ?", value_integer(id), experiment, error);
}

int db_find_open_experiment(Notebook *notebook, Arena *arena, const char *benchmark,
                            Experiment **experiment, Error *error) {
    return load_first(notebook, arena,
                      "WHERE id IN (SELECT id FROM main.experiments INDEXED BY experiments_open "
                      "WHERE " IS_OPEN ") AND (?1 IS NULL OR benchmark = ?1 OR benchmark IS NULL) "
                      "ORDER BY coalesce(benchmark = ?1, 0) DESC, id DESC LIMIT 1",
                      value_text(benchmark), experiment, error);
}

int db_list_experiments(Notebook *notebook, Arena *arena, const char *benchmark,
                        ExperimentList *experiments, Error *error) {
    return load_experiments(notebook, arena,
                            "WHERE ?1 IS NULL OR benchmark = ?1 ORDER BY opened_at, id",
                            value_text(benchmark), experiments, error);
}

int db_insert_note(Notebook *notebook, Note *note, Error *error) {
    return table_write(notebook, &note_table, note->benchmark, note, error);
}

int db_list_notes(Notebook *notebook, Arena *arena, int64_t run_id, int64_t experiment_id,
                  NoteList *notes, Error *error) {
    return table_load(notebook, arena, &note_table,
                      run_id ? "WHERE run_id = ? ORDER BY written_at, id"
                             : "WHERE experiment_id = ? ORDER BY written_at, id",
                      VALUES(value_integer(run_id ? run_id : experiment_id)), notes, error);
}

int db_load_note(Notebook *notebook, Arena *arena, int64_t id, Note **note, Error *error) {
    NoteList found;
    TRY(table_load(notebook, arena, &note_table, "WHERE id = ?", VALUES(value_integer(id)), &found,
                   error));
    *note = found.items;
    return 0;
}
