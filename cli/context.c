#include "cli/context.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/output.h"
#include "cli/project_file.h"
#include "db/benchmarks.h"

#include <stdlib.h>
#include <unistd.h>

static const char notebook_outside_git[] = ".benchbook/notebook.db";

/* The nearest folder that has a notebook, else `folder` itself. */
static const char *find_holder(Arena *arena, const char *folder) {
    for (const char *above = folder;; above = path_parent(arena, above)) {
        if (file_exists(path_join(arena, above, notebook_outside_git))) {
            return above;
        }
        if (text_equal(above, "/")) {
            return folder;
        }
    }
}

/* Absolute, with the links among its folders resolved as the system would. */
static const char *named_path(const Context *context, const char *named) {
    Arena *arena = context->arena;
    const char *name = path_name(named);
    const char *folder = path_real(arena, text_printf(arena, "%.*s.", (int)(name - named), named));
    return folder ? path_join(arena, folder, name) : path_join(arena, context->folder, named);
}

int context_locate(Context *context, const char *notebook_option, Error *error) {
    Arena *arena = context->arena;
    if (text_equal(notebook_option, "")) {
        error_set(error, ERROR_USAGE, "--notebook needs the name of a file");
        return FAIL_HINT(error, "leave it out to use this project's notebook");
    }
    context->folder = path_real(arena, ".");
    if (!context->folder) {
        error_set_errno(error, "cannot find the current folder");
        return FAIL_HINT(error, "change to a folder that exists");
    }
    context->repo = vcs_open(context->folder);
    const char *named = notebook_option ? notebook_option : getenv("BENCHBOOK_NOTEBOOK");
    if (!text_is_empty(named)) {
        context->notebook_path = named_path(context, named);
    } else if (context->repo) {
        context->notebook_path =
            path_join(arena, vcs_common_dir(context->repo), "benchbook/notebook.db");
    } else {
        context->notebook_path =
            path_join(arena, find_holder(arena, context->folder), notebook_outside_git);
    }
    context->root = context->repo ? vcs_work_tree(context->repo) : NULL;
    if (!context->root) {
        const char *parent = path_parent(arena, context->notebook_path);
        bool held = text_equal(path_name(parent), ".benchbook");
        context->root = held ? path_parent(arena, parent) : "/";
    }
    return 0;
}

void context_release(Context *context) {
    if (context->notebook) {
        db_close(&context->notebook);
    }
    if (context->repo) {
        vcs_close(&context->repo);
    }
}

int context_stream(Context *context, FILE **stream, Error *error) {
    TRY(output_open(context->output, error));
    *stream = context->output->stream;
    return 0;
}

int context_notebook(Context *context, Notebook **notebook, Error *error) {
    if (!context->notebook) {
        TRY(db_open(context->notebook_path, &context->notebook, error));
    }
    *notebook = context->notebook;
    return 0;
}

const char *context_first_command(const Context *context) {
    const char *path = project_file_path(context);
    return path && file_exists(path) ? "benchbook run --all" : "benchbook run -- COMMAND [ARG]...";
}

int context_benchmark(Context *context, const char **name, Error *error) {
    *name = option_value(context, "benchmark");
    return context_find_benchmark(context, name, error);
}

int context_find_benchmark(Context *context, const char **name, Error *error) {
    Notebook *notebook;
    BenchmarkList benchmarks = {0};
    TRY(context_notebook(context, &notebook, error));
    TRY(db_list_benchmarks(notebook, context->arena, &benchmarks, error));
    StringList names = {0};
    EACH (benchmark, &benchmarks) {
        LIST_ADD(context->arena, &names, benchmark->name);
    }
    if (names.count == 0) {
        error_set(error, ERROR_USAGE, "the notebook has no benchmark yet");
        return FAIL_HINT(error, "time something first: %s", context_first_command(context));
    }
    *name = *name ? *name : names.items[0];
    if (strings_contain(&names, *name)) {
        return 0;
    }
    error_set(error, ERROR_USAGE, "there is no benchmark called '%s'", *name);
    FileBenchmarkList saved;
    Error unreadable;
    if (project_file_load(context, &saved, &unreadable) == 0 && project_file_find(&saved, *name)) {
        error_set(error, ERROR_USAGE, "the notebook has no run of '%s' yet", *name);
        return FAIL_HINT(error, "time it first: benchbook run %s", *name);
    }
    const char *nearest = strings_nearest(&names, *name);
    if (nearest) {
        return FAIL_HINT(error, "did you mean '%s'?", nearest);
    }
    return FAIL_HINT(error, "the notebook has %s", strings_summarise(context->arena, &names, 8));
}

void context_say(const char *format, ...) {
    SCOPED_ARENA(scratch);
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vprintf(&scratch, format, arguments);
    va_end(arguments);
    terminal_remark(&(Terminal){0}, TONE_PLAIN, NULL, text, stderr);
}
