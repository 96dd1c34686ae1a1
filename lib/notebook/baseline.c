#include "notebook/baseline.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/random.h"
#include "db/goals.h"
#include "db/runs.h"
#include "notebook/replications.h"
#include "notebook/run_queries.h"

static int check_fit(const Project *project, const Run *run, Error *error) {
    Formatted id = format_id('r', run->id);
    const char *asked = project->benchmark;
    if (asked && !text_equal(asked, run->benchmark)) {
        error_set(error, ERROR_USAGE, "%s is a run of %s, not of %s", id.text, run->benchmark,
                  asked);
        return FAIL_HINT(error, "choose one of its own runs; benchbook log lists them");
    }
    TRY(replication_refuse(run, "the baseline", error));
    if (run->forgotten) {
        error_set(error, ERROR_USAGE, "%s is forgotten, so it cannot be the baseline", id.text);
        return FAIL_HINT(error, "bring it back first: benchbook forget --undo %s", id.text);
    }
    if (run->of_history) {
        error_set(error, ERROR_USAGE, "%s is part of a history, so it cannot be the baseline",
                  id.text);
        return FAIL_HINT(error, "measure that commit by itself: benchbook run --at %.12s",
                         run->code.commit ? run->code.commit : "REF");
    }
    if (run_code_changed(run)) {
        error_set(error, ERROR_USAGE, "the code changed during %s, so it cannot be the baseline",
                  id.text);
        return FAIL_HINT(error, "measure again: benchbook run");
    }
    if (run->status != RUN_COMPLETE || run->role == ROLE_VERSUS) {
        const char *part = run->side_name ? "part of a matrix" : "part of a versus";
        error_set(error, ERROR_USAGE, "%s is %s, so it cannot be the baseline", id.text,
                  run->role == ROLE_VERSUS ? part : run_status_names[run->status]);
        return FAIL_HINT(error, "choose a complete run of the benchmark; benchbook log lists them");
    }
    return 0;
}

static int record_move(Project *project, const Run *run, Error *error) {
    BaselineMove move = {random_uid(project->arena), run->benchmark, run->id,
                         timestamp_now(project->arena)};
    return db_move_baseline(project->notebook, &move, error);
}

/* A first baseline was never chosen, so it goes on record when it is left. */
int baseline_move(Project *project, const Run *run, Error *error) {
    TRY(check_fit(project, run, error));
    SCOPED_TRANSACTION(transaction);
    int64_t present = 0;
    BaselineMoveList moves = {0};
    TRY(db_begin(project->notebook, &transaction, error));
    TRY(run_find_baseline(project, run->benchmark, &present, error));
    TRY(db_list_baseline_moves(project->notebook, project->arena, run->benchmark, &moves, error));
    if (present == run->id) {
        return 0;
    }
    if (moves.count == 0 && present != 0) {
        Run *first = NULL;
        TRY(db_load_run(project->notebook, project->arena, present, RUN_WITHOUT_SAMPLES, &first,
                        error));
        TRY(record_move(project, first, error));
    }
    TRY(record_move(project, run, error));
    return db_commit(&transaction, error);
}

int baseline_forget_run(Project *project, int64_t id, bool forgotten, BaselineShift *shift,
                        Error *error) {
    Run *run = NULL;
    TRY(db_load_run(project->notebook, project->arena, id, RUN_WITHOUT_SAMPLES, &run, error));
    shift->benchmark = run ? run->benchmark : NULL;
    TRY(run_find_baseline(project, shift->benchmark, &shift->former_id, error));
    TRY(db_forget_run(project->notebook, id, forgotten, error));
    return run_find_baseline(project, shift->benchmark, &shift->present_id, error);
}
