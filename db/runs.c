#include "db/runs.h"

#include "base/buffer.h"
#include "db/run_rows.h"
#include "db/samples.h"
#include "db/table.h"

static const Field run_fields[] = {
    FIELD(Run, id, KEY),
    FIELD(Run, uid, NAME),
    FIELD(Run, benchmark, NAME),
    CHOICE(Run, role, run_role_names),
    {"status", FIELD_CHOICE, offsetof(Run, status), run_status_names, COUNT_OF(run_status_names),
     LIVE_STATUS},
    FIELD(Run, failure, TEXT),
    FIELD(Run, label, TEXT),
    FIELD(Run, started_at, TEXT),
    FIELD(Run, finished_at, TEXT),
    FIELD(Run, forgotten, FLAG),
    FIELD(Run, historic, FLAG),
    FIELD(Run, definition, DEFINITION),
    FIELD_AS(Run, code.commit, "git_commit", TEXT),
    FIELD_AS(Run, code.snapshot, "snapshot", TEXT),
    FIELD_AS(Run, code.tree, "tree", TEXT),
    FIELD_AS(Run, code.branch, "branch", TEXT),
    FIELD_AS(Run, code.subject, "subject", TEXT),
    FIELD_AS(Run, code.committed_at, "committed_at", TEXT),
    FIELD_AS(Run, code.dirty, "dirty", FLAG),
    FIELD_AS(Run, code.changed_files, "changed_files", INTEGER),
    FIELD_AS(Run, code.remark, "code_remark", TEXT),
    FIELD_AS(Run, executable.name, "executable_name", TEXT),
    FIELD_AS(Run, executable.path, "executable_path", TEXT),
    FIELD_AS(Run, executable.sha256, "executable_sha256", TEXT),
    FIELD_AS(Run, executable.bytes, "executable_bytes", NUMBER),
    FIELD_AS(Run, machine.host, "host", TEXT),
    FIELD_AS(Run, machine.cpu, "cpu", TEXT),
    FIELD_AS(Run, machine.cores, "cores", NUMBER),
    FIELD_AS(Run, machine.memory_bytes, "memory_bytes", NUMBER),
    FIELD_AS(Run, machine.kernel, "kernel", TEXT),
    FIELD_AS(Run, machine.governor, "governor", TEXT),
    FIELD_AS(Run, machine.load, "load", NUMBER),
    FIELD(Run, source_format, TEXT),
    FIELD(Run, source_name, TEXT),
    FIELD(Run, source_sha256, TEXT),
    FIELD(Run, experiment_id, ID),
    FIELD(Run, attempt, INTEGER),
    FIELD(Run, control_id, ID),
    FIELD(Run, repeats_id, ID),
    FIELD(Run, alpha, NUMBER),
    FIELD(Run, seed, NUMBER),
    {0},
};

static const Field case_fields[] = {
    FIELD(Case, name, NAME),
    FIELD(Case, input, TEXT),
    FIELD(Case, parameters, WORDS),
    FIELD(Case, work, NUMBER),
    FIELD(Case, work_unit, TEXT),
    FIELD(Case, tick_ns, NUMBER),
    FIELD(Case, skipped, TEXT),
    FIELD(Case, output_sha256, TEXT),
    CHOICE(Case, output, output_state_names),
    FIELD(Case, summary_only, FLAG),
    FIELD_AS(Case, reported.n, "reported_n", NUMBER),
    FIELD_AS(Case, reported.median_ns, "reported_median_ns", NUMBER),
    FIELD_AS(Case, reported.mean_ns, "reported_mean_ns", NUMBER),
    FIELD_AS(Case, reported.min_ns, "reported_min_ns", NUMBER),
    FIELD_AS(Case, reported.max_ns, "reported_max_ns", NUMBER),
    FIELD_AS(Case, reported.stddev_ns, "reported_stddev_ns", NUMBER),
    FIELD_AS(Case, reported.estimate_ns, "reported_estimate_ns", NUMBER),
    {0},
};

static const Field input_fields[] = {
    FIELD(FileRecord, name, NAME),
    FIELD(FileRecord, path, TEXT),
    FIELD(FileRecord, sha256, TEXT),
    FIELD(FileRecord, bytes, NUMBER),
    {0},
};

static const Field warning_fields[] = {
    FIELD(Warning, code, NAME),
    FIELD(Warning, message, NAME),
    {0},
};

static const Table run_table = {"runs", sizeof(Run), run_fields};
static const Table cases = {"cases", sizeof(Case), case_fields, {"run_id"}, "case_index"};
static const Table inputs = {"inputs", sizeof(FileRecord), input_fields, {"run_id"}, "position"};
static const Table warnings = {"warnings", sizeof(Warning), warning_fields, {"run_id"}, "position"};

typedef struct {
    Arena *arena;
    Buffer sql;
    LIST(Value) values;
} Search;

static void require(Search *search, const char *condition, Value value) {
    if (value.kind != VALUE_NULL) {
        buffer_printf(&search->sql, " AND %s", condition);
        LIST_ADD(search->arena, &search->values, value);
    }
}

static void require_one_of(Search *search, const char *column, const char *const *names,
                           size_t count, unsigned wanted) {
    if (wanted) {
        buffer_printf(&search->sql, " AND %s IN (NULL", column);
        for (size_t i = 0; i < count; i++) {
            if (wanted & BIT(i)) {
                buffer_printf(&search->sql, ", '%s'", names[i]);
            }
        }
        buffer_add_char(&search->sql, ')');
    }
}

static void write_search(Search *search, const RunFilter *filter) {
    buffer_add_text(&search->sql, "SELECT id FROM runs WHERE 1");
    require(search, "label = ?", value_text(filter->label));
    require(search, "git_commit = ?", value_text(filter->commit));
    require(search, "tree = ?", value_text(filter->tree));
    require(search, "source_sha256 = ?", value_text(filter->source_sha256));
    require(search, "experiment_id = ?", value_id(filter->experiment_id));
    require(search, "control_id = ?", value_id(filter->control_id));
    /* The plus keeps SQLite on the narrower index of a condition above. */
    require(search, search->values.count ? "+benchmark = ?" : "benchmark = ?",
            value_text(filter->benchmark));
    require(search, "definition = ?",
            value_text(definition_to_words(search->arena, filter->definition)));
    require(search, "(placed_at, id) < (SELECT placed_at, id FROM runs WHERE id = ?)",
            value_id(filter->older_than));
    require_one_of(search, "role", run_role_names, COUNT_OF(run_role_names), filter->roles);
    require_one_of(search, LIVE_STATUS, run_status_names, COUNT_OF(run_status_names),
                   filter->statuses);
    if (filter->only_forgotten || !filter->with_forgotten) {
        require(search, "forgotten = ?", value_integer(filter->only_forgotten));
    }
    buffer_add_text(&search->sql, filter->without_historic ? " AND NOT historic" : "");
    buffer_add_text(&search->sql, filter->without_edits ? " AND NOT dirty" : "");
    if (filter->without_discarded) {
        buffer_add_text(&search->sql, " AND (SELECT decision FROM experiments "
                                      "WHERE id = experiment_id) IS NOT 'discard'");
    }
    buffer_add_text(&search->sql, filter->oldest_first
                                      ? " ORDER BY placed_at, id LIMIT ?"
                                      : " ORDER BY placed_at DESC, id DESC LIMIT ?");
    LIST_ADD(search->arena, &search->values,
             value_integer(filter->limit ? (int64_t)filter->limit : -1));
}

int db_find_runs(Notebook *notebook, Arena *arena, const RunFilter *filter, IdList *ids,
                 Error *error) {
    SCOPED_ARENA(scratch);
    Search search = {&scratch};
    write_search(&search, filter);
    int result = sql_integers(notebook, arena, search.sql.data,
                              (ValueList){search.values.items, search.values.count}, ids, error);
    buffer_release(&search.sql);
    return result;
}

int db_find_run(Notebook *notebook, const RunFilter *filter, int64_t *id, Error *error) {
    SCOPED_ARENA(scratch);
    RunFilter first = *filter;
    first.limit = 1;
    IdList ids;
    TRY(db_find_runs(notebook, &scratch, &first, &ids, error));
    *id = ids.count ? ids.items[0] : 0;
    return 0;
}

int db_load_run(Notebook *notebook, Arena *arena, int64_t id, RunDetail detail, Run **run,
                Error *error) {
    *run = NULL;
    ValueList key = VALUES(value_integer(id));
    SCOPED_STATEMENT(row); /* while it is open, the run's parts cannot change */
    TRY(table_query(notebook, &row, &run_table, "WHERE id = ?", key, error));
    Run *loaded = NEW(arena, Run);
    int found = table_next(&row, arena, &run_table, loaded, error);
    if (found <= 0) {
        return found;
    }
    TRY(table_load_list(notebook, arena, &inputs, key, &loaded->inputs, error));
    TRY(table_load_list(notebook, arena, &warnings, key, &loaded->warnings, error));
    TRY(table_load_list(notebook, arena, &cases, key, &loaded->cases, error));
    if (detail != RUN_WITHOUT_SAMPLES) {
        TRY(samples_load(notebook, arena, detail, loaded, error));
    }
    *run = loaded;
    return 0;
}

int runs_insert_together(Notebook *notebook, const RunList *runs, Error *error) {
    for (size_t i = 0; i < runs->count; i++) {
        Run *run = runs->items[i];
        run->control_id = i > 0 ? runs->items[0]->id : run->control_id;
        TRY(table_need_benchmark(notebook, run->benchmark, error));
        TRY(table_insert(notebook, &run_table, run, error));
        ValueList key = VALUES(value_integer(run->id));
        /* A new run is the latest, even if the clock was set back. */
        TRY(sql_run(notebook,
                    "UPDATE runs SET placed_at = (SELECT max(placed_at) FROM runs) WHERE id = ?",
                    key, error));
        TRY(table_insert_list(notebook, &inputs, key, &run->inputs, 0, error));
        TRY(table_insert_list(notebook, &warnings, key, &run->warnings, 0, error));
        TRY(table_insert_list(notebook, &cases, key, &run->cases, 0, error));
        TRY(samples_save(notebook, run, error));
    }
    return 0;
}

int db_insert_run(Notebook *notebook, Run *run, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(runs_insert_together(notebook, &(RunList){&run, 1}, error));
    return db_commit(&transaction, error);
}

int run_save_ending(Notebook *notebook, const Run *run, Error *error) {
    Value id = value_integer(run->id);
    TRY(sql_run(notebook,
                "UPDATE runs SET status = ?, failure = ?, finished_at = ?, alpha = ? WHERE id = ?",
                VALUES(value_text(run_status_names[run->status]), value_text(run->failure),
                       value_text(run->finished_at), value_number(run->alpha), id),
                error));
    TRY(sql_run(notebook, "DELETE FROM warnings WHERE run_id = ?", VALUES(id), error));
    TRY(table_insert_list(notebook, &warnings, VALUES(id), &run->warnings, 0, error));
    EACH (item, &run->cases) {
        TRY(sql_run(notebook,
                    "UPDATE cases SET output = ?, output_sha256 = ? "
                    "WHERE run_id = ? AND case_index = ?",
                    VALUES(value_text(output_state_names[item->output]),
                           value_text(item->output_sha256), id,
                           value_integer(item - run->cases.items)),
                    error));
    }
    return 0;
}

int db_forget_run(Notebook *notebook, int64_t id, bool forgotten, Error *error) {
    return sql_write(notebook,
                     "UPDATE runs SET forgotten = ?1, forgotten_changes = forgotten_changes + 1 "
                     "WHERE id = ?2 AND forgotten <> ?1",
                     VALUES(value_integer(forgotten), value_integer(id)), error);
}

int db_load_patch(Notebook *notebook, Arena *arena, const char *snapshot, const char **patch,
                  Error *error) {
    StringList found;
    TRY(sql_texts(notebook, arena, "SELECT patch FROM patches WHERE snapshot = ?",
                  VALUES(value_text(snapshot)), &found, error));
    *patch = found.count ? found.items[0] : NULL;
    return 0;
}
