#include "model/run.h"

#include "base/random.h"

#include <math.h>

const char *const metric_names[METRIC_COUNT] = {
    "wall_ns",
    "user_ns",
    "sys_ns",
    "max_rss_bytes",
    "minor_faults",
    "major_faults",
    "voluntary_switches",
    "involuntary_switches",
    "cycles",
    "instructions",
};
const char *const output_state_names[4] = {"unchecked", "same", "changed", "uncheckable"};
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

Sample sample_of_time(int32_t round, double wall_ns) {
    Sample sample = {.round = round, .exit = NO_EXIT};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        sample.metrics[metric] = NAN;
    }
    sample.metrics[METRIC_WALL] = wall_ns;
    return sample;
}

Run *run_new(Arena *arena, const char *benchmark, RunRole role) {
    Run *run = NEW(arena, Run);
    *run = (Run){.uid = random_uid(arena),
                 .benchmark = benchmark,
                 .role = role,
                 .status = RUN_COMPLETE,
                 .executable.bytes = NAN,
                 .machine = machine_unknown(),
                 .attempt = 1,
                 .alpha = NAN,
                 .seed = NAN};
    return run;
}

Reported reported_nothing(void) {
    return (Reported){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

Case *run_add_case(Arena *arena, Run *run, const char *name) {
    LIST_ADD(arena, &run->cases,
             (Case){.name = name, .work = NAN, .tick_ns = NAN, .reported = reported_nothing()});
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

NumberList case_values(Arena *arena, const Case *item, Metric metric) {
    NumberList values = {.items = NEW_ARRAY(arena, double, item->samples.count),
                         .capacity = item->samples.count};
    EACH (sample, &item->samples) {
        if (!sample->failed && !isnan(sample->metrics[metric])) {
            values.items[values.count++] = sample->metrics[metric];
        }
    }
    return values;
}

size_t case_failures(const Case *item) {
    size_t failures = 0;
    EACH (sample, &item->samples) {
        failures += sample->failed;
    }
    return failures;
}
