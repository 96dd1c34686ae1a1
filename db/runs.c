#include "db/runs.h"

#include "base/buffer.h"
#include "db/run_rows.h"
#include "db/table.h"

typedef struct {
    Arena *arena;
    Buffer sql;
    LIST(Value) values;
} RunSearch;

static void require(RunSearch *search, const char *condition, Value value) {
    if (value.kind != VALUE_NULL) {
        buffer_printf(&search->sql, " AND %s", condition);
        LIST_ADD(search->arena, &search->values, value);
    }
}

static void require_one_of(RunSearch *search, const char *column, const char *const *names,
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

static const char no_errand[] =
    " AND (experiment_id NOT NULL OR NOT EXISTS (SELECT 1 FROM sessions "
    "WHERE sessions.id = session_id AND (kind <> 'run' OR replicates_id NOT NULL)) "
    "AND NOT EXISTS (SELECT 1 FROM experiments AS discarded "
    "CROSS JOIN runs AS old ON old.id = discarded.before_id "
    "CROSS JOIN runs AS tried ON tried.experiment_id = discarded.id "
    "WHERE discarded.decision = 'discard' AND discarded.benchmark = runs.benchmark "
    "AND old.definition <> runs.definition AND tried.definition = runs.definition "
    "AND +tried.tree IS runs.tree))";

static void write_search(RunSearch *search, const RunFilter *filter) {
    buffer_add_text(&search->sql, "SELECT id FROM runs WHERE 1");
    require(search, "label = ?", value_text(filter->label));
    require(search, "git_commit = ?", value_text(filter->commit));
    require(search, "tree = ?", value_text(filter->tree));
    require(search, "source_sha256 = ?", value_text(filter->source_sha256));
    require(search, "experiment_id = ?", value_id(filter->experiment_id));
    require(search, "session_id = ?", value_id(filter->session_id));
    require(search, "repeats_id = ?", value_id(filter->repeats_id));
    require(search, "session_id IN (SELECT id FROM sessions WHERE replicates_id = ?)",
            value_id(filter->replicates_id));
    if (!filter->with_replications && !filter->replicates_id && !filter->label &&
        !filter->session_id) {
        buffer_add_text(&search->sql, " AND NOT " OF_REPLICATION("runs"));
    }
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
    buffer_add_text(&search->sql, filter->without_errands ? no_errand : "");
    buffer_add_text(&search->sql, filter->without_reference_side ? " AND side > 0" : "");
    buffer_add_text(&search->sql,
                    filter->without_edits
                        ? " AND NOT dirty AND (snapshot NOT NULL OR code_remark IS NULL)"
                        : "");
    if (!filter->session_id && !filter->label && !filter->only_forgotten) {
        buffer_add_text(&search->sql, " AND NOT " OF_HISTORY("runs"));
    }
    buffer_add_text(&search->sql, filter->only_reference_side ? " AND side = 0" : "");
    buffer_add_text(&search->sql, filter->only_of_matrix ? " AND side_name NOT NULL" : "");
    if (filter->without_tried_sides) {
        buffer_add_text(&search->sql,
                        " AND (side_name IS NULL OR EXISTS (SELECT 1 FROM experiments WHERE "
                        "before_id = runs.id OR (id = runs.experiment_id AND decision = 'keep')))");
    }
    if (filter->without_changed_code) {
        buffer_add_text(&search->sql, " AND NOT EXISTS (SELECT 1 FROM warnings "
                                      "WHERE run_id = runs.id AND code = 'code-changed')");
    }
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
    RunSearch search = {&scratch};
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
    return run_rows_load(notebook, arena, id, detail.with_samples, detail.only_metric, run, error);
}

int db_list_replicated(Notebook *notebook, Arena *arena, IdList *ids, Error *error) {
    return sql_integers(notebook, arena,
                        "SELECT DISTINCT replicates_id FROM sessions WHERE replicates_id NOT NULL",
                        NO_VALUES, ids, error);
}

int db_insert_run(Notebook *notebook, Run *run, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(run_rows_insert(notebook, run, error));
    return db_commit(&transaction, error);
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
