/* Goals and baselines. Nothing is deleted: removed goals and earlier baselines stay on record. */
#ifndef DB_GOALS_H
#define DB_GOALS_H

#include "db/transaction.h"
#include "model/goal.h"

int db_insert_goal(Notebook *notebook, Goal *goal, Error *error);
int db_remove_goal(Notebook *notebook, int64_t id, Error *error);
/* Those not removed, oldest first. */
int db_list_goals(Notebook *notebook, Arena *arena, const char *benchmark, GoalList *goals,
                  Error *error);

/* The run of the latest move to one that is not forgotten, or 0. */
int db_find_moved_baseline(Notebook *notebook, const char *benchmark, int64_t *run_id,
                           Error *error);
int db_move_baseline(Notebook *notebook, const BaselineMove *move, Error *error);
/* Oldest first. */
int db_list_baseline_moves(Notebook *notebook, Arena *arena, const char *benchmark,
                           BaselineMoveList *moves, Error *error);

#endif
