#include "db/run_rows.h"

#include "base/words.h"
#include "db/samples.h"
#include "db/table.h"

static const char *const session_kind_names[] = {[SESSION_RUN] = "run",
                                                 [SESSION_CHECK] = "check",
                                                 [SESSION_VERSUS] = "versus",
                                                 [SESSION_HISTORY] = "history",
                                                 [SESSION_MATRIX] = "matrix"};

static const StoredField session_fields[] = {
    FIELD(SessionRecord, id, KEY),
    FIELD(SessionRecord, uid, NAME),
    CHOICE(SessionRecord, kind, session_kind_names),
    FIELD(SessionRecord, time_sliced, FLAG),
    FIELD(SessionRecord, threshold, NUMBER),
    FIELD(SessionRecord, replicates_id, ID),
    FIELD_AS(SessionRecord, shard.index, "shard", ID),
    FIELD_AS(SessionRecord, shard.count, "shards", ID),
    FIELD_AS(SessionRecord, history.search, "search", TEXT),
    FIELD_AS(SessionRecord, history.commits, "commits", TEXT),
    FIELD_AS(SessionRecord, history.confirms, "confirms", FLAG),
    {0},
};

/* What a session holds for all its runs, and each of them is loaded with. */
#define FROM_SESSION(member, kind)                                                                 \
    {                                                                                              \
#member, FIELD_##kind, offsetof(Run, member),                                              \
            .reading = "(SELECT " #member " FROM sessions WHERE sessions.id = session_id)",        \
            .read_only = true                                                                      \
    }

static const StoredField run_fields[] = {
    FIELD(Run, id, KEY),
    FIELD(Run, uid, NAME),
    FIELD(Run, benchmark, NAME),
    CHOICE(Run, role, run_role_names),
    {"status", FIELD_CHOICE, offsetof(Run, status), run_status_names, COUNT_OF(run_status_names),
     LIVE_STATUS},
    FIELD(Run, failure, TEXT),
    FIELD(Run, label, TEXT),
    FIELD(Run, author, TEXT),
    FIELD(Run, started_at, TEXT),
    FIELD(Run, finished_at, TEXT),
    FIELD(Run, forgotten, FLAG),
    FIELD(Run, historic, FLAG),
    {"of_history", FIELD_FLAG, offsetof(Run, of_history), .reading = OF_HISTORY("runs"),
     .read_only = true},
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
    FIELD_AS(Run, code.untracked, "files_untracked", TEXT),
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
    FIELD(Run, build_ns, NUMBER),
    FIELD(Run, files_read, WORDS),
    FIELD(Run, source_format, TEXT),
    FIELD(Run, source_name, TEXT),
    FIELD(Run, source_sha256, TEXT),
    FIELD(Run, experiment_id, ID),
    FIELD(Run, attempt, INTEGER),
    FIELD(Run, session_id, ID),
    FIELD(Run, side, INTEGER),
    FIELD(Run, side_name, TEXT),
    FIELD(Run, stdout_to, TEXT),
    FIELD(Run, control_id, ID),
    FIELD(Run, repeats_id, ID),
    FIELD(Run, alpha, NUMBER),
    FIELD_AS(Run, criteria.judged, "metric", TEXT),
    FIELD_AS(Run, criteria.limits, "limits", WORDS),
    FIELD(Run, simulator, TEXT),
    FIELD(Run, seed, NUMBER),
    FROM_SESSION(threshold, NUMBER),
    FROM_SESSION(replicates_id, ID),
    {0},
};

typedef struct {
    int64_t index; /* read and not assumed, so that a row deleted by hand moves no sample */
    int64_t run_id;
    Case item;
    bool summary_only;
    Reported times;
} CaseRow;

static const StoredField case_fields[] = {
    FIELD(CaseRow, run_id, ID),
    FIELD_AS(CaseRow, index, "case_index", INTEGER),
    FIELD_AS(CaseRow, item.name, "name", NAME),
    FIELD_AS(CaseRow, item.qualifier, "qualifier", TEXT),
    FIELD_AS(CaseRow, item.input, "input", TEXT),
    FIELD_AS(CaseRow, item.parameters, "parameters", WORDS),
    FIELD_AS(CaseRow, item.work, "work", NUMBER),
    FIELD_AS(CaseRow, item.work_unit, "work_unit", TEXT),
    FIELD_AS(CaseRow, item.tick_ns, "tick_ns", NUMBER),
    FIELD_AS(CaseRow, item.skipped, "skipped", TEXT),
    FIELD_AS(CaseRow, item.output_sha256, "output_sha256", TEXT),
    {"output", FIELD_CHOICE, offsetof(CaseRow, item.output), output_state_names,
     COUNT_OF(output_state_names)},
    FIELD(CaseRow, summary_only, FLAG),
    FIELD_AS(CaseRow, times.n, "reported_n", NUMBER),
    FIELD_AS(CaseRow, times.median, "reported_median_ns", NUMBER),
    FIELD_AS(CaseRow, times.mean, "reported_mean_ns", NUMBER),
    FIELD_AS(CaseRow, times.min, "reported_min_ns", NUMBER),
    FIELD_AS(CaseRow, times.max, "reported_max_ns", NUMBER),
    FIELD_AS(CaseRow, times.stddev, "reported_stddev_ns", NUMBER),
    FIELD_AS(CaseRow, times.estimate, "reported_estimate_ns", NUMBER),
    FIELD_AS(CaseRow, times.margin, "reported_margin_ns", NUMBER),
    {0},
};

static const StoredField tool_fields[] = {
    FIELD(Tool, name, NAME),
    FIELD(Tool, version, TEXT),
    {0},
};

static const StoredField stream_fields[] = {
    FIELD(Stream, name, NAME),
    FIELD(Stream, n, NUMBER),
    FIELD(Stream, mean, NUMBER),
    FIELD(Stream, variance, NUMBER),
    FIELD(Stream, smoothed, NUMBER),
    FIELD(Stream, min, NUMBER),
    FIELD(Stream, p50, NUMBER),
    FIELD(Stream, p90, NUMBER),
    FIELD(Stream, p95, NUMBER),
    FIELD(Stream, p99, NUMBER),
    FIELD(Stream, p999, NUMBER),
    FIELD(Stream, max, NUMBER),
    {0},
};

static const StoredField input_fields[] = {
    FIELD(FileRecord, name, NAME),
    FIELD(FileRecord, path, TEXT),
    FIELD(FileRecord, sha256, TEXT),
    FIELD(FileRecord, bytes, NUMBER),
    {0},
};

static const StoredField warning_fields[] = {
    FIELD(Warning, code, NAME),
    FIELD(Warning, message, NAME),
    {0},
};

static const TableMapping run_table = {"runs", sizeof(Run), run_fields};
static const TableMapping cases = {"cases", sizeof(CaseRow), case_fields};
static const TableMapping inputs = {"inputs", sizeof(FileRecord), input_fields, "run_id",
                                    "position"};
static const TableMapping warnings = {"warnings", sizeof(Warning), warning_fields, "run_id",
                                      "position"};
static const TableMapping tools = {"tools", sizeof(Tool), tool_fields, "run_id", "position"};
static const TableMapping streams = {"streams", sizeof(Stream), stream_fields, "run_id",
                                     "position"};
static const TableMapping sessions = {"sessions", sizeof(SessionRecord), session_fields};

int run_rows_insert(Notebook *notebook, Run *run, Error *error) {
    TRY(table_need_benchmark(notebook, run->benchmark, error));
    TRY(table_insert(notebook, &run_table, run, error));
    /* A new run is the latest, even if the clock was set back. */
    TRY(sql_run(notebook,
                "UPDATE runs SET placed_at = (SELECT max(placed_at) FROM runs) WHERE id = ?",
                VALUES(value_integer(run->id)), error));
    TRY(table_insert_list(notebook, &inputs, run->id, &run->inputs, error));
    TRY(table_insert_list(notebook, &warnings, run->id, &run->warnings, error));
    TRY(table_insert_list(notebook, &tools, run->id, &run->toolchain, error));
    TRY(table_insert_list(notebook, &streams, run->id, &run->streams, error));
    EACH (item, &run->cases) {
        CaseRow row = {item - run->cases.items, run->id, *item, case_is_summary(item),
                       reported_nothing()};
        if (row.summary_only) {
            row.times = *case_series_of(item, &built_in_metrics[METRIC_WALL])->reported;
        }
        TRY(table_insert(notebook, &cases, &row, error));
    }
    return samples_save(notebook, run, error);
}

int session_rows_insert(Notebook *notebook, SessionRecord *session, const RunList *runs,
                        Error *error) {
    TRY(table_insert(notebook, &sessions, session, error));
    for (size_t side = 0; side < runs->count; side++) {
        Run *run = runs->items[side];
        run->session_id = session->id;
        run->side = (int64_t)side;
        run->control_id = side > 0 ? runs->items[0]->id : 0;
        TRY(run_rows_insert(notebook, run, error));
    }
    return 0;
}

int session_rows_load(Notebook *notebook, Arena *arena, const char *tail, ValueList values,
                      SessionRecordList *found, Error *error) {
    return table_load(notebook, arena, &sessions, tail, values, found, error);
}

int run_rows_save_ending(Notebook *notebook, const Run *run, Error *error) {
    SCOPED_ARENA(scratch);
    Value id = value_integer(run->id);
    const char *files_read = run->files_read.count ? words_join(&scratch, &run->files_read) : NULL;
    TRY(sql_run(notebook,
                "UPDATE runs SET status = ?, failure = ?, finished_at = ?, alpha = ?, "
                "files_read = ? WHERE id = ?",
                VALUES(value_text(run_status_names[run->status]), value_text(run->failure),
                       value_text(run->finished_at), value_number(run->alpha),
                       value_text(files_read), id),
                error));
    TRY(sql_run(notebook, "DELETE FROM warnings WHERE run_id = ?", VALUES(id), error));
    TRY(table_insert_list(notebook, &warnings, run->id, &run->warnings, error));
    TRY(sql_run(notebook, "DELETE FROM tools WHERE run_id = ?", VALUES(id), error));
    TRY(table_insert_list(notebook, &tools, run->id, &run->toolchain, error));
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

static int load_cases(Notebook *notebook, Arena *arena, bool with_samples, const char *only,
                      Run *run, Error *error) {
    SCOPED_STATEMENT(rows);
    TRY(table_query(notebook, &rows, &cases, "WHERE run_id = ? ORDER BY case_index",
                    VALUES(value_integer(run->id)), error));
    CaseRow row;
    int found = 0;
    while ((found = table_next(&rows, arena, &cases, &row, error)) > 0) {
        if (row.summary_only) {
            Series *times = case_series_for(arena, &row.item, &built_in_metrics[METRIC_WALL]);
            *series_reported(arena, times) = row.times;
        }
        if (with_samples) {
            TRY(samples_load(notebook, arena, (CaseKey){run->id, row.index}, only, &row.item,
                             error));
        }
        LIST_ADD(arena, &run->cases, row.item);
    }
    return found;
}

int run_rows_load(Notebook *notebook, Arena *arena, int64_t id, bool with_samples, const char *only,
                  Run **run, Error *error) {
    *run = NULL;
    SCOPED_STATEMENT(row); /* while it is open, the run's parts cannot change */
    TRY(table_query(notebook, &row, &run_table, "WHERE id = ?", VALUES(value_integer(id)), error));
    Run *loaded = NEW(arena, Run);
    int found = table_next(&row, arena, &run_table, loaded, error);
    if (found <= 0) {
        return found;
    }
    TRY(table_load_list(notebook, arena, &inputs, id, &loaded->inputs, error));
    TRY(table_load_list(notebook, arena, &warnings, id, &loaded->warnings, error));
    TRY(table_load_list(notebook, arena, &tools, id, &loaded->toolchain, error));
    if (loaded->role == ROLE_IMPORTED) {
        TRY(table_load_list(notebook, arena, &streams, id, &loaded->streams, error));
    }
    only = criteria_are_default(&loaded->criteria) ? only : NULL;
    TRY(load_cases(notebook, arena, with_samples, only, loaded, error));
    run_share_executable_size(loaded);
    *run = loaded;
    return 0;
}
