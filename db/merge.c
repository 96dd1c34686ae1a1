#include "db/exchange.h"

#include "db/record_shape.h"
#include "db/table.h"

#include <stdlib.h>

typedef enum {
    PARTS_ARE_NEW,
    PARTS_ARE_KNOWN,
    PARTS_MAY_BE_MORE,
} PartsState;

/* An experiment's "before" can come later in the stream than the experiment. */
typedef struct {
    int64_t experiment_id;
    const char *run_uid;
} LateLink;

struct Merger {
    Arena arena;
    Notebook *notebook;
    Transaction transaction;
    ShapeList shapes;
    int64_t last_own_experiment;
    LIST(LateLink) late_links;
    Map last_sides; /* by the uid of a session that is being made for runs of version 1 */
    MergeSummary summary;

    const RecordShape *owner; /* of the parts that may come next */
    int64_t owner_id;
    PartsState parts;
};

int db_merge_start(Notebook *notebook, Merger **merger, Error *error) {
    Merger *started = memory_resize(NULL, sizeof *started);
    *started = (Merger){.notebook = notebook};
    *merger = started;
    TRY(db_begin(notebook, &started->transaction, error));
    TRY(shapes_load(&started->arena, &started->shapes, error));
    return sql_integer(notebook, "SELECT max(id) FROM experiments", NO_VALUES,
                       &started->last_own_experiment, error);
}

void db_merge_close(Merger **merger) {
    if (*merger) {
        db_rollback(&(*merger)->transaction);
        arena_release(&(*merger)->arena);
        free(*merger);
        *merger = NULL;
    }
}

static int find_by_uid(const Merger *merger, const char *table, Value uid, int64_t *id,
                       Error *error) {
    SCOPED_BUFFER(sql);
    buffer_printf(&sql, "SELECT id FROM %s WHERE uid = ?", table);
    return sql_integer(merger->notebook, sql.data, VALUES(uid), id, error);
}

/* In version 1, a run and those that name it as their control are a session. It takes that run's
 * uid, as it does in a migration, so every notebook makes the same one. */
static int supply_session(Merger *merger, RecordShape *run, Error *error) {
    Value *session = &shape_column(run, "session_id")->value;
    const char *role = shape_column(run, "role")->value.text;
    if (session->text || text_equal(role, run_role_names[ROLE_IMPORTED])) {
        return 0;
    }
    Value control = shape_column(run, "control_id")->value;
    *session = control.text ? control : shape_column(run, "uid")->value;
    size_t side = 0;
    if (control.text) {
        map_find(&merger->last_sides, control.text, &side);
        side++;
    }
    map_put(&merger->arena, &merger->last_sides, session->text, side);
    shape_column(run, "side")->value = value_integer((int64_t)side);
    return shape_run(merger->notebook, run,
                     "INSERT INTO sessions (uid, kind) "
                     "SELECT :session_id, iif(:role = 'versus', 'versus', 'run') "
                     "WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE uid = :session_id)",
                     0, error);
}

/* Turns uids into ids. */
static int resolve_links(Merger *merger, RecordShape *shape, const char **before, Error *error) {
    EACH (column, &shape->columns) {
        if (!column->target || column->value.kind == VALUE_NULL) {
            continue;
        }
        int64_t id = 0;
        if (text_equal(column->name, "before_id")) {
            *before = text_copy(&merger->arena, column->value.text);
        } else {
            TRY(find_by_uid(merger, column->target, column->value, &id, error));
            if (!id && !shape->type->links_may_be_lost) {
                return FAIL(error, ERROR_SYSTEM, "this %s is about the %s %s, which is missing",
                            shape->type->name, column->entry_name, column->value.text);
            }
            merger->summary.lost_links += !id;
        }
        column->value = value_id(id);
    }
    return 0;
}

static int settle(Merger *merger, const RecordShape *shape, Error *error) {
    const RecordType *type = shape->type;
    int unfinished = 0;
    if (type->is_unfinished) {
        unfinished =
            shape_run(merger->notebook, shape, type->is_unfinished, merger->owner_id, error);
        TRY(unfinished);
    }
    merger->parts = unfinished ? PARTS_MAY_BE_MORE : PARTS_ARE_KNOWN;
    bool changed = false;
    for (const char *const *step = type->settle; *step; step++) {
        TRY(shape_run(merger->notebook, shape, *step, merger->owner_id, error));
        changed = changed || sqlite3_changes(merger->notebook->sqlite) > 0;
    }
    merger->summary.known += !text_equal(type->table, "sessions");
    merger->summary.updated += changed;
    return 0;
}

static void count_new(MergeSummary *summary, const char *table, int64_t id) {
    if (text_equal(table, "runs")) {
        summary->first_run = summary->runs++ ? summary->first_run : id;
    } else if (text_equal(table, "experiments")) {
        summary->experiments++;
    } else if (text_equal(table, "notes")) {
        summary->notes++;
    } else if (!text_equal(table, "sessions")) {
        summary->others++;
    }
}

static int merge_whole(Merger *merger, RecordShape *shape, Error *error) {
    Notebook *notebook = merger->notebook;
    const ShapeColumn *benchmark = shape_column(shape, "benchmark");
    TRY(table_need_benchmark(notebook, benchmark ? benchmark->value.text : NULL, error));
    merger->owner = shape;
    const ShapeColumn *uid = shape_column(shape, "uid");
    if (!uid) {
        return shape_run(notebook, shape, shape->insert, 0, error);
    }
    if (text_equal(shape->type->table, "runs")) {
        TRY(supply_session(merger, shape, error));
    }
    const char *before = NULL;
    TRY(resolve_links(merger, shape, &before, error));
    TRY(find_by_uid(merger, shape->type->table, uid->value, &merger->owner_id, error));
    if (merger->owner_id) {
        TRY(settle(merger, shape, error));
    } else {
        TRY(shape_run(notebook, shape, shape->insert, 0, error));
        merger->owner_id = sqlite3_last_insert_rowid(notebook->sqlite);
        merger->parts = PARTS_ARE_NEW;
        count_new(&merger->summary, shape->type->table, merger->owner_id);
    }
    if (before) {
        LIST_ADD(&merger->arena, &merger->late_links, (LateLink){merger->owner_id, before});
    }
    return 0;
}

static int merge_part(Merger *merger, RecordShape *shape, Error *error) {
    const RecordShape *owner = shape;
    while (owner->type->owner_column) {
        owner--;
    }
    if (merger->owner != owner) {
        return FAIL(error, ERROR_SYSTEM, "this %s does not follow its %s", shape->type->name,
                    owner->type->name);
    }
    if (merger->parts == PARTS_ARE_KNOWN) {
        return 0;
    }
    bool is_new = merger->parts == PARTS_ARE_NEW;
    merger->summary.samples += is_new && text_equal(shape->type->table, "samples");
    shape->columns.items[0].value = value_integer(merger->owner_id);
    return shape_run(merger->notebook, shape, is_new ? shape->insert : shape->overwrite, 0, error);
}

int db_merge_record(Merger *merger, const Record *record, Error *error) {
    EACH (shape, &merger->shapes) {
        if (text_equal(shape->type->name, record->type)) {
            TRY(shape_read(shape, record, error));
            return shape->type->owner_column ? merge_part(merger, shape, error)
                                             : merge_whole(merger, shape, error);
        }
    }
    return FAIL(error, ERROR_SYSTEM, "\"%s\" is not a type of record", record->type);
}

int db_merge_whole(Merger *merger, int (*feed)(void *context, Error *error), void *context,
                   Error *error) {
    SCOPED_TRANSACTION(attempt);
    TRY(db_begin(merger->notebook, &attempt, error));
    MergeSummary summary = merger->summary;
    size_t late_links = merger->late_links.count;
    merger->owner = NULL;
    if (feed(context, error) < 0) {
        merger->summary = summary;
        merger->late_links.count = late_links;
        return -1;
    }
    return db_commit(&attempt, error);
}

/* Two copies of an experiment that waited may have taken different runs; the lesser uid holds. */
static int link_late(Merger *merger, const LateLink *link, Error *error) {
    int64_t run_id = 0;
    TRY(find_by_uid(merger, "runs", value_text(link->run_uid), &run_id, error));
    merger->summary.lost_links += !run_id;
    return sql_run(
        merger->notebook,
        "UPDATE experiments SET before_id = ?2 WHERE id = ?1 AND ?2 IS NOT NULL AND "
        "(before_id IS NULL OR ?3 < (SELECT uid FROM runs WHERE id = before_id))",
        VALUES(value_integer(link->experiment_id), value_id(run_id), value_text(link->run_uid)),
        error);
}

int db_merge_set_others_aside(Merger *merger, const char *author, Error *error) {
    return sql_run(merger->notebook,
                   "UPDATE experiments SET set_aside = 1 "
                   "WHERE id > ? AND closed_at IS NULL AND author IS NOT ?",
                   VALUES(value_integer(merger->last_own_experiment), value_text(author)), error);
}

/* One experiment is open for each benchmark: the notebook's own, else the newest that came. */
static int set_rivals_aside(Merger *merger, Arena *arena, Error *error) {
    ValueList own = VALUES(value_integer(merger->last_own_experiment));
    TRY(sql_run(merger->notebook,
                "UPDATE experiments AS merged SET set_aside = 1 "
                "WHERE id > ?1 AND closed_at IS NULL AND EXISTS (SELECT 1 FROM experiments "
                "WHERE closed_at IS NULL AND NOT set_aside "
                "AND coalesce(benchmark = merged.benchmark, 1) "
                "AND (id <= ?1 OR (opened_at, id) > (merged.opened_at, merged.id)))",
                own, error));
    return sql_integers(
        merger->notebook, arena,
        "SELECT id FROM experiments WHERE id > ? AND closed_at IS NULL AND NOT set_aside", own,
        &merger->summary.opened, error);
}

/* A run goes where it was recorded, but no later than its arrival: that clock may be ahead. */
static int place_new_runs(Merger *merger, Error *error) {
    return sql_run(merger->notebook,
                   "UPDATE runs SET placed_at = min(placed_at, recorded_at) WHERE id >= ?",
                   VALUES(value_id(merger->summary.first_run)), error);
}

int db_merge_finish(Merger *merger, Arena *arena, MergeSummary *summary, Error *error) {
    EACH (link, &merger->late_links) {
        TRY(link_late(merger, link, error));
    }
    TRY(place_new_runs(merger, error));
    TRY(set_rivals_aside(merger, arena, error));
    *summary = merger->summary;
    return db_commit(&merger->transaction, error);
}
