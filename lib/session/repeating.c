#include "session/repeating.h"

#include "analysis/as_built.h"
#include "base/format.h"
#include "notebook/criteria_choice.h"
#include "notebook/foreign_code.h"
#include "session/case_choice.h"
#include "session/control.h"
#include "session/recording.h"

#include <math.h>

typedef struct {
    const TestedChange *change;
    OldState before;
    OldState after;
    Side *side; /* of the new code */
} Repetition;

static int check_repeatable(const TestedChange *change, Error *error) {
    const Run *after = change->comparison->after;
    if (!change->experiment) {
        error_set(error, ERROR_USAGE, "%s tests no hypothesis", format_id('r', after->id).text);
        return FAIL_HINT(error, "measure it again with: benchbook run --at %s --against %s",
                         format_id('r', after->id).text,
                         format_id('r', change->comparison->before->id).text);
    }
    Formatted name = format_id('e', change->experiment->id);
    if (!after->definition) {
        error_set(error, ERROR_USAGE, "%s was tested by another tool, so it has no command to run",
                  name.text);
        return FAIL_HINT(error, "`benchbook diff %s` shows its change", name.text);
    }
    if (change->comparison->code_changed) {
        error_set(error, ERROR_USAGE, "the code changed while %s was being measured", name.text);
        return FAIL_HINT(error, "there is no one change to repeat; test it anew: benchbook run");
    }
    return 0;
}

/* A run's definition leaves out how its rounds were taken. */
static const Definition *definition_to_repeat(Arena *arena, const Comparison *original) {
    Definition *definition = NEW(arena, Definition);
    *definition = *original->after->definition;
    definition_set(arena, definition, SETTING_TIME_SLICE, original->time_sliced ? "true" : NULL);
    definition_set(arena, definition, SETTING_LAYOUTS,
                   as_built_of(original).layouts > 0 ? "true" : NULL);
    return definition;
}

static StringList cases_to_repeat(Arena *arena, const Run *original) {
    StringList names = {0};
    for (size_t i = 0;
         warnings_have(&original->warnings, "cases-chosen") && i < original->cases.count; i++) {
        LIST_ADD(arena, &names, case_pattern_of(arena, original->cases.items[i].name));
    }
    return names;
}

static void warn_of_other_inputs(Arena *arena, const Run *original, Run *run) {
    EACH (input, &run->inputs) {
        const FileRecord *then = run_find_input(original, input->name);
        if (then && !text_equal(then->sha256, input->sha256)) {
            warnings_add(arena, &run->warnings, "input-changed",
                         "%s has other contents here than it had in %s", input->name,
                         format_id('r', original->id).text);
        }
    }
}

static int measure(Session *session, const Repetition *repetition, Error *error) {
    Arena *arena = session->project->arena;
    const Run *original = repetition->after.run;
    TRY(control_prepare(session, &repetition->before, repetition->side, error));
    Side *control = session->sides.items[0];
    control->run = side_new_run(arena, control, original->benchmark, ROLE_CONTROL);
    control->run->repeats_id = repetition->before.run->id;
    Run *run = repetition->side->run =
        side_new_run(arena, repetition->side, original->benchmark, ROLE_MEASURED);
    run->historic = true;
    run->repeats_id = original->id;
    warn_of_other_inputs(arena, original, run);
    return session_record(session, error);
}

static int prepare(Project *project, Repetition *repetition, Error *error) {
    const Comparison *original = repetition->change->comparison;
    repetition->before = old_state_of_run(project, original->before);
    repetition->after = old_state_of_run(project, original->after);
    RunCode states[] = {{original->before, &repetition->before.code},
                        {original->after, &repetition->after.code}};
    TRY(foreign_code_admit(project, states, COUNT_OF(states), error));
    TRY(session_plan_side(project, definition_to_repeat(project->arena, original),
                          &repetition->side, error));
    repetition->side->code = repetition->after.code;
    repetition->side->title = "the new code";
    return side_hash_inputs(project->arena, repetition->side, error);
}

int experiment_repeat(Project *project, const TestedChange *change, const Request *request,
                      Run **run, Error *error) {
    CLEANUP(session_close) Session session = {0};
    Repetition repetition = {change};
    const Run *original = change->comparison->after;
    *run = NULL;
    TRY(check_repeatable(change, error));
    TRY(prepare(project, &repetition, error));
    session_open(&session, project, repetition.side->plan.definition);
    session.replicates_id = change->experiment->id;
    session.sampling = request->sampling;
    session.sampling.cases = cases_to_repeat(project->arena, original);
    session.criteria =
        criteria_with_threshold(project->arena, original->criteria, run_threshold(original));
    session.aim.expect = change->experiment->expect;
    session.is_tentative = true;
    session.workspace.rebuilds = request->rebuild;
    int result = measure(&session, &repetition, error);
    if (result < 0 && workspace_gives_up_mounts(&session.workspace)) {
        result = measure(&session, &repetition, error);
    }
    *run = session_last_stored(&session);
    return result < 0 ? session_fail(error) : 0;
}
