#include "session/check_measuring.h"

#include "session/benchmark.h"

static int measure_alone(Project *project, Request request, GateEntry *entry, Error *error) {
    GateTrial trial = {&entry->rules, .is_alone = true};
    request.benchmark = entry->name;
    request.sampling.budget_ns = 0; /* which was for rounds, and here would be for each case */
    int result = benchmark_measure_for_gate(project, &request, &trial, error);
    if (trial.owns_no_case) {
        entry->has_nothing = true;
        return 0;
    }
    entry->is_untouched &= result == 0;
    entry->alone = result == 0 ? trial.run : NULL;
    entry->run = entry->run && result == 0 ? entry->run : trial.run;
    return result;
}

static StringList without(Arena *arena, const StringList *names, const char *unwanted) {
    StringList rest = {0};
    EACH (name, names) {
        if (!text_equal(*name, unwanted)) {
            LIST_ADD(arena, &rest, *name);
        }
    }
    return rest;
}

int check_measure(Project *project, const Request *asked, CheckNeeds needs, GateEntry *entry,
                  Error *error) {
    Arena *arena = project->arena;
    bool is_new = needs.is_new;
    Request request = *asked;
    Request of_new = request;
    of_new.sampling.cases = (StringList){0};
    /* One new input that the base cannot read must not take the other cases out of the gate. */
    while (!is_new) {
        GateTrial trial = {&entry->rules, .may_skip_rounds = !needs.needs_samples};
        request.benchmark = entry->name;
        int result = benchmark_measure_for_gate(project, &request, &trial, error);
        entry->name = trial.benchmark ? trial.benchmark : entry->name;
        entry->run = trial.run;
        entry->is_untouched = result == 0 && trial.skipped_rounds;
        entry->took_todays_build = trial.took_todays_build;
        if (trial.owns_no_case) {
            entry->gone = trial.gone;
            entry->has_nothing = !trial.gone;
            return 0;
        }
        if (result == 0) {
            return entry->base_failure ? measure_alone(project, of_new, entry, error) : 0;
        }
        if (!trial.base_is_broken || strings_contain(&of_new.sampling.cases, trial.broken_case)) {
            return -1;
        }
        if (!entry->base_failure) {
            entry->base_failure = text_copy(arena, error->message);
        }
        request.sampling.cases = without(arena, &trial.cases, trial.broken_case);
        is_new = !trial.broken_case || request.sampling.cases.count == 0;
        LIST_ADD(arena, &of_new.sampling.cases, trial.broken_case);
    }
    return measure_alone(project, *asked, entry, error);
}
