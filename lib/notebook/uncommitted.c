#include "notebook/uncommitted.h"

#include "notebook/code_change.h"
#include "notebook/work_tree.h"

int uncommitted_find(Project *project, const Run *run, Uncommitted *found, Error *error) {
    Arena *arena = project->arena;
    *found = (Uncommitted){0};
    Code now;
    const char *measured = NULL;
    TRY(work_tree_capture(project, run->definition, &now, error));
    TRY(code_locate(project, arena, &run->code, &measured, error));
    if (!now.snapshot || !measured) {
        return 0;
    }
    StringList untracked = code_untracked_files(arena, &now);
    StringList once_untracked = code_untracked_files(arena, &run->code);
    StringList changed;
    TRY(vcs_changed_paths(project->repo, arena, measured, now.snapshot, &changed, error));
    EACH (path, &changed) {
        if (strings_contain(&run->files_read, *path) ||
            !(strings_contain(&untracked, *path) || strings_contain(&once_untracked, *path))) {
            LIST_ADD(arena, &found->edited, *path);
        }
    }
    EACH (path, &run->files_read) {
        if (strings_contain(&untracked, *path)) {
            LIST_ADD(arena, &found->untracked, *path);
        }
    }
    return 0;
}
