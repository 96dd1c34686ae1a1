#include "session/matrix.h"

#include "analysis/heats.h"
#include "db/experiments.h"
#include "measure/matrix.h"
#include "measure/signals.h"
#include "notebook/benchmark_choice.h"
#include "session/benchmark.h"
#include "session/recording.h"

typedef LIST(MatrixSide) MatrixSideList;

typedef struct {
    Project *project;
    const Request *request;
    Benchmark benchmark;  /* with the definition of the first side */
    Benchmark remembered; /* no side replaces a definition that the benchmark has */
    MatrixSideList sides;
    Outlook outlook;
    bool builds_differ;
    Code code; /* that the heats measured */
} Contest;

static bool has_command_of(Project *project, const Amendment *amendment, const Benchmark *known,
                           const Combination *combination) {
    const Definition *stored = known->definition;
    Definition typed = *stored;
    return definition_amend(project, amendment, &typed, IGNORED_ERROR) == 0 &&
           strings_equal(&matrix_fill(project->arena, combination, &typed)->values[SETTING_COMMAND],
                         &stored->values[SETTING_COMMAND]) &&
           text_equal(definition_get(&typed, SETTING_FOLDER),
                      definition_get(stored, SETTING_FOLDER));
}

/* `gzip -{level}` means the benchmark that runs `gzip -6`, if that is one of the sides. */
static int choose_name(const Contest *contest, const CombinationList *combinations,
                       const char **name, Error *error) {
    Project *project = contest->project;
    const Request *request = contest->request;
    *name = request->benchmark ? request->benchmark : project->benchmark;
    if (*name || request->amendment.command.count == 0) {
        return 0;
    }
    Experiment *open = NULL;
    BenchmarkList known;
    TRY(db_find_open_experiment(project->notebook, project->arena, NULL, &open, error));
    TRY(benchmark_list_runnable(project, &known, error));
    *name = open ? open->benchmark : NULL;
    EACH (benchmark, &known) {
        for (size_t i = 0; !*name && i < combinations->count; i++) {
            if (has_command_of(project, &request->amendment, benchmark, &combinations->items[i])) {
                *name = benchmark->name;
            }
        }
    }
    return 0;
}

static bool differ_in_build(const Definition *left, const Definition *right) {
    return definition_get(left, SETTING_BUILD) &&
           !(strings_equal(&left->values[SETTING_BUILD], &right->values[SETTING_BUILD]) &&
             strings_equal(&left->values[SETTING_ENV], &right->values[SETTING_ENV]));
}

static int enter_sides(Contest *contest, Error *error) {
    Project *project = contest->project;
    Arena *arena = project->arena;
    const Request *request = contest->request;
    CombinationList combinations;
    const char *name = NULL;
    TRY(matrix_combine(arena, &request->matrix, &combinations, error));
    TRY(choose_name(contest, &combinations, &name, error));
    TRY(benchmark_choose(project, name, &request->amendment, NULL, &contest->benchmark, error));
    const Definition *typed = contest->benchmark.definition;
    TRY(matrix_check(combinations.items, typed, error));
    contest->benchmark.definition = matrix_fill(arena, combinations.items, typed);
    EACH (combination, &combinations) {
        const Definition *definition = matrix_fill(arena, combination, typed);
        LIST_ADD(arena, &contest->sides, (MatrixSide){combination->name, definition});
        contest->builds_differ |= differ_in_build(contest->benchmark.definition, definition);
    }
    if (contest->builds_differ && !project->repo) {
        error_set(error, ERROR_USAGE,
                  "each side is built in a copy of the code, and outside git there is none");
        return FAIL_HINT(error, "run `git init`, or build the programs yourself and put the "
                                "placeholder in the command");
    }
    const Definition *former = NULL;
    TRY(benchmark_find_definition(project, contest->benchmark.name, &former, error));
    contest->remembered = former ? (Benchmark){contest->benchmark.name} : contest->benchmark;
    return benchmark_foresee(project, request, &contest->benchmark, &contest->outlook, error);
}

/* Slices and layouts are left to the fresh rounds. */
static const Definition *for_heats(Arena *arena, const Definition *definition) {
    Definition *plain = NEW(arena, Definition);
    *plain = definition_without_criteria(definition);
    return plain;
}

static int open_session(Contest *contest, Session *session, const MatrixSideList *sides,
                        Error *error) {
    Project *project = contest->project;
    const Definition *first = sides->items[0].definition;
    session_open(session, project, first);
    session->kind = SESSION_MATRIX;
    session->sampling = contest->request->sampling;
    session->criteria = contest->outlook.criteria;
    session->benchmark = &contest->remembered;
    session->aim.expect = NAN;
    EACH (named, sides) {
        Side *side = NULL;
        if (session_plan_side(project, named->definition, &side, error) < 0) {
            return FAIL_CONTEXT(error, "%s", named->name);
        }
        side->title = named->name;
        LIST_ADD(project->arena, &session->sides, side);
    }
    Side *last = *LIST_LAST(&session->sides);
    TRY(side_hash_inputs(project->arena, last, error));
    if (!contest->request->at) {
        workspace_capture(&session->workspace, last);
    }
    contest->code = contest->request->at ? contest->outlook.at : last->code;
    bool relinks = session->workspace.has_layouts && definition_get(first, SETTING_BUILD);
    bool in_copies = contest->builds_differ || contest->request->at ||
                     (contest->code.snapshot && (relinks || contest->request->rebuild));
    EACH (side, &session->sides) {
        (*side)->code = contest->code;
        (*side)->in_work_tree = !in_copies;
        /* Whichever is last once others have left must have them hashed. */
        (*side)->plan.inputs = last->plan.inputs;
    }
    return 0;
}

/* Their role keeps them from ever standing for the benchmark. */
static int try_session(const Contest *contest, Session *session, int64_t picked_id, Error *error) {
    Arena *arena = contest->project->arena;
    TRY(session_prepare(session, NULL, error));
    session->workspace.rebuilds = false; /* once is enough */
    EACH (side, &session->sides) {
        (*side)->run = side_new_run(arena, *side, contest->benchmark.name, ROLE_VERSUS);
        (*side)->run->side_name = (*side)->title;
    }
    (*LIST_LAST(&session->sides))->run->repeats_id = picked_id;
    session->absent = (RunList){0};
    EACH (named, &contest->sides) {
        EACH (broken, &session->broken) {
            if (text_equal(broken->side->title, named->name)) {
                Run *run =
                    session_run_of_broken(session, broken, contest->benchmark.name, ROLE_VERSUS);
                run->side_name = named->name;
                run->code = contest->code;
                LIST_ADD(arena, &session->absent, run);
            }
        }
    }
    return session_record(session, error);
}

/* Samples that were taken before a side failed stay on record, and the others start afresh. */
static bool goes_on_without_culprit(Session *session, const Error *error) {
    RunList stored = session->stored;
    session->stored = (RunList){0};
    if (session->sides.count > 1 && session_drop_culprit(session, error)) {
        return session->sides.count > 0;
    }
    session->stored = stored;
    return false;
}

static int hold_heats(Contest *contest, RunList *runs, Error *error) {
    Arena *arena = contest->project->arena;
    MatrixSideList sides = {NEW_ARRAY(arena, MatrixSide, contest->sides.count),
                            contest->sides.count};
    for (size_t i = 0; i < sides.count; i++) {
        const MatrixSide *named = &contest->sides.items[i];
        sides.items[i] = (MatrixSide){named->name, for_heats(arena, named->definition)};
    }
    CLEANUP(session_close) Session session = {0};
    TRY(open_session(contest, &session, &sides, error));
    session.is_heats = session.drops_broken = session.is_tentative = true;
    session.sampling.label = NULL;
    session.sampling.precision = 0;
    session.workspace.rebuilds = contest->request->rebuild;
    if (contest->outlook.experiment) {
        session.aim.expect = contest->outlook.experiment->expect; /* for its threshold */
    }
    int result = 0;
    do {
        result = try_session(contest, &session, 0, error);
    } while (result < 0 &&
             (session_gives_up_mounts(&session) || goes_on_without_culprit(&session, error)));
    *runs = session.stored;
    if (result < 0 && runs->count == 0 && session.broken.count > 0 && !signals_caught()) {
        error_add_context(error, "no side could be measured");
    }
    return result < 0 ? session_fail(error) : 0;
}

static MatrixSide side_of(const Contest *contest, const Run *run) {
    EACH (named, &contest->sides) {
        if (text_equal(named->name, run->side_name)) {
            return *named;
        }
    }
    return contest->sides.items[0];
}

/* The best that is not the "before" itself. Where nothing asks for a verdict, only one that leads.
 */
static const Run *pick(const Contest *contest, const RunList *heats) {
    const Outlook *outlook = &contest->outlook;
    const OldState *before = &outlook->before;
    const Definition *old = before->definition ? before->definition : heats->items[0]->definition;
    bool has_old_code =
        !outlook->has_before || code_same(&before->code, &contest->code) || !contest->project->repo;
    PlacingList placings = heats_rank(contest->project->arena, heats);
    size_t candidates = outlook->has_before || outlook->experiment ? placings.count : 1;
    for (size_t i = 0; i < candidates && !placings.items[i].barred; i++) {
        const Run *run = placings.items[i].run;
        if (!has_old_code || !definition_equal(old, run->definition)) {
            return run;
        }
    }
    return NULL;
}

static int measure_against_reference(Contest *contest, const Challenge *challenge, Run **run,
                                     Error *error) {
    MatrixSideList pair = {(MatrixSide[]){challenge->reference, challenge->picked}, 2};
    CLEANUP(session_close) Session session = {0};
    TRY(open_session(contest, &session, &pair, error));
    int result = 0;
    do {
        result = try_session(contest, &session, challenge->picked_id, error);
    } while (result < 0 && session_gives_up_mounts(&session));
    *run = session_last_stored(&session);
    return result < 0 ? session_fail(error) : 0;
}

int matrix_measure(Project *project, const Request *request, Run **run, Error *error) {
    Contest contest = {project, request};
    RunList heats = {0};
    *run = NULL;
    if (request->no_control) {
        error_set(error, ERROR_USAGE, "--matrix needs a control, and --no-control asks for none");
        return FAIL_HINT(error, "give one of them");
    }
    TRY(enter_sides(&contest, error));
    int result = hold_heats(&contest, &heats, error);
    *run = heats.count > 0 ? heats.items[0] : NULL;
    const Run *picked = result == 0 && *run ? pick(&contest, &heats) : NULL;
    if (!picked) {
        return result;
    }
    Challenge challenge = {contest.benchmark.name, side_of(&contest, heats.items[0]),
                           side_of(&contest, picked), picked->id};
    Run *fresh = NULL;
    bool has_control = contest.outlook.has_before || (contest.outlook.experiment && project->repo);
    result = has_control ? benchmark_measure_challenge(project, request, &challenge, &fresh, error)
                         : measure_against_reference(&contest, &challenge, &fresh, error);
    *run = fresh ? fresh : *run;
    return result;
}
