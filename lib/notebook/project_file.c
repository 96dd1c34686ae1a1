#include "notebook/project_file.h"

#include "base/file.h"
#include "base/path.h"
#include "base/replacement.h"
#include "import/benchmarks_file.h"
#include "vcs/history.h"

int project_file_load(Project *project, FileBenchmarkList *benchmarks, Error *error) {
    *benchmarks = (FileBenchmarkList){0};
    const char *path = project_file_path(project);
    if (!path || !file_exists(path)) {
        return 0;
    }
    SCOPED_SOURCE(source);
    TRY(source_open(path_relative(project->arena, project->folder, path), &source, error));
    return benchmarks_file_read(project->arena, source, benchmarks, error);
}

int project_file_load_old(Project *project, const Code *code, OldProjectFile *file, Error *error) {
    const char *name = path_name(project_file_path(project));
    SCOPED_BUFFER(text);
    SCOPED_SOURCE(source);
    Error damage;
    *file = (OldProjectFile){0};
    TRY(vcs_read_file(project->repo, code->snapshot, name, &text, &file->is_known, error));
    if (file->is_known &&
        (source_open_memory(name, buffer_text(&text), text.length, &source, &damage) < 0 ||
         benchmarks_file_read(project->arena, source, &file->benchmarks, &damage) < 0)) {
        *file = (OldProjectFile){.unreadable = text_copy(project->arena, damage.message)};
    }
    return 0;
}

/* A command may hold bytes that are not UTF-8, and JSON cannot. */
static int check_reads_back(const Buffer *text, const FileBenchmarkList *benchmarks, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_SOURCE(source);
    FileBenchmarkList read;
    TRY(source_open_memory("benchbook.json", text->data, text->length, &source, error));
    TRY(benchmarks_file_read(&scratch, source, &read, error));
    EACH (benchmark, benchmarks) {
        const FileBenchmark *twin = file_benchmark_find(&read, benchmark->name);
        if (!twin || !definition_identical(&twin->definition, &benchmark->definition)) {
            error_set(error, ERROR_USAGE, "%s cannot be saved: it holds text that is not UTF-8",
                      benchmark->name);
            return FAIL_HINT(error, "rename the file that it names, or move the text to a script");
        }
    }
    return 0;
}

int project_file_store(Project *project, const FileBenchmarkList *benchmarks, Error *error) {
    const char *path = project_file_path(project);
    if (!path) {
        error_set(error, ERROR_USAGE, "there is no project here to hold benchbook.json");
        return FAIL_HINT(error, "run this in a git repository, or without naming a notebook");
    }
    SCOPED_BUFFER(text);
    benchmarks_file_write(benchmarks, &text);
    TRY(check_reads_back(&text, benchmarks, error));
    SCOPED_REPLACEMENT(file);
    TRY(replacement_open(&file, path, error));
    fputs(text.data, file.stream);
    return replacement_commit(&file, error);
}
