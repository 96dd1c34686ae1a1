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

static int capture_today(Workspace *workspace, const Side *side, Code *code, Error *error) {
    Side today = {.rules = side->rules};
    workspace_capture(workspace, &today);
    *code = today.code;
    return code->snapshot ? 0 : FAIL(error, ERROR_SYSTEM, "--carry: %s", code->remark);
}

int carried_hash(Workspace *workspace, const Side *side, Hash *hash, Error *error) {
    StringList paths = {0};
    StringList entries = {0};
    Code today;
    TRY(list_carried(workspace->arena, &side->plan, &paths, error));
    if (paths.count > 0) {
        TRY(capture_today(workspace, side, &today, error));
        TRY(vcs_list_entries(workspace->repo, workspace->arena, &today, &paths, &entries, error));
    }
    EACH (entry, &entries) {
        hash_add_field(hash, *entry);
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
    Code today;
    TRY(capture_today(workspace, last, &today, error));
    EACH (side, sides) {
        if (!(*side)->own_code.snapshot &&
            vcs_has_commit(workspace->repo, (*side)->code.snapshot)) {
            (*side)->own_code = (*side)->code;
            TRY(vcs_graft(workspace->repo, workspace->arena, &today, &paths, &(*side)->code,
                          error));
        }
    }
    return 0;
}
