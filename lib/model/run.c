#include "model/run.h"

#include "base/random.h"

#include <math.h>

const char *const run_status_names[4] = {"running", "complete", "interrupted", "failed"};
const char *const run_role_names[4] = {"measured", "control", "versus", "imported"};

int enum_named(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(names[i], name)) {
            return (int)i;
        }
    }
    return -1;
}

Run *run_new(Arena *arena, const char *benchmark, RunRole role) {
    Run *run = NEW(arena, Run);
    *run = (Run){.uid = random_uid(arena),
                 .benchmark = benchmark,
                 .role = role,
                 .status = RUN_COMPLETE,
                 .executable.bytes = NAN,
                 .machine = machine_unknown(),
                 .build_ns = NAN,
                 .attempt = 1,
                 .alpha = NAN,
                 .seed = NAN};
    return run;
}

Case *run_add_case(Arena *arena, Run *run, const char *name) {
    Case item = {.name = name, .work = NAN, .tick_ns = NAN};
    /* Cases mostly have the same metrics, and a list that grew would waste more than it holds. */
    item.series.capacity = run->cases.count > 0 ? LIST_LAST(&run->cases)->series.count : 0;
    if (item.series.capacity > 0) {
        item.series.items = NEW_ARRAY(arena, Series, item.series.capacity);
    }
    LIST_ADD(arena, &run->cases, item);
    return LIST_LAST(&run->cases);
}

Case *run_find_case(const Run *run, const char *name) {
    EACH (item, &run->cases) {
        if (text_equal(item->name, name)) {
            return item;
        }
    }
    return NULL;
}

const FileRecord *run_find_input(const Run *run, const char *name) {
    EACH (input, &run->inputs) {
        if (text_equal(input->name, name)) {
            return input;
        }
    }
    return NULL;
}

bool runs_have_same_inputs(const Run *left, const Run *right) {
    bool same = left->inputs.count == right->inputs.count;
    for (size_t i = 0; same && i < left->inputs.count; i++) {
        same = text_equal(left->inputs.items[i].name, right->inputs.items[i].name) &&
               text_equal(left->inputs.items[i].sha256, right->inputs.items[i].sha256);
    }
    return same;
}

const char *run_stdout(const Run *run) {
    if (run->definition && definition_get(run->definition, SETTING_SHOW_OUTPUT)) {
        return "shown";
    }
    /* Before there was a choice to record, the output was dropped. */
    return run->stdout_to || !run->definition ? run->stdout_to : "null";
}

StringList runs_definition_changes(Arena *arena, const Run *before, const Run *after) {
    Definition old = *before->definition;
    Definition new = *after->definition;
    bool is_shown =
        text_equal(run_stdout(before), "shown") || text_equal(run_stdout(after), "shown");
    definition_set(arena, &old, SETTING_STDOUT, is_shown ? NULL : run_stdout(before));
    definition_set(arena, &new, SETTING_STDOUT, is_shown ? NULL : run_stdout(after));
    return definition_changes(arena, &old, &new);
}

bool run_code_changed(const Run *run) {
    return warnings_have(&run->warnings, "code-changed");
}
