#include "session/session.h"

#include "measure/figures.h"
#include "measure/machine.h"
#include "measure/signals.h"
#include "notebook/foreign_code.h"
#include "notebook/input_sets.h"
#include "notebook/work_tree.h"
#include "session/case_choice.h"
#include "session/recognition.h"
#include "workspace/carrying.h"
#include "workspace/separation.h"
#include "workspace/server.h"

#include <math.h>
#include <string.h>

int session_plan_side(Project *project, const Definition *definition, Side **side, Error *error) {
    Side *made = *side = NEW(project->arena, Side);
    *made = (Side){.in_work_tree = true, .placement = {&made->plan}};
    secrets_add(project->arena, &project->secrets, definition);
    CLEANUP(figures_close) FigureReader figures = {0};
    TRY(figures_open(&figures, definition, error));
    FileList set;
    TRY(harness_check(definition, error));
    TRY(input_set_of(project, definition, &set, error));
    TRY(plan_make(project->arena, definition, project->root, &set, &made->plan, error));
    return work_tree_rules(project, definition, &made->rules, error);
}

void session_open(Session *session, Project *project, const Definition *definition) {
    bool shows_output = definition_get(definition, SETTING_SHOW_OUTPUT) != NULL;
    *session = (Session){project, .aim = {NAN, NAN}};
    workspace_open(&session->workspace, project->arena, project->repo, project->root,
                   shows_output ? (Display){0} : project->user.display);
    session->workspace.has_layouts = definition_get(definition, SETTING_LAYOUTS) != NULL;
}

static int admit_code(Session *session, const Code *code, Error *error) {
    if (code_same(code, &session->workspace.today) ||
        foreign_code_admit_pulled(session->project, code, error) == 0) {
        return 0;
    }
    session->refused = true;
    return -1;
}

int session_prepare(Session *session, Side **failed, Error *error) {
    Side *unused = NULL;
    EACH (side, &session->sides) {
        TRY(plan_choose_cases(session->project->arena, &(*side)->plan, &session->sampling.cases,
                              error));
        if (!(*side)->in_work_tree && session->project->repo &&
            vcs_has_commit(session->project->repo, (*side)->code.snapshot)) {
            TRY(admit_code(session, &(*side)->code, error));
            workspace_keep(&session->workspace, &(*side)->code);
        }
    }
    TRY(sides_carry(&session->workspace, &session->sides, error));
    return sides_prepare(&session->workspace, &session->sides,
                         session->drops_broken ? &session->broken : NULL, failed ? failed : &unused,
                         error);
}

void session_drop_sides(Session *session) {
    EACH (side, &session->sides) {
        server_stop(*side);
        if ((*side)->copy) {
            separation_leave(&session->workspace, *side);
        }
        side_release(*side);
    }
    session->sides = (SideList){0};
}

bool session_drop_culprit(Session *session, const Error *error) {
    Arena *arena = session->project->arena;
    SideList others = {0};
    if (session->stored.count > 0 || session->rescued) {
        return false;
    }
    EACH (side, &session->sides) {
        if (side_is_at_fault(&session->workspace, *side)) {
            LIST_ADD(arena, &session->broken, (BrokenSide){*side, *error});
        } else {
            LIST_ADD(arena, &others, *side);
        }
    }
    if (others.count == session->sides.count) {
        return false;
    }
    session_drop_sides(session);
    session->sides = others;
    session->refused = false;
    return true;
}

bool session_gives_up_mounts(Session *session) {
    if (session->stored.count > 0 || !workspace_gives_up_mounts(&session->workspace)) {
        return false;
    }
    SideList sides = session->sides;
    session_drop_sides(session);
    session->sides = sides;
    return true;
}

Run *session_run_of_broken(const Session *session, const BrokenSide *broken, const char *benchmark,
                           RunRole role) {
    Arena *arena = session->project->arena;
    const Side *side = broken->side;
    Run *run = run_new(arena, benchmark, role);
    plan_describe(arena, &side->plan, run);
    run->code = side->own_code.snapshot ? side->own_code : side->code;
    run->machine = machine_describe(arena);
    run->author = vcs_author(session->project->repo, arena);
    const char *untitled = text_after(broken->why.message, text_printf(arena, "%s: ", side->title));
    run->failure = text_copy(arena, untitled ? untitled : broken->why.message);
    return run;
}

Run *session_last_stored(const Session *session) {
    return session->stored.count > 0 ? *LIST_LAST(&session->stored) : NULL;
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
