#include "notebook/merging.h"

#include "base/file.h"
#include "base/path.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "notebook/export_file.h"
#include "notebook/run_queries.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_notebook(const Source *source) {
    const char *start = source_peek(source);
    return source_is_binary(source) && db_looks_like_database(start, strlen(start) + 1);
}

bool merging_recognises(const Source *source) {
    return is_notebook(source) || export_file_recognises(source);
}

/* A definition that left this notebook masked is no new one when it comes back. */
static int is_own_definition(Project *project, const Record *record, bool *is_own, Error *error) {
    SCOPED_ARENA(scratch);
    Definition arriving;
    DefinitionList stored = {0};
    if (text_equal(record->type, "definition") &&
        record_definition(&scratch, record_value(record, "definition"), &arriving)) {
        TRY(db_list_definitions_of(project->notebook, &scratch,
                                   record_value(record, "benchmark").text, &stored, error));
    }
    EACH (own, &stored) {
        *is_own = *is_own || project_masks_to(project, own, &arriving);
    }
    return 0;
}

static int merge_record(void *context, const Record *record, Error *error) {
    const Merging *merging = context;
    bool is_own = false;
    if (merging->project->secrets.forms.count > 0) {
        TRY(is_own_definition(merging->project, record, &is_own, error));
    }
    return is_own ? 0 : db_merge_record(merging->merger, record, error);
}

/* SQLite needs a file that it can seek in. */
static int read_notebook_copy(Source *source, const RecordSink *sink, Error *error) {
    SCOPED_ARENA(scratch);
    char *path = path_join(&scratch, path_temporary_folder(), "benchbook-XXXXXX");
    SCOPED_FD int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        return FAIL_ERRNO(error, "cannot make a temporary file in %s", path_temporary_folder());
    }
    int result = source_copy_bytes(source, fd, error) < 0 ? -1 : db_export_file(path, sink, error);
    unlink(path);
    return result;
}

static int read_notebook(Notebook *notebook, Source *source, const RecordSink *sink, Error *error) {
    const char *path = source_path(source);
    if (path && db_is_file(notebook, path)) {
        error_set(error, ERROR_USAGE, "%s is the notebook in use", path);
        return FAIL_HINT(error, "name another to merge into this one");
    }
    struct stat status;
    bool in_place =
        path && !source_is_gzipped(source) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if ((in_place ? db_export_file(path, sink, error) : read_notebook_copy(source, sink, error)) <
        0) {
        error_add_context(error, "cannot merge %s", source_name(source));
        return FAIL_HINT(error,
                         "nothing was imported; `benchbook doctor --notebook FILE` checks it");
    }
    return 0;
}

static int find_work_in_hand(Project *project, const char *benchmark, int64_t *baseline_id,
                             int64_t *open_id, Error *error) {
    Experiment *open = NULL;
    TRY(db_find_open_experiment(project->notebook, project->arena, benchmark, &open, error));
    *open_id = open && text_equal(open->benchmark, benchmark) ? open->id : 0;
    return run_find_baseline(project, benchmark, baseline_id, error);
}

int merging_start(Project *project, Merge *merge, Merging *merging, Error *error) {
    *merging = (Merging){project, .merge = merge};
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    *merge = (Merge){0};
    EACH (benchmark, &benchmarks) {
        MergeShift shift = {{benchmark->name}};
        TRY(find_work_in_hand(project, benchmark->name, &shift.baseline.former_id, &shift.closed_id,
                              error));
        LIST_ADD(project->arena, &merge->shifts, shift);
    }
    return db_merge_start(project->notebook, &merging->merger, error);
}

RecordSink merging_sink(Merging *merging) {
    return (RecordSink){merge_record, .context = merging};
}

int merging_finish(Merging *merging, Error *error) {
    Project *project = merging->project;
    Merge *merge = merging->merge;
    TRY(db_merge_finish(merging->merger, project->arena, &merge->summary, error));
    EACH (shift, &merge->shifts) {
        int64_t open_id = 0;
        TRY(find_work_in_hand(project, shift->baseline.benchmark, &shift->baseline.present_id,
                              &open_id, error));
        shift->closed_id = open_id == shift->closed_id ? 0 : shift->closed_id;
    }
    return 0;
}

void merging_close(Merging *merging) {
    db_merge_close(&merging->merger);
}

int merging_import(Project *project, Source *source, Merge *merge, Error *error) {
    CLEANUP(merging_close) Merging merging = {0};
    TRY(merging_start(project, merge, &merging, error));
    RecordSink sink = merging_sink(&merging);
    if (is_notebook(source)) {
        TRY(read_notebook(project->notebook, source, &sink, error));
    } else {
        TRY(export_file_read(source, &sink, error));
    }
    return merging_finish(&merging, error);
}
