/* Which runs are meant. Every choice among runs has its name here, and these rules hold:
 * - Runs come newest first, by the time of recording, unless a query says otherwise.
 * - A forgotten run is never chosen, but it still counts as an attempt at its experiment.
 * - A benchmark's own runs are the measured and the imported: no control, no part of a `versus`.
 * - A run "stands" for its benchmark when it is its own, is not of old code (--at), is not part of
 *   a discarded experiment, and kept one state of the code throughout.
 * - Only such a run is the current one, and only if it tests an experiment or a plain `run` took
 *   it. One that repeats a discarded definition on the same code is not.
 * - A run of a history is chosen only by its label.
 * - A side of a matrix stands, or is what a revision names, only once its experiment is kept.
 * - A replication is found only by name, as `last`, or through its experiment.
 * - A verdict that nobody asked for by name rests on a run that stands.
 * A NULL benchmark means any. */
#ifndef NOTEBOOK_RUN_QUERIES_H
#define NOTEBOOK_RUN_QUERIES_H

#include "db/runs.h"
#include "notebook/project.h"

/* The first match or 0; every match; and the first match, loaded, or NULL. */
int run_find(Project *project, RunFilter query, int64_t *id, Error *error);
int runs_find(Project *project, Arena *arena, RunFilter query, IdList *ids, Error *error);
int run_load_first(Project *project, Arena *arena, RunFilter query, RunDetail detail, Run **run,
                   Error *error);
/* Every match of a query for one session, loaded, in the order of their sides. */
int runs_load_sides(Project *project, Arena *arena, RunFilter query, RunDetail detail,
                    RunList *runs, Error *error);
/* Prefers the benchmark `preferred` to those that `within` allows, and a complete run to another.
 */
int run_find_preferred(Project *project, RunFilter query, const char *preferred, const char *within,
                       int64_t *id, Error *error);

/* What REFs name. */
RunFilter runs_newest(const char *benchmark, size_t most);
RunFilter runs_last(const char *benchmark); /* all but controls, like the next two */
RunFilter runs_at_commit(const char *commit, bool with_edits);
RunFilter runs_with_tree(const char *tree);
RunFilter runs_labelled(const char *label);
RunFilter runs_forgotten(const char *benchmark, const char *label, int64_t experiment_id);
RunFilter runs_of_versus(const char *benchmark, bool wanted); /* or all the others */

/* Those that can be the current one. `statuses` has the BIT of each one wanted; `tree` may be NULL,
 * and `older_than` 0. */
RunFilter runs_current(const char *benchmark, const char *tree, unsigned statuses,
                       int64_t older_than, size_t most);
/* Where it was last moved to; else the first run fit for a "before"; else the first complete
 * control; else 0. */
int run_find_baseline(Project *project, const char *benchmark, int64_t *id, Error *error);
/* Complete runs that can be a hypothesis's "before". */
RunFilter runs_fit_for_before(const char *benchmark, bool with_old_code, size_t most);
RunFilter runs_of_code(const char *benchmark, const char *tree, bool with_controls);
RunFilter runs_own(const char *benchmark, bool with_old_code);
RunFilter runs_left_in_session(int64_t session_id); /* not forgotten; oldest first */
RunFilter runs_recorded_before(const Run *run);     /* forgotten ones too */

/* What a run with no control and no experiment is held against. */
typedef enum {
    PREVIOUS_TO_JUDGE,   /* `check`: one that stands */
    PREVIOUS_OUTPUT,     /* the output check: one that stands, and that benchbook measured */
    PREVIOUS_TO_COMPARE, /* `compare`: whichever of its own has samples */
    PREVIOUS_CODE,       /* `diff`: whichever was complete, but a control */
} Previous;

/* NULL when there is none. `run` need not be stored yet. */
int run_load_previous(Project *project, const Run *run, Previous purpose, RunDetail detail,
                      Run **previous, Error *error);

/* An experiment's runs: those that count, and with the forgotten. */
RunFilter runs_of_experiment(int64_t experiment_id);
RunFilter runs_tried_for(int64_t experiment_id);
/* The new code's side of each replication, oldest first, with the forgotten. */
RunFilter runs_replicating(int64_t experiment_id);
/* Those of the run's experiment, code and definition, oldest first. `older_than` may be 0. */
RunFilter runs_attempted_like(const Run *run, int64_t older_than);

/* Those of the same benchmark, code and definition. */
RunFilter runs_repeating(const Run *run, bool only_complete, size_t most);
RunFilter runs_controlled_by(const Run *control);
RunFilter runs_of_session(int64_t session_id);          /* forgotten ones too, like the next */
RunFilter runs_of_matrix(int64_t session_id);           /* none, if it is no session of one */
RunFilter runs_leading_matrices(const char *benchmark); /* the first side of each such session */
RunFilter runs_picked_from(const Run *side);            /* of heats: its run in the fresh rounds */
RunFilter runs_imported_from(const char *sha256, const char *benchmark, const char *commit);
/* Those for which benchbook executed a command, of today's code. */
RunFilter runs_measured(const char *benchmark, size_t most);

#endif
