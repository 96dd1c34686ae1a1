#include "session/session.h"

#include "base/clock.h"
#include "measure/signals.h"
#include "notebook/input_sets.h"
#include "notebook/run_queries.h"
#include "notebook/work_tree.h"
#include "workspace/preparation.h"

#include <math.h>
#include <string.h>

enum {
    BUSY_RUNS_CONSULTED = 50
};

int session_plan_side(Project *project, const Definition *definition, Side **side, Error *error) {
    Side *made = *side = NEW(project->arena, Side);
    *made = (Side){.in_work_tree = true, .placement = {&made->plan}};
    FileList set;
    TRY(input_set_of(project, definition, &set, error));
    TRY(plan_make(project->arena, definition, project->root, &set, &made->plan, error));
    return work_tree_rules(project, definition, &made->rules, error);
}

void session_open(Session *session, Project *project, const Definition *definition) {
    bool shows_output = definition_get(definition, SETTING_SHOW_OUTPUT) != NULL;
    *session = (Session){project, .aim = {NAN, NAN}};
    workspace_open(&session->workspace, project->arena, project->repo, project->root,
                   shows_output ? (Display){0} : project->user.display);
}

/* When the latest runs were executing, so that their results are not handed on as data. */
static int list_busy_times(Project *project, SpanList *times, Error *error) {
    const double file_clock_lag = 0.01;
    IdList ids = {0};
    TRY(runs_find(project, project->arena, runs_executed(BUSY_RUNS_CONSULTED), &ids, error));
    *times = (SpanList){0};
    EACH (id, &ids) {
        SCOPED_ARENA(scratch);
        Run *run = NULL;
        TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &run, error));
        if (run->side == 0 || run->role == ROLE_VERSUS) {
            LIST_ADD(project->arena, times,
                     (Span){timestamp_to_seconds(run->started_at) - file_clock_lag,
                            timestamp_to_seconds(run->finished_at)});
        }
    }
    return 0;
}

int session_prepare(Session *session, Side **failed, Error *error) {
    Side *unused = NULL;
    if (!session->sides.items[0]->in_work_tree) {
        TRY(list_busy_times(session->project, &session->workspace.busy_times, error));
    }
    return sides_prepare(&session->workspace, &session->sides, failed ? failed : &unused, error);
}

void session_drop_sides(Session *session) {
    guard_stop(&session->guard);
    EACH (side, &session->sides) {
        side_release(*side);
    }
    session->sides = (SideList){0};
}

void session_close(Session *session) {
    workspace_close(&session->workspace);
    session_drop_sides(session);
}

int session_fail(Error *error) {
    int number = signals_caught();
    if (number) {
        error_set(error, ERROR_COMMAND, "interrupted by signal %d (%s)", number, strsignal(number));
    }
    return -1;
}
