#include "db/goals.h"

#include "base/clock.h"
#include "db/table.h"

static const StoredField goal_fields[] = {
    FIELD(Goal, id, KEY),
    FIELD(Goal, uid, NAME),
    FIELD(Goal, benchmark, NAME),
    FIELD(Goal, case_name, TEXT),
    CHOICE(Goal, kind, goal_kind_names),
    FIELD(Goal, metric, TEXT),
    FIELD(Goal, target, NUMBER),
    FIELD(Goal, quantile, NUMBER),
    FIELD(Goal, unit, TEXT),
    FIELD(Goal, set_at, NAME),
    {0},
};

static const StoredField move_fields[] = {
    FIELD(BaselineMove, uid, NAME),
    FIELD(BaselineMove, benchmark, NAME),
    FIELD(BaselineMove, run_id, ID),
    FIELD(BaselineMove, set_at, NAME),
    {0},
};

static const TableMapping goal_table = {"goals", sizeof(Goal), goal_fields};
static const TableMapping move_table = {"baseline_moves", sizeof(BaselineMove), move_fields};

int db_insert_goal(Notebook *notebook, Goal *goal, Error *error) {
    return table_write(notebook, &goal_table, goal->benchmark, goal, error);
}

int db_remove_goal(Notebook *notebook, int64_t id, Error *error) {
    SCOPED_ARENA(scratch);
    const char *now = timestamp_now(&scratch);
    return sql_write(notebook,
                     "UPDATE goals SET removed_at = ? WHERE id = ? AND removed_at IS NULL",
                     VALUES(value_text(now), value_integer(id)), error);
}

int db_list_goals(Notebook *notebook, Arena *arena, const char *benchmark, GoalList *goals,
                  Error *error) {
    return table_load(notebook, arena, &goal_table,
                      "WHERE benchmark = ? AND removed_at IS NULL ORDER BY set_at, id",
                      VALUES(value_text(benchmark)), goals, error);
}

int db_find_moved_baseline(Notebook *notebook, const char *benchmark, int64_t *run_id,
                           Error *error) {
    return sql_integer(notebook,
                       "SELECT run_id FROM baseline_moves WHERE benchmark = ? "
                       "AND NOT (SELECT forgotten FROM runs WHERE id = run_id) "
                       "ORDER BY set_at DESC, id DESC",
                       VALUES(value_text(benchmark)), run_id, error);
}

int db_move_baseline(Notebook *notebook, const BaselineMove *move, Error *error) {
    /* A move merged in from a machine whose clock runs ahead must not outlast this one. */
    return sql_write(notebook,
                     "INSERT INTO baseline_moves (uid, benchmark, run_id, set_at) "
                     "SELECT ?1, ?2, ?3, max(?4, coalesce(max(set_at), '')) "
                     "FROM baseline_moves WHERE benchmark = ?2",
                     VALUES(value_text(move->uid), value_text(move->benchmark),
                            value_id(move->run_id), value_text(move->set_at)),
                     error);
}

int db_list_baseline_moves(Notebook *notebook, Arena *arena, const char *benchmark,
                           BaselineMoveList *moves, Error *error) {
    return table_load(notebook, arena, &move_table, "WHERE benchmark = ? ORDER BY set_at, id",
                      VALUES(value_text(benchmark)), moves, error);
}
