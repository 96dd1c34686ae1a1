#include "workspace/workspace.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "measure/signals.h"
#include "workspace/file_kinds.h"

#include <math.h>

void workspace_open(Workspace *workspace, Arena *arena, Repo *repo, const char *root,
                    Display display) {
    *workspace = (Workspace){arena, repo, root, display,
                             .executor = {arena, {display.tick, display.context}}};
    signals_catch();
}

void workspace_close(Workspace *workspace) {
    executor_close(&workspace->executor);
}

void workspace_show(const Workspace *workspace, Position position) {
    if (workspace->display.move) {
        workspace->display.move(workspace->display.context, position);
    }
}

void workspace_capture(Workspace *workspace, Side *side) {
    if (!workspace->repo) {
        return;
    }
    SnapshotRules rules = side->rules;
    rules.left_out.capacity = 0; /* so that adding copies the side's */
    EACH (product, &workspace->products) {
        LIST_ADD(workspace->arena, &rules.left_out, product->path);
    }
    side->code = (Code){0};
    workspace->untracked = (StringList){0};
    vcs_capture(workspace->repo, workspace->arena, &rules, &side->code, &workspace->untracked);
    workspace->has_untracked = true;
}

void workspace_note_products(Workspace *workspace, const char *since, bool by_build) {
    Arena *arena = workspace->arena;
    StringList now = {0};
    Error ignored;
    if (!workspace->has_untracked ||
        vcs_list_untracked(workspace->repo, arena, &now, &ignored) < 0) {
        return;
    }
    Map before = map_of(arena, &workspace->untracked);
    EACH (path, &now) {
        bool written = !map_find(&before, *path, NULL) ||
                       file_modified_at(path_join(arena, workspace->root, *path)) >
                           timestamp_to_seconds(since);
        /* Source that appears during a long run was more likely saved from an editor. */
        if (written && (by_build || !file_is_source(*path))) {
            LIST_ADD(arena, &workspace->products, (Product){*path, by_build});
        }
    }
    workspace->untracked = now;
}
