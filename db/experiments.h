/* Experiments and notes. */
#ifndef DB_EXPERIMENTS_H
#define DB_EXPERIMENTS_H

#include "db/transaction.h"
#include "model/experiment.h"

/* Sets its id, and closes the benchmark's open experiment without a decision. */
int db_insert_experiment(Notebook *notebook, Experiment *experiment, Error *error);
/* Saves what may change: benchmark, before_id, closed_at, decision and conclusion. */
int db_update_experiment(Notebook *notebook, const Experiment *experiment, Error *error);
/* `commit` may be NULL. Fails on an older notebook, or one that another process holds. */
int db_note_landing(Notebook *notebook, int64_t id, const char *commit, Error *error);
int db_load_experiment(Notebook *notebook, Arena *arena, int64_t id, Experiment **experiment,
                       Error *error);
/* The open experiment of this benchmark, else one that waits for a benchmark. With NULL, the newest
 * open one of any. */
int db_find_open_experiment(Notebook *notebook, Arena *arena, const char *benchmark,
                            Experiment **experiment, Error *error);
/* Oldest first. */
int db_list_experiments(Notebook *notebook, Arena *arena, const char *benchmark,
                        ExperimentList *experiments, Error *error);

int db_insert_note(Notebook *notebook, Note *note, Error *error);
/* The notes on this run or this experiment (the other id is 0), oldest first. */
int db_list_notes(Notebook *notebook, Arena *arena, int64_t run_id, int64_t experiment_id,
                  NoteList *notes, Error *error);
int db_load_note(Notebook *notebook, Arena *arena, int64_t id, Note **note, Error *error);

#endif
