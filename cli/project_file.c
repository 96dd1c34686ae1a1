#include "cli/project_file.h"

#include "base/file.h"
#include "base/path.h"
#include "db/goals.h"
#include "import/benchmarks_file.h"

const char *project_file_path(const Context *context) {
    return text_equal(context->root, "/")
               ? NULL
               : path_join(context->arena, context->root, "benchbook.json");
}

int project_file_load(Context *context, FileBenchmarkList *benchmarks, Error *error) {
    *benchmarks = (FileBenchmarkList){0};
    const char *path = project_file_path(context);
    if (!path || !file_exists(path)) {
        return 0;
    }
    SCOPED_SOURCE(source);
    TRY(source_open(path_relative(context->arena, context->folder, path), &source, error));
    return benchmarks_file_read(context->arena, source, benchmarks, error);
}

/* A command may hold bytes that are not UTF-8, and JSON cannot. */
static int check_reads_back(const Buffer *text, const FileBenchmarkList *benchmarks, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_SOURCE(source);
    FileBenchmarkList read;
    TRY(source_open_memory("benchbook.json", text->data, text->length, &source, error));
    TRY(benchmarks_file_read(&scratch, source, &read, error));
    EACH (benchmark, benchmarks) {
        const FileBenchmark *twin = project_file_find(&read, benchmark->name);
        if (!twin || !definition_equal(&twin->definition, &benchmark->definition)) {
            error_set(error, ERROR_USAGE, "%s cannot be saved: it holds text that is not UTF-8",
                      benchmark->name);
            return FAIL_HINT(error, "rename the file that it names, or move the text to a script");
        }
    }
    return 0;
}

int project_file_store(Context *context, const FileBenchmarkList *benchmarks, Error *error) {
    const char *path = project_file_path(context);
    if (!path) {
        error_set(error, ERROR_USAGE, "there is no project here to hold benchbook.json");
        return FAIL_HINT(error, "run this in a git repository, or without naming a notebook");
    }
    SCOPED_BUFFER(text);
    benchmarks_file_write(benchmarks, &text);
    TRY(check_reads_back(&text, benchmarks, error));
    const char *target = path_real(context->arena, path);
    struct stat status;
    mode_t mode = stat(path, &status) == 0 ? status.st_mode & ACCESSPERMS : 0666;
    return file_write(target ? target : path, text.data, text.length, mode, error);
}

FileBenchmark *project_file_find(const FileBenchmarkList *benchmarks, const char *name) {
    EACH (benchmark, benchmarks) {
        if (text_equal(benchmark->name, name)) {
            return benchmark;
        }
    }
    return NULL;
}

static bool is_replaced(const Goal *goal, const GoalList *newer) {
    EACH (other, newer) {
        if (other->id != 0 && goals_ask_the_same(other, goal)) {
            return true;
        }
    }
    return false;
}

int project_goals(Context *context, const char *benchmark, GoalList *goals, Error *error) {
    Notebook *notebook = NULL;
    FileBenchmarkList saved;
    *goals = (GoalList){0};
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_goals(notebook, context->arena, benchmark, goals, error));
    TRY(project_file_load(context, &saved, error));
    const FileBenchmark *entry = project_file_find(&saved, benchmark);
    for (size_t i = 0; entry && i < entry->goals.count; i++) {
        if (!is_replaced(&entry->goals.items[i], goals)) {
            LIST_ADD(context->arena, goals, entry->goals.items[i]);
        }
    }
    return 0;
}
