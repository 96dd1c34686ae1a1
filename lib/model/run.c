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

const Stream *run_find_stream(const Run *run, const char *name) {
    EACH (stream, &run->streams) {
        if (text_equal(stream->name, name)) {
            return stream;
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

void run_share_executable_size(Run *run) {
    EACH (item, &run->cases) {
        item->program_bytes = run->executable.bytes;
    }
}

const Metric *run_metric(Arena *arena, const Run *run, const char *name) {
    if (metric_built_in(name)) {
        return metric_built_in(name);
    }
    EACH (item, &run->cases) {
        const Series *series = case_series(item, name);
        if (series) {
            return series->metric;
        }
    }
    return metric_copy(arena, &(Metric){name, .key = name, .origin = ORIGIN_COUNTER});
}

const Metric *run_judged_metric(Arena *arena, const Run *run) {
    return run_metric(arena, run, criteria_judged(&run->criteria));
}

static void add_name(Arena *arena, Map *seen, StringList *names, const char *name) {
    if (!map_find(seen, name, NULL)) {
        map_put(arena, seen, name, 0);
        LIST_ADD(arena, names, name);
    }
}

StringList run_metric_names(Arena *arena, const Run *run) {
    StringList names = {0};
    Map seen = {0};
    EACH (item, &run->cases) {
        EACH (series, &item->series) {
            add_name(arena, &seen, &names, series->metric->name);
            if (metric_is(series->metric, METRIC_SYSTEM)) {
                add_name(arena, &seen, &names, metric_name(METRIC_CPU));
            }
        }
        if (item->program_bytes > 0) {
            add_name(arena, &seen, &names, metric_name(METRIC_SIZE));
        }
    }
    return names;
}

const Run *run_judged_by(Arena *arena, const Run *run, Criteria criteria) {
    Run *copy = NEW(arena, Run);
    *copy = *run;
    copy->criteria = criteria;
    copy->threshold = criteria_threshold(&criteria, run->threshold);
    return copy;
}
