#include "notebook/result_file.h"

#include "base/file.h"
#include "notebook/merging.h"

int result_file_read(Arena *arena, const TableOptions *options, Source *source, Run **run,
                     Error *error) {
    if (merging_recognises(source)) {
        error_set(error, ERROR_USAGE, "%s holds a notebook's records, not one run's results",
                  source_name(source));
        return FAIL_HINT(error, "merge it with `benchbook import`, then name its runs");
    }

    return timings_read(arena, source, options, run, error);
}

int result_file_open(const char *path, Source **source, Error *error) {
    if (file_is_folder(path)) {
        error_set(error, ERROR_SYSTEM, "%s is a folder", path);
        return FAIL_HINT(error, "name the files in it; criterion.rs keeps its samples in "
                                "target/criterion/NAME/new/sample.json");
    }
    return source_open(path, source, error);
}

int result_file_load(Arena *arena, const TableOptions *options, const char *path, Run **run,
                     Error *error) {
    SCOPED_SOURCE(source);
    TRY(result_file_open(path, &source, error));
    return result_file_read(arena, options, source, run, error);
}
