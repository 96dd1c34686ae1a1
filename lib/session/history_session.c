#include "session/history_session.h"

#include "base/clock.h"
#include "base/random.h"
#include "db/recorder.h"
#include "measure/signals.h"
#include "session/recording.h"

static bool is_settled(const void *task, const RunList *runs) {
    return history_task_is_settled(task, runs);
}

static int add_side(Session *session, const HistorySearch *search, const Commit *commit,
                    Error *error) {
    Project *project = session->project;
    Side *side = NULL;
    TRY(session_plan_side(project, search->benchmark.definition, &side, error));
    TRY(vcs_resolve(project->repo, project->arena, commit->id, &side->code, error));
    side->title = text_printf(project->arena, "%.7s", commit->id);
    side->in_work_tree = false;
    /* With the hashes of the start, so that an input that has changed since is noticed. */
    for (size_t i = 0; i < side->plan.inputs.count && i < search->today->plan.inputs.count; i++) {
        side->plan.inputs.items[i] = search->today->plan.inputs.items[i];
    }
    LIST_ADD(project->arena, &session->sides, side);
    return 0;
}

static int store_failure(Session *session, const HistorySearch *search, const BrokenSide *broken,
                         Error *error) {
    Project *project = session->project;
    Arena *arena = project->arena;
    Run *run = session_run_of_broken(session, broken, search->benchmark.name, ROLE_MEASURED);
    run->historic = true;
    run->criteria = search->criteria;
    run->started_at = run->finished_at = timestamp_now(arena);
    SessionRecord record = {.uid = random_uid(arena),
                            .kind = SESSION_HISTORY,
                            .threshold = criteria_threshold(&search->criteria, NAN),
                            .shard = search->sampling.shard,
                            .history = search->mark};
    CLEANUP(db_recorder_close) Recorder *recorder = NULL;
    TRY(db_recorder_start(project->notebook, &record, &(RunList){&run, 1}, &recorder, error));
    run->status = RUN_FAILED;
    project_say(project, "skipping %s, which does not build or run", broken->side->title);
    return db_recorder_finish(recorder, error);
}

static int store_failures(Session *session, const HistorySearch *search, Error *error) {
    EACH (broken, &session->broken) {
        TRY(store_failure(session, search, broken, error));
    }
    session->broken.count = 0;
    return 0;
}

/* A failure of one commit is no failure of the search, which asks anew without it. */
static int blame_commit(Session *session, const HistorySearch *search, Error *error) {
    const Side *last = *LIST_LAST(&session->sides);
    /* Old commits may lack the metric. If the newest does, its name is likelier to be wrong. */
    if (session->refused && last->is_broken &&
        text_ends_with(search->mark.commits, last->run->code.commit)) {
        return -1;
    }
    bool is_blamed = false;
    EACH (side, &session->sides) {
        if (!session->rescued && side_is_at_fault(&session->workspace, *side)) {
            LIST_ADD(session->project->arena, &session->broken, (BrokenSide){*side, *error});
            is_blamed = true;
        }
    }
    return is_blamed ? store_failures(session, search, error) : -1;
}

static int measure(Session *session, const HistorySearch *search, const HistoryTask *task,
                   Error *error) {
    EACH (place, &task->sides) {
        TRY(add_side(session, search, &task->evidence->commits.items[*place], error));
    }
    Error unprepared;
    int result = session_prepare(session, NULL, &unprepared);
    bool is_whole = session->broken.count == 0;
    TRY(store_failures(session, search, error));
    if (result < 0 && session->sides.count > 0) {
        *error = unprepared;
        return -1;
    }
    if (session->sides.count < 2 || (!is_whole && task->purpose != SPAN_TO_SURVEY)) {
        return 0;
    }
    EACH (side, &session->sides) {
        (*side)->run =
            side_new_run(session->project->arena, *side, search->benchmark.name, ROLE_MEASURED);
        (*side)->run->historic = true;
    }
    return session_record(session, error) == 0 ? 0 : blame_commit(session, search, error);
}

int history_session_measure(Project *project, HistorySearch *search, const HistoryTask *task,
                            Error *error) {
    /* Each side lists every file of its commit, and a search has scores of sides. */
    SCOPED_ARENA(scratch);
    Project own = *project;
    own.arena = &scratch;
    CLEANUP(session_close) Session session;
    session_open(&session, &own, search->benchmark.definition);
    session.workspace.place = search->place;
    session.kind = SESSION_HISTORY;
    session.history = search->mark;
    session.history.confirms = task->purpose == SPAN_TO_CONFIRM;
    session.benchmark = &search->remembered;
    session.sampling = search->sampling;
    session.criteria = search->criteria;
    session.question = (Question){task->comparisons, is_settled, task};
    session.is_tentative = session.drops_broken = true;
    int result = measure(&session, search, task, error);
    /* The display must not keep a text of this arena. */
    workspace_show(&session.workspace, (Position){.doing = "comparing", .remaining_ns = NAN});
    bool tries_again = result < 0 && workspace_gives_up_mounts(&session.workspace);
    search->place = session.workspace.place;
    return signals_caught() || (result < 0 && !tries_again) ? session_fail(error) : 0;
}
