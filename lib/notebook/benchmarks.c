#include "notebook/benchmarks.h"

#include "notebook/project_file.h"

int project_benchmark(Project *project, const char **name, Error *error) {
    *name = project->benchmark;
    return project_find_benchmark(project, name, error);
}

int project_find_benchmark(Project *project, const char **name, Error *error) {
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    StringList names = {0};
    EACH (benchmark, &benchmarks) {
        LIST_ADD(project->arena, &names, benchmark->name);
    }
    if (names.count == 0) {
        error_set(error, ERROR_USAGE, "the notebook has no benchmark yet");
        return FAIL_HINT(error, "time something first: %s", project_first_command(project));
    }
    *name = *name ? *name : names.items[0];
    if (strings_contain(&names, *name)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "there is no benchmark called '%s'", *name);
    FileBenchmarkList saved;
    if (project_file_load(project, &saved, IGNORED_ERROR) == 0 &&
        file_benchmark_find(&saved, *name)) {
        error_set(error, ERROR_USAGE, "the notebook has no run of '%s' yet", *name);
        return FAIL_HINT(error, "time it first: benchbook run %s", *name);
    }
    const char *nearest = strings_nearest(&names, *name);
    if (nearest) {
        return FAIL_HINT(error, "did you mean '%s'?", nearest);
    }
    return FAIL_HINT(error, "the notebook has %s", strings_summarise(project->arena, &names, 8));
}

int project_named_benchmark(Project *project, const char **name, Error *error) {
    *name = project->benchmark;
    return *name ? project_find_benchmark(project, name, error) : 0;
}

const Definition *benchmarks_definition(const BenchmarkList *known, const char *name) {
    EACH (benchmark, known) {
        if (text_equal(benchmark->name, name)) {
            return benchmark->definition;
        }
    }
    return NULL;
}
