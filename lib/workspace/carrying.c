#include "workspace/carrying.h"

#include "base/file.h"
#include "base/path.h"
#include "vcs/graft.h"

static int list_carried(Arena *arena, const Plan *plan, StringList *paths, Error *error) {
    EACH (text, &plan->definition->values[SETTING_CARRY]) {
        const char *path = path_join(arena, plan->folder, *text);
        const char *below = path_inside(plan->root, path);
        if (!file_exists(path)) {
            error_set(error, ERROR_USAGE, "--carry: there is no %s", *text);
            return FAIL_HINT(error, "check the path, or clear it with --carry ''");
        }
        if (text_equal(below, ".")) {
            error_set(error, ERROR_USAGE,
                      "--carry: %s is all of the code, so every side would be the same", *text);
            return FAIL_HINT(error, "name only the benchmark's own driver or data");
        }
        /* What lies outside the project is the same for every side already. */
        if (below) {
            LIST_ADD(arena, paths, below);
        }
    }
    return 0;
}

int sides_carry(Workspace *workspace, const SideList *sides, Error *error) {

    const Side *last = *LIST_LAST(sides);
    StringList paths = {0};
    TRY(list_carried(workspace->arena, &last->plan, &paths, error));
    if (paths.count == 0 || last->in_work_tree || !workspace->repo) {
        return 0;
    }
    Side today = {.rules = last->rules};
    workspace_capture(workspace, &today);
    if (!today.code.snapshot) {
        return FAIL(error, ERROR_SYSTEM, "--carry: %s", today.code.remark);
    }
    EACH (side, sides) {
        if (!(*side)->own_code.snapshot &&
            vcs_has_commit(workspace->repo, (*side)->code.snapshot)) {
            (*side)->own_code = (*side)->code;
            TRY(vcs_graft(workspace->repo, workspace->arena, &today.code, &paths, &(*side)->code,
                          error));
        }
    }
    return 0;
}
