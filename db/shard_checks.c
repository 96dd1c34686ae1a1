#include "db/shard_checks.h"

#include "db/table.h"

static const char *const state_names[] = {
    [PIECE_TRIED] = "tried", [PIECE_UNTOUCHED] = "untouched", [PIECE_GONE] = "gone"};

static const StoredField check_fields[] = {
    FIELD(ShardCheck, id, KEY),
    FIELD(ShardCheck, uid, NAME),
    FIELD_AS(ShardCheck, shard.index, "shard", INTEGER),
    FIELD_AS(ShardCheck, shard.count, "shards", INTEGER),
    FIELD_AS(ShardCheck, commit, "git_commit", NAME),
    FIELD(ShardCheck, tree, NAME),
    FIELD(ShardCheck, base, NAME),
    FIELD(ShardCheck, terms, NAME),
    FIELD(ShardCheck, max_slowdown, NUMBER),
    FIELD(ShardCheck, fails_undecided, FLAG),
    FIELD(ShardCheck, with_goals, FLAG),
    FIELD(ShardCheck, accepted, WORDS),
    FIELD(ShardCheck, host, TEXT),
    FIELD(ShardCheck, duration_ns, NUMBER),
    FIELD(ShardCheck, finished_at, NAME),
    {0},
};

static const StoredField piece_fields[] = {
    FIELD(ShardPiece, benchmark, NAME),
    FIELD(ShardPiece, is_split, FLAG),
    CHOICE(ShardPiece, state, state_names),
    FIELD(ShardPiece, run_uid, TEXT),
    FIELD(ShardPiece, alone_uid, TEXT),
    FIELD(ShardPiece, base_failure, TEXT),
    FIELD(ShardPiece, took_todays_build, FLAG),
    FIELD(ShardPiece, problem, TEXT),
    FIELD(ShardPiece, command_failed, FLAG),
    FIELD(ShardPiece, system_failed, FLAG),
    FIELD(ShardPiece, metric, TEXT),
    FIELD(ShardPiece, cases, WORDS),
    FIELD(ShardPiece, warnings, WORDS),
    {0},
};

static const TableMapping check_table = {"shard_checks", sizeof(ShardCheck), check_fields};
static const TableMapping piece_table = {"shard_pieces", sizeof(ShardPiece), piece_fields,
                                         "shard_check_id", "position"};

int db_insert_shard_check(Notebook *notebook, ShardCheck *check, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_insert(notebook, &check_table, check, error));
    TRY(table_insert_list(notebook, &piece_table, check->id, &check->pieces, error));
    return db_commit(&transaction, error);
}

int db_list_shard_checks(Notebook *notebook, Arena *arena, int64_t count, const char *commit,
                         ShardCheckList *checks, Error *error) {
    return table_load(notebook, arena, &check_table,
                      "WHERE shards = ?1 AND (git_commit = ?2 OR id IN (SELECT id FROM (SELECT id, "
                      "max(finished_at) FROM shard_checks WHERE shards = ?1 GROUP BY shard))) "
                      "ORDER BY finished_at DESC, uid",
                      VALUES(value_integer(count), value_text(commit)), checks, error);
}

int db_find_shard_count(Notebook *notebook, const char *commit, int64_t *count, Error *error) {
    return sql_integer(
        notebook, "SELECT shards FROM shard_checks WHERE git_commit = ? ORDER BY finished_at DESC",
        VALUES(value_text(commit)), count, error);
}

int db_load_shard_pieces(Notebook *notebook, Arena *arena, ShardCheck *check, Error *error) {
    return table_load_list(notebook, arena, &piece_table, check->id, &check->pieces, error);
}

int db_find_piece_run(Notebook *notebook, const char *uid, int64_t *id, Error *error) {
    return sql_integer(notebook, "SELECT id FROM runs WHERE uid = ? AND NOT forgotten",
                       VALUES(value_text(uid)), id, error);
}
