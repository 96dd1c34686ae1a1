#include "db/sharing.h"

#include "base/text.h"
#include "db/record_types.h"
#include "db/statement.h"

#define LIVE_SESSIONS "SELECT session_id FROM runs WHERE status = 'running' AND is_live(id)"
#define LIVE_RUNS                                                                                  \
    "SELECT id FROM runs WHERE status = 'running' AND is_live(id) "                                \
    "UNION SELECT id FROM runs WHERE session_id IN (" LIVE_SESSIONS ")"

/* What is being measured now. If that is abandoned, its ids will be given out again. */
typedef struct {
    IdList runs;
    IdList sessions;
    int64_t is_referred_to;
} Live;

int db_list_remotes(Notebook *notebook, Arena *arena, KnownRemoteList *remotes, Error *error) {
    *remotes = (KnownRemoteList){0};
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows, "SELECT id, tip FROM remotes ORDER BY id DESC", NO_VALUES,
                  error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        LIST_ADD(arena, remotes,
                 (KnownRemote){column_integer(&rows, 0), text_copy(arena, column_text(&rows, 1))});
    }
    return found;
}

int db_note_shared(Notebook *notebook, int64_t *remote, const char *tip, const SharedList *shared,
                   Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(sql_run(notebook,
                "INSERT INTO remotes (id, tip) VALUES (?, ?2) ON CONFLICT DO UPDATE SET tip = ?2",
                VALUES(value_id(*remote), value_text(tip)), error));
    *remote = *remote ? *remote : sqlite3_last_insert_rowid(notebook->sqlite);
    EACH (one, shared) {
        if (one->state) {
            TRY(sql_run(notebook,
                        "INSERT INTO shared VALUES (?, ?, ?, ?4) "
                        "ON CONFLICT DO UPDATE SET state = ?4",
                        VALUES(value_integer(*remote), value_text(one->type), one->item,
                               value_text(one->state)),
                        error));
        }
    }
    return db_commit(&transaction, error);
}

int db_find_shared(Notebook *notebook, Arena *arena, int64_t remote, const char *type,
                   const char *item, const char **state, Error *error) {
    StringList found;
    TRY(sql_texts(
        notebook, arena, "SELECT state FROM shared WHERE remote_id = ? AND type = ? AND item = ?",
        VALUES(value_integer(remote), value_text(type), value_text(item)), &found, error));
    *state = found.count ? found.items[0] : NULL;
    return 0;
}

/* `sql` gives the item, the state, the uid and `is_update`; it takes the remote and the type. */
static int add_rows(Notebook *notebook, Arena *arena, const char *sql, int64_t remote,
                    const char *type, SharedList *list, Error *error) {
    SCOPED_STATEMENT(rows);
    TRY(sql_query(notebook, &rows, sql, VALUES(value_integer(remote), value_text(type)), error));
    int found = 0;
    while ((found = sql_step(&rows, error)) > 0) {
        Value item = column_value(&rows, 0);
        item.text = text_copy(arena, item.text);
        LIST_ADD(arena, list,
                 (Shared){type, item, text_copy(arena, column_text(&rows, 1)),
                          text_copy(arena, column_text(&rows, 2)), column_integer(&rows, 3)});
    }
    return found;
}

int db_list_partly_shared(Notebook *notebook, Arena *arena, int64_t remote, const char *type,
                          SharedList *shared, Error *error) {
    *shared = (SharedList){0};
    return add_rows(notebook, arena,
                    "SELECT CAST(item AS TEXT), state, NULL, 1 FROM shared "
                    "WHERE remote_id = ? AND type = ? AND state <> ''",
                    remote, type, shared, error);
}

static int find_live(Notebook *notebook, Arena *arena, Live *live, Error *error) {
    TRY(sql_integers(notebook, arena, LIVE_RUNS, NO_VALUES, &live->runs, error));
    if (live->runs.count == 0) {
        return 0;
    }
    TRY(sql_integers(notebook, arena, LIVE_SESSIONS, NO_VALUES, &live->sessions, error));
    return sql_integer(notebook,
                       "SELECT 1 FROM (SELECT run_id FROM notes "
                       "UNION ALL SELECT run_id FROM profiles "
                       "UNION ALL SELECT run_id FROM baseline_moves "
                       "UNION ALL SELECT before_id FROM experiments) "
                       "WHERE run_id IN (" LIVE_RUNS ")",
                       NO_VALUES, &live->is_referred_to, error);
}

static bool is_live(const Live *live, const Shared *record) {
    const IdList *ids = text_equal(record->type, "run")       ? &live->runs
                        : text_equal(record->type, "session") ? &live->sessions
                                                              : &(IdList){0};
    EACH (id, ids) {
        if (*id == record->item.integer) {
            return true;
        }
    }
    return false;
}

int db_list_unshared(Notebook *notebook, Arena *arena, int64_t remote, SharedList *unshared,
                     Error *error) {
    SCOPED_ARENA(scratch);
    Live live = {0};
    TRY(find_live(notebook, &scratch, &live, error));
    SharedList found = {0};
    for (const RecordType *type = record_types; type->name; type++) {
        if (type->owner_column || text_equal(type->name, SHARED_PATCH)) {
            continue;
        }
        const char *key = type->key ? type->key : "id";
        const char *state = type->state ? type->state : "''";
        /* The plus keeps a column's type from being forced on `item`, which would bar the index. */
        const char *sql = text_printf(
            &scratch,
            "SELECT %s, %s, %s, shared.state IS NOT NULL FROM %s LEFT JOIN shared ON remote_id = ? "
            "AND shared.type = ? AND item = +%s WHERE shared.state IS NOT %s ORDER BY %s",
            key, state, type->key ? "NULL" : "uid", type->table, key, state, type->order);
        TRY(add_rows(notebook, arena, sql, remote, type->name, &found, error));
    }
    *unshared = (SharedList){found.items, 0, found.capacity};
    EACH (record, &found) {
        record->state = is_live(&live, record) ? NULL : record->state;
        if (record->state || live.is_referred_to) {
            unshared->items[unshared->count++] = *record;
        }
    }
    return 0;
}

int db_list_new_code(Notebook *notebook, Arena *arena, int64_t first_run, StringList *snapshots,
                     Error *error) {
    return sql_texts(notebook, arena,
                     "SELECT DISTINCT coalesce(snapshot, git_commit) AS code FROM runs AS merged "
                     "WHERE id >= ?1 AND code IS NOT NULL AND NOT EXISTS "
                     "(SELECT 1 FROM runs WHERE snapshot = merged.snapshot AND id < ?1)",
                     VALUES(value_id(first_run)), snapshots, error);
}

int db_find_pulled(Notebook *notebook, const char *snapshot, bool *is_pulled, int64_t *run_id,
                   Error *error) {
    int64_t found = 0;
    TRY(sql_integer(notebook,
                    "SELECT 1 FROM shared WHERE remote_id IN (SELECT id FROM remotes) "
                    "AND type = '" SHARED_PULLED "' AND item = ?",
                    VALUES(value_text(snapshot)), &found, error));
    *is_pulled = found;
    *run_id = 0;
    return found ? sql_integer(notebook, "SELECT min(id) FROM runs WHERE snapshot = ?",
                               VALUES(value_text(snapshot)), run_id, error)
                 : 0;
}
