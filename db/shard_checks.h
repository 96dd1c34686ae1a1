/* The shards of `check --all` that have ended, here or wherever they were merged from. */
#ifndef DB_SHARD_CHECKS_H
#define DB_SHARD_CHECKS_H

#include "db/transaction.h"
#include "model/shard_check.h"

int db_insert_shard_check(Notebook *notebook, ShardCheck *check, Error *error);
/* Those of `count` shards, without their pieces: all of this commit, and the latest of each shard.
 * The latest come first. */
int db_list_shard_checks(Notebook *notebook, Arena *arena, int64_t count, const char *commit,
                         ShardCheckList *checks, Error *error);
/* Into how many shards this commit was last split, or 0. */
int db_find_shard_count(Notebook *notebook, const char *commit, int64_t *count, Error *error);
int db_load_shard_pieces(Notebook *notebook, Arena *arena, ShardCheck *check, Error *error);
/* The id of a piece's run; 0 if it is missing or forgotten. */
int db_find_piece_run(Notebook *notebook, const char *uid, int64_t *id, Error *error);

#endif
