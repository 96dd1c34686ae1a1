#include "notebook/criteria_choice.h"

#include "notebook/benchmark_choice.h"
#include "notebook/run_queries.h"

enum {
    MOST_LISTED = 40
};

/* A benchmark that is watched has no definition to remember its metric. */
static int criteria_of_watching(Project *project, const char *benchmark, Criteria *criteria,
                                Error *error) {
    Run *last = NULL;
    TRY(run_load_first(project, project->arena, runs_last(benchmark), RUN_WITHOUT_SAMPLES, &last,
                       error));
    if (last && last->streams.count > 0) {
        *criteria = last->criteria;
    }
    return 0;
}

int criteria_of_benchmark(Project *project, const char *benchmark, Criteria *criteria,
                          Error *error) {
    const Definition *definition = NULL;
    TRY(benchmark_find_definition(project, benchmark, &definition, error));
    *criteria = criteria_of(definition);
    if (benchmark && !definition) {
        TRY(criteria_of_watching(project, benchmark, criteria, error));
    }
    return criteria_check(criteria, error);
}

Criteria criteria_amended(Criteria criteria, const Amendment *amendment) {
    Criteria given = criteria_of(&amendment->settings);
    return (Criteria){amendment->given[SETTING_JUDGE] ? given.judged : criteria.judged,
                      amendment->given[SETTING_LIMIT] ? given.limits : criteria.limits,
                      amendment->given[SETTING_THRESHOLD] ? given.threshold : criteria.threshold};
}

Criteria criteria_with_threshold(Arena *arena, Criteria criteria, double threshold) {
    criteria.threshold = text_printf(arena, "%.12g%%", threshold * 100);
    return criteria;
}

int criteria_require_metric(Arena *arena, const Run *run, const char *what, const char *name,
                            Error *error) {
    StringList names = run_metric_names(arena, run);
    if (strings_contain(&names, name)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "%s: there is no metric '%s' here; those at hand are %s", what,
              name, strings_summarise(arena, &names, MOST_LISTED));
    const char *nearest = strings_nearest(&names, name);
    if (nearest) {
        return FAIL_HINT(error, "did you mean %s?", nearest);
    }
    if (metric_built_in(name) == &built_in_metrics[METRIC_CYCLES]) {
        return FAIL_HINT(error, "it takes hardware counters; instructions can be simulated");
    }
    return FAIL_HINT(error, "run's --metric takes a figure from the output, and its --writes PATH "
                            "gives size:PATH");
}

int criteria_require_metrics(Arena *arena, const Run *run, Error *error) {
    StringList names = criteria_metrics(arena, &run->criteria);
    EACH (name, &names) {
        TRY(criteria_require_metric(arena, run, name == names.items ? "--judge" : "--limit", *name,
                                    error));
    }
    return 0;
}
