#include "notebook/history.h"

#include "analysis/comparison.h"
#include "db/experiments.h"
#include "db/histories.h"
#include "notebook/benchmarks.h"
#include "notebook/landing.h"
#include "notebook/run_queries.h"
#include "vcs/range.h"

int history_list_commits(Project *project, const char *range, CommitList *commits, Error *error) {
    if (!project->repo) {
        error_set(error, ERROR_USAGE, "this is not a git repository, so it has no history");
        return FAIL_HINT(error, "run it in a clone of the project");
    }
    return vcs_list_range(project->repo, project->arena, range ? range : "HEAD", commits, error);
}

const char *history_range_text(Arena *arena, const CommitList *commits) {
    return text_printf(arena, "%s..%s", commits->items[0].id, LIST_LAST(commits)->id);
}

/* Output is expected to change over a history, and most commits not to touch the benchmark. */
static void note_warnings(Arena *arena, History *history, const Run *run) {
    static const char *const passed_over[] = {"output-changed", "nothing-changed", NULL};
    history->saw_other_code |= run->side > 0 && !warnings_have(&run->warnings, "nothing-changed");
    EACH (warning, &run->warnings) {
        if (!text_is_one_of(warning->code, passed_over) &&
            !warnings_have(&history->warnings, warning->code)) {
            warnings_add(arena, &history->warnings, text_copy(arena, warning->code), "at %.7s: %s",
                         run->code.commit, warning->message);
        }
    }
}

static int load_metric(Project *project, History *history, int64_t id, Error *error) {
    Run *run = NULL;
    TRY(db_load_run(project->notebook, project->arena, id, RUN_WITH_TIMES, &run, error));
    history->metric = run ? run_judged_metric(project->arena, run) : NULL;
    return 0;
}

static int read_session(Project *project, History *history, const SessionRecord *session,
                        HistoryReading reading, Error *error) {
    SCOPED_ARENA(scratch);
    Evidence *evidence = &history->evidence;
    RunList runs = {0};
    TRY(runs_load_sides(project, &scratch, runs_left_in_session(session->id), RUN_WITH_TIMES, &runs,
                        error));
    if (runs.count == 1 && reading == READ_WITHOUT_FAILURES) {
        return 0;
    }
    size_t known = evidence->pairs.count;
    evidence_add(evidence, session, &runs, reading == READ_NEW);
    if (evidence->pairs.count == known) {
        return 0;
    }
    EACH (run, &runs) {
        if ((*run)->code.commit && map_find(&evidence->places, (*run)->code.commit, NULL)) {
            note_warnings(project->arena, history, *run);
        }
    }
    return history->metric
               ? 0
               : load_metric(project, history, LIST_LAST(&evidence->pairs)->run_id, error);
}

int history_read(Project *project, History *history, HistoryReading reading, Error *error) {
    SCOPED_ARENA(scratch);
    SessionRecordList sessions = {0};
    TRY(db_list_history_sessions(project->notebook, &scratch, history->search, &sessions, error));
    EACH (session, &sessions) {
        /* Another shard may share the notebook, and be in the middle of its session. */
        bool is_foreign = reading == READ_NEW && session->shard.index != history->shard.index;
        if (!is_foreign && !map_find(&history->read, session->uid, NULL)) {
            map_put(project->arena, &history->read, session->uid, 0);
            TRY(read_session(project, history, session, reading, error));
        }
    }
    return 0;
}

int history_conclude(Project *project, History *history, Error *error) {
    history->findings = history_findings(project->arena, &history->evidence, history->shard);
    ExperimentList experiments = {0};
    TRY(db_list_experiments(project->notebook, project->arena, history->benchmark, &experiments,
                            error));
    EACH (each, &experiments) {
        const char *commit = NULL;
        KeptChange change = {(*each)->id, (*each)->text};
        if ((*each)->decision == DECISION_KEEP) {
            TRY(landing_find(project, *each, &commit, error));
        }
        if (commit && map_find(&history->evidence.places, commit, &change.place)) {
            LIST_ADD(project->arena, &history->kept, change);
        }
    }
    return 0;
}

static int fail_without_history(const char *benchmark, Error *error) {
    error_set(error, ERROR_USAGE, "the notebook has no history%s%s", benchmark ? " of " : "",
              benchmark ? benchmark : "");
    return FAIL_HINT(error, "measure one, without --show; or bring in the results of its shards");
}

int history_load(Project *project, const char *range, double threshold, History *history,
                 Error *error) {
    Arena *arena = project->arena;
    CommitList commits = {0};
    const char *benchmark = NULL;
    SessionRecord latest;
    TRY(project_named_benchmark(project, &benchmark, error));
    if (range) {
        TRY(history_list_commits(project, range, &commits, error));
    }
    const char *asked = range ? history_range_text(arena, &commits) : NULL;
    TRY(db_find_history_session(project->notebook, arena, benchmark, asked, &latest, error));
    Run *run = NULL;
    if (latest.id) {
        TRY(run_load_first(project, arena, runs_left_in_session(latest.id), RUN_WITHOUT_SAMPLES,
                           &run, error));
    }
    if (!run) {
        return fail_without_history(benchmark, error);
    }
    if (!range) {
        TRY(history_list_commits(project, latest.history.commits, &commits, error));
    }
    bool is_its_range = !asked || text_equal(asked, latest.history.commits);
    *history = (History){
        run->benchmark, latest.history.search, .shard.count = is_its_range ? latest.shard.count : 0,
        .evidence = evidence_new(arena, commits, threshold > 0 ? threshold : run_threshold(run))};
    TRY(history_read(project, history, READ_ALL, error));
    return history_conclude(project, history, error);
}
