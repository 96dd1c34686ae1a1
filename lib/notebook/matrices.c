#include "notebook/matrices.h"

#include "base/path.h"
#include "base/words.h"
#include "db/experiments.h"
#include "measure/plan.h"
#include "notebook/benchmark_choice.h"
#include "notebook/judging.h"

/* `*id` is 0 if the run is of no matrix. */
static int find_heats(Project *project, const Run *run, int64_t *id, Error *error) {
    int64_t member = 0;
    *id = 0;
    if (run->session_id) {
        TRY(run_find(project, runs_of_matrix(run->session_id), &member, error));
    }
    if (!member) {
        return 0;
    }
    RunList runs;
    TRY(runs_load_sides(project, project->arena, runs_of_session(run->session_id),
                        RUN_WITHOUT_SAMPLES, &runs, error));
    int64_t picked_id = runs.count > 0 ? (*LIST_LAST(&runs))->repeats_id : 0;
    Run *picked = NULL;
    TRY(db_load_run(project->notebook, project->arena, picked_id, RUN_WITHOUT_SAMPLES, &picked,
                    error));
    *id = picked ? picked->session_id : run->session_id;
    return 0;
}

static int load_fresh(Project *project, const RunList *heats, Matrix *matrix, Error *error) {
    Run *picked = NULL;
    for (size_t i = 0; !picked && i < heats->count; i++) {
        TRY(run_load_first(project, project->arena, runs_picked_from(heats->items[i]),
                           RUN_WITH_SAMPLES, &picked, error));
    }
    Comparison *fresh = NULL;
    if (picked) {
        TRY(judge_run(project, project->arena, picked, &fresh, error));
    }
    matrix->picked = picked;
    matrix->fresh = fresh;
    return 0;
}

static const Run *choose_best(const Matrix *matrix) {
    const Run *picked = matrix->picked;
    if (matrix->fresh && fresh_rounds_are_won(matrix->fresh)) {
        return picked;
    }
    /* The reference was chosen beforehand, so the heats' verdicts against it hold. */
    bool reference_lost = picked && picked->repeats_id == matrix->reference->id;
    return matrix->reference->status == RUN_COMPLETE && !reference_lost &&
                   heats_reference_wins(&matrix->placings)
               ? matrix->reference
               : NULL;
}

static int load_heats(Project *project, int64_t session_id, Matrix *matrix, Error *error) {
    RunList runs;
    TRY(runs_load_sides(project, project->arena, runs_of_session(session_id), RUN_WITH_SAMPLES,
                        &runs, error));
    if (runs.count == 0) {
        return 0;
    }
    matrix->reference = runs.items[0];
    matrix->placings = heats_rank(project->arena, &runs);
    TRY(load_fresh(project, &runs, matrix, error));
    matrix->best = choose_best(matrix);
    return 0;
}

int matrix_load(Project *project, const Run *run, Matrix *matrix, Error *error) {
    int64_t heats_id = 0;
    *matrix = (Matrix){0};
    TRY(find_heats(project, run, &heats_id, error));
    return heats_id ? load_heats(project, heats_id, matrix, error) : 0;
}

int matrices_load(Project *project, const char *benchmark, size_t most, MatrixList *matrices,
                  Error *error) {
    IdList ids = {0};
    *matrices = (MatrixList){0};
    TRY(runs_find(project, project->arena, runs_leading_matrices(benchmark), &ids, error));
    for (size_t i = 0; i < ids.count && matrices->count < most; i++) {
        Run *run = NULL;
        int64_t heats_id = 0;
        TRY(db_load_run(project->notebook, project->arena, ids.items[i], RUN_WITHOUT_SAMPLES, &run,
                        error));
        if (run) {
            TRY(find_heats(project, run, &heats_id, error));
        }
        if (run && heats_id == run->session_id) {
            LIST_ADD(project->arena, matrices, (Matrix){0});
            TRY(load_heats(project, heats_id, LIST_LAST(matrices), error));
        }
    }
    return 0;
}

/* The options that give a benchmark the side's criteria, but for those that an experiment added. */
static const char *criteria_options(Arena *arena, Criteria remembered, Criteria wanted,
                                    const Experiment *experiment) {
    SCOPED_BUFFER(options);
    Criteria added = experiment ? experiment->criteria : (Criteria){0};
    if (!added.judged && !text_equal(criteria_judged(&wanted), criteria_judged(&remembered))) {
        buffer_printf(&options, "--judge=%s ", words_quote(arena, criteria_judged(&wanted)));
    }
    if (wanted.limits.count >= added.limits.count) {
        wanted.limits.count -= added.limits.count; /* which criteria_overridden puts last */
    }
    if (!strings_equal(&wanted.limits, &remembered.limits)) {
        buffer_add_text(&options, wanted.limits.count == 0 ? "--limit= " : "");
        EACH (limit, &wanted.limits) {
            buffer_printf(&options, "--limit=%s ", words_quote(arena, *limit));
        }
    }
    return buffer_copy(arena, &options);
}

int matrix_adopting_command(Project *project, const Run *side, int64_t experiment_id,
                            const char **command, Error *error) {
    Arena *arena = project->arena;
    const Definition *remembered = NULL;
    *command = NULL;
    TRY(benchmark_find_definition(project, side->benchmark, &remembered, error));
    if (!side->definition || definition_equal(remembered, side->definition)) {
        return 0;
    }
    Experiment *experiment = NULL;
    TRY(db_load_experiment(project->notebook, arena, experiment_id, &experiment, error));
    *command = text_printf(
        arena, "benchbook run %s %s%s", words_quote(arena, side->benchmark),
        criteria_options(arena, criteria_of(remembered), side->criteria, experiment),
        definition_amendment(arena, remembered ? remembered : &(Definition){0}, side->definition));
    const char *folder = plan_folder(arena, side->definition, project->root);
    if (!text_equal(folder, project->folder)) {
        *command = text_printf(arena, "(cd %s && %s)",
                               words_quote(arena, path_relative(arena, project->folder, folder)),
                               *command);
    }
    return 0;
}
