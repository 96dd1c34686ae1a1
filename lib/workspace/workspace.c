#include "workspace/workspace.h"

#include "base/clock.h"
#include "base/path.h"
#include "measure/signals.h"
#include "workspace/contents.h"
#include "workspace/namespace.h"

void workspace_open(Workspace *workspace, Arena *arena, Repo *repo, const char *root,
                    Display display) {
    *workspace = (Workspace){arena, repo, root, display,
                             .executor = {arena, {display.tick, display.context}}};
    signals_catch();
}

void workspace_close(Workspace *workspace) {
    executor_close(&workspace->executor);
    checkout_close(&workspace->todays_files);
}

void workspace_show(const Workspace *workspace, Position position) {
    if (workspace->display.move) {
        workspace->display.move(workspace->display.context, position);
    }
}

static void look_at_untracked(Workspace *workspace) {
    workspace->untracked_files = (Listing){0};
    EACH (path, &workspace->untracked) {
        listing_add(workspace->arena, &workspace->untracked_files,
                    listing_look(workspace->root, *path));
    }
}

void workspace_keep(Workspace *workspace, Code *code) {
    Error trouble;
    if (code->snapshot && vcs_keep(workspace->repo, code, &trouble) < 0) {
        code->remark = text_printf(workspace->arena, "%s%sthe snapshot may not survive git gc: %s",
                                   code->remark ? code->remark : "", code->remark ? "; " : "",
                                   trouble.message);
    }
}

SnapshotRules workspace_rules(Workspace *workspace, const Side *side) {
    SnapshotRules rules = side->rules;
    rules.left_out.capacity = 0; /* so that adding copies the side's */
    EACH (product, &workspace->products) {
        LIST_ADD(workspace->arena, &rules.left_out, product->path);
    }
    return rules;
}

void workspace_capture(Workspace *workspace, Side *side) {
    if (!workspace->repo) {
        return;
    }
    SnapshotRules rules = workspace_rules(workspace, side);
    if (!workspace->is_captured) {
        workspace->captured_at = workspace->built_at = clock_wall_seconds();
    }
    side->code = (Code){0};
    workspace->untracked = (StringList){0};
    vcs_capture(workspace->repo, workspace->arena, &rules, &side->code, &workspace->untracked);
    workspace_keep(workspace, &side->code);
    look_at_untracked(workspace);
    workspace->today = side->code;
    workspace->is_captured = true;
}

/* Source that appears during a long run was more likely saved from an editor. */
static bool seems_saved_by_hand(const Workspace *workspace, const char *path) {
    const char *whole = path_join(workspace->arena, workspace->root, path);
    return contents_are_source(whole) || contents_are_script(whole);
}

void workspace_note_products(Workspace *workspace, bool by_build) {
    Arena *arena = workspace->arena;
    StringList now = {0};
    if (!workspace->is_captured ||
        vcs_list_untracked(workspace->repo, arena, &now, IGNORED_ERROR) < 0) {
        return;
    }
    Listing before = workspace->untracked_files;
    workspace->untracked = now;
    look_at_untracked(workspace);
    EACH (file, &workspace->untracked_files.files) {
        const ListedFile *then = listing_find(&before, file->path);
        if ((!then || then->version != file->version) &&
            (by_build || !seems_saved_by_hand(workspace, file->path))) {
            LIST_ADD(arena, &workspace->products, (Product){file->path, by_build});
        }
    }
}

void workspace_blame_mount(Workspace *workspace, const Side *side) {
    if (side->copy && side->copy->view.namespace) {
        workspace->place = COPIES_UNFIT;
    }
}

bool workspace_gives_up_mounts(Workspace *workspace) {
    if (workspace->place != COPIES_UNFIT || signals_caught()) {
        return false;
    }
    workspace->place = COPIES_MOVED;
    return true;
}

void workspace_checkup(Arena *arena, Checkup *checkup) {
    bool needs_users = false;
    Error error;
    if (namespace_try(&needs_users, &error) < 0) {
        checkup->namespaces =
            (Facility){text_copy(arena, error.message), text_copy(arena, error.hint)};
    }
    Strace strace = {0};
    strace_try(arena, &strace);
    checkup->tracing = (Facility){strace.problem, strace.remedy};
}
