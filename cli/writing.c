#include "cli/writing.h"

#include "db/benchmarks.h"
#include "db/experiments.h"

#include <string.h>

int writing_check_text(const char *what, const char *text, Error *error) {
    if (text[strspn(text, " \t\r\n")]) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "the %s is empty", what);
    return FAIL_HINT(error, "write a sentence, in quotes");
}

int writing_open_experiment(Context *context, Experiment **experiment, Error *error) {
    Notebook *notebook = NULL;
    TRY(context_notebook(context, &notebook, error));
    BenchmarkList benchmarks;
    TRY(db_list_benchmarks(notebook, context->arena, &benchmarks, error));
    bool is_named = option_given(context, "benchmark");
    const char *benchmark = NULL;
    if (is_named || benchmarks.count > 0) {
        TRY(context_benchmark(context, &benchmark, error));
    }
    TRY(db_find_open_experiment(notebook, context->arena, benchmark, experiment, error));
    return *experiment || is_named
               ? 0
               : db_find_open_experiment(notebook, context->arena, NULL, experiment, error);
}

Cell writing_note_subject(Arena *arena, const Note *note) {
    return note->run_id ? cell_id(arena, 'r', note->run_id)
                        : cell_id(arena, 'e', note->experiment_id);
}
