#include "session/versus.h"

#include "notebook/consent.h"
#include "session/recording.h"

static int try_session(Session *session, Error *error) {
    const Project *project = session->project;
    const char *name = text_is_empty(project->benchmark) ? "versus" : project->benchmark;
    TRY(session_prepare(session, NULL, error));
    EACH (side, &session->sides) {
        (*side)->run = side_new_run(project->arena, *side, name, ROLE_VERSUS);
    }
    return session_record(session, error);
}

int versus_measure(Project *project, const Request *request, const StringList *commands,
                   RunList *runs, Error *error) {
    Arena *arena = project->arena;
    SideList sides = {0};
    Criteria criteria = criteria_of(&request->amendment.settings);
    *runs = (RunList){0};
    TRY(criteria_check(&criteria, error));
    EACH (command, commands) {
        Definition *definition = NEW(arena, Definition);
        Amendment amendment = request->amendment;
        amendment.command = (StringList){.items = command, .count = 1};
        Side *side = NULL;
        TRY(definition_amend(project, &amendment, definition, error));
        TRY(consent_require_amended(project, NULL, definition, true, error));
        TRY(session_plan_side(project, definition, &side, error));
        side->title = text_printf(arena, "'%s'", *command);
        LIST_ADD(arena, &sides, side);
    }
    if (sides.count == 0) {
        return FAIL(error, ERROR_USAGE, "there is no command to measure");
    }
    Side *last = *LIST_LAST(&sides);
    TRY(side_hash_inputs(arena, last, error));
    CLEANUP(session_close) Session session;
    session_open(&session, project, last->plan.definition);
    session.kind = SESSION_VERSUS;
    session.sampling = request->sampling;
    session.criteria = criteria;
    session.sides = sides;
    workspace_capture(&session.workspace, last);
    /* Other layouts take the program's place, which must not be in the work tree. */
    bool needs_copies = session.workspace.has_layouts && last->code.snapshot &&
                        definition_get(last->plan.definition, SETTING_BUILD);
    for (size_t i = 0; needs_copies && i < sides.count; i++) {
        sides.items[i]->in_work_tree = false;
        sides.items[i]->code = last->code;
    }
    int result = 0;
    do {
        result = try_session(&session, error);
    } while (result < 0 && session_gives_up_mounts(&session));
    *runs = session.stored;
    return result < 0 ? session_fail(error) : 0;
}
