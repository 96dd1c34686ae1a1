#include "notebook/rescue.h"

#include "base/file.h"
#include "base/path.h"
#include "notebook/export_file.h"
#include "notebook/outgoing.h"

#include <unistd.h>

static int write_runs(Project *project, SessionRecord session, const RunList *runs, FILE *out,
                      Error *error) {
    ExportWriter writer;
    Outgoing outgoing = {project};
    RecordSink sink = outgoing_sink(&outgoing, export_writer_start(&writer, project->repo, out));
    TRY(db_export_unstored(project->notebook, session, runs, &sink, error));
    TRY(export_writer_finish(&writer, error));
    outgoing_warn(&outgoing);
    return 0;
}

static int rescue_to(Project *project, SessionRecord session, const RunList *runs, const char *path,
                     Error *error) {
    TRY(folder_create(path_parent(project->arena, path), error));
    SCOPED_STREAM FILE *out = fopen(path, "wxe");
    if (!out) {
        return FAIL_ERRNO(error, "cannot write %s", path);
    }
    file_give_to_folder_owner(path);
    if (write_runs(project, session, runs, out, error) < 0) {
        unlink(path);
        return FAIL_CONTEXT(error, "%s", path);
    }
    return 0;
}

int rescue_runs(Project *project, SessionRecord session, const RunList *runs, const char **path,
                Error *error) {
    Arena *arena = project->arena;
    const char *const folders[] = {path_state_folder(arena), path_temporary_folder(),
                                   project->folder};
    const char *name = text_printf(arena, "benchbook-rescue-%.8s.jsonl", (*LIST_LAST(runs))->uid);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        *path = folders[i] ? path_join(arena, folders[i], name) : NULL;
        if (*path && rescue_to(project, session, runs, *path, error) == 0) {
            return 0;
        }
    }
    *path = NULL;
    return -1;
}
