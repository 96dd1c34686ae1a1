#include "workspace/preparation.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/path.h"
#include "measure/signals.h"
#include "workspace/file_kinds.h"
#include "workspace/guard.h"

#include <math.h>
#include <string.h>

static int build(Workspace *workspace, const Placement *placement, const char *doing,
                 Error *error) {
    workspace_show(workspace, (Position){.doing = doing, .remaining_ns = NAN});
    return executor_hook(&workspace->executor, &(Turn){placement->plan}, SETTING_BUILD,
                         placement_hook(workspace->arena, placement, SETTING_BUILD, NULL), error);
}

static int build_in_work_tree(Workspace *workspace, Side *side, Error *error) {
    if (!definition_get(side->plan.definition, SETTING_BUILD)) {
        return 0;
    }
    Map before = map_of(workspace->arena, &workspace->untracked);
    size_t known = workspace->products.count;
    const char *started_at = timestamp_now(workspace->arena);
    TRY(build(workspace, &side->placement, "building", error));
    workspace_note_products(workspace, started_at, true);
    /* The snapshot may have taken a product of an earlier build for source. */
    for (size_t i = known; i < workspace->products.count; i++) {
        if (map_find(&before, workspace->products.items[i].path, NULL)) {
            workspace_capture(workspace, side);
            break;
        }
    }
    return side_hash_inputs(workspace->arena, side, error);
}

/* What the work tree has beside its code, other than what builds and commands wrote. */
static int list_outside(Workspace *workspace, Side *side, Error *error) {
    Arena *arena = workspace->arena;

    if (!workspace->has_untracked) {
        TRY(vcs_list_untracked(workspace->repo, arena, &workspace->untracked, error));
        workspace->has_untracked = true;
    }
    StringList *outside = &side->sharing.outside;
    TRY(vcs_list_ignored(workspace->repo, arena, outside, error));
    Map products = map_of(arena, &side->rules.left_out);
    Map environments = {0};
    EACH (path, &workspace->untracked) {
        /* A virtualenv that nobody told git to ignore is still one thing. */
        const char *top = text_copy_part(arena, *path, strcspn(*path, "/"));
        size_t is_environment = 0;
        if (!map_find(&environments, top, &is_environment)) {
            is_environment = folder_holds_dependencies(path_join(arena, workspace->root, top));
            map_put(arena, &environments, top, is_environment);
            if (is_environment) {
                LIST_ADD(arena, outside, top);
            }
        }
        if (!is_environment && !map_find(&products, *path, NULL)) {
            LIST_ADD(arena, outside, *path);
        } else if (!is_environment) {
            LIST_ADD(arena, &side->sharing.products, *path);
        }
    }
    return 0;
}

typedef struct {
    Workspace *workspace;
    Side *side;
    const char *doing;
} CopyBuild;

static int build_copy(void *context, const char *root, const StringList *environment,
                      Error *error) {
    const CopyBuild *job = context;
    TRY(sharing_link_dependencies(job->workspace->arena, &job->side->sharing, root, error));
    Placement placement = {.plan = &job->side->plan, .copy = root, .environment = *environment};
    CLEANUP(guard_stop) Guard guard = {0};
    guard_watch_build(&guard, job->workspace, &placement);
    int result = build(job->workspace, &placement, job->doing, error);
    return guard_check_build(&guard, error) | result;
}

/* A folder of dependencies changes when something is installed or removed, and so may the build. */
static StringList build_depends(Arena *arena, const Side *side) {
    static const Setting used[] = {SETTING_FOLDER, SETTING_ENV};
    StringList depends = {0};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        EACH (value, &side->plan.definition->values[used[i]]) {
            LIST_ADD(arena, &depends, *value);
        }
    }
    EACH (entry, &side->sharing.outside) {
        const char *path = path_join(arena, side->plan.root, *entry);
        if (folder_holds_dependencies(path)) {
            LIST_ADD(arena, &depends, sharing_dependencies_stamp(arena, path));
        }
    }
    return depends;
}

static int build_in_copy(Workspace *workspace, Side *side, Error *error) {
    Arena *arena = workspace->arena;
    if (!side->code.snapshot || !workspace->repo || !vcs_work_tree(workspace->repo)) {
        return FAIL(error, ERROR_USAGE, "%s",
                    workspace->repo ? "git has no record of that code"
                                    : "this is not a git repository");
    }
    if (!vcs_has_commit(workspace->repo, side->code.snapshot)) {
        error_set(error, ERROR_USAGE, "this repository lacks the commit %.12s",
                  side->code.snapshot);
        return FAIL_HINT(
            error, "fetch it from where it was measured; snapshots are under refs/benchbook/");
    }
    side->sharing = (Sharing){&side->plan, workspace->busy_times};
    TRY(list_outside(workspace, side, error));
    CopyBuild job = {workspace, side, text_printf(arena, "building %s", side->title)};
    ScratchRecipe recipe = {&side->code,
                            definition_get(side->plan.definition, SETTING_BUILD),
                            build_depends(arena, side),
                            build_copy,
                            &job,
                            definition_get(side->plan.definition, SETTING_FOLDER)};
    TRY(scratch_acquire(workspace->repo, &recipe, &side->scratch, error));
    side->placement.copy = text_copy(arena, scratch_root(side->scratch));
    side->placement.environment = scratch_environment(arena);
    EACH (path, scratch_products(side->scratch)) {
        LIST_ADD(arena, &workspace->products, (Product){text_copy(arena, *path), true});
    }
    return sharing_complete(arena, &side->sharing, side->placement.copy, error);
}

/* The very same files, even where this side's command runs in another folder. */
static void share_inputs(Arena *arena, const Side *from, Side *side) {
    for (size_t i = 0; i < side->plan.inputs.count; i++) {
        FileRecord *input = &side->plan.inputs.items[i];
        *input = from->plan.inputs.items[i];
        if (!text_equal(side->plan.folder, from->plan.folder)) {
            input->path = path_join(arena, from->plan.folder, input->path);
        }
    }
}

static int prepare_beside_others(Workspace *workspace, Side *side, Error *error) {
    const char *way_back = sharing_way_back(workspace->arena, &side->plan);
    if (way_back) {
        error_set(error, ERROR_USAGE, "%s", way_back);
        return FAIL_HINT(error, "run the code from its folder, with the package not installed and "
                                "--env PYTHONPATH=src");
    }
    if (build_in_copy(workspace, side, error) == 0 &&
        side_check(workspace->arena, side, error) == 0) {
        return 0;
    }
    if (error->kind == ERROR_COMMAND && !side->scratch) {
        error_set_hint(error,
                       "--build must work in a clean checkout: have it do every step, as in 'cmake "
                       "-B build && cmake --build build', and `git add` what it needs");
    }
    return FAIL_CONTEXT(error, "%s", side->title);
}

static void find_differing(Workspace *workspace, const SideList *sides, const Side *today) {
    workspace->differing = (StringList){0};
    EACH (side, sides) {
        StringList paths = {0};
        Error ignored; /* a missing commit is for the checkout to explain */
        if (workspace->repo && !(*side)->in_work_tree && *side != today &&
            !code_same(&(*side)->code, &today->code)) {
            vcs_changed_paths(workspace->repo, workspace->arena, (*side)->code.snapshot,
                              today->code.snapshot, &paths, &ignored);
        }
        EACH (path, &paths) {
            LIST_ADD(workspace->arena, &workspace->differing, *path);
        }
    }
}

int sides_prepare(Workspace *workspace, const SideList *sides, Side **failed, Error *error) {
    Side *today = *failed = *LIST_LAST(sides);
    if (today->in_work_tree) {
        TRY(build_in_work_tree(workspace, today, error));
    }
    find_differing(workspace, sides, today);
    EACH (each, sides) {
        Side *side = *failed = *each;
        share_inputs(workspace->arena, today, side);
        if (side->in_work_tree) {
            side->code = today->code;
        } else if (sides->count > 1) {
            TRY(prepare_beside_others(workspace, side, error));
            continue;
        } else {
            TRY(build_in_copy(workspace, side, error));
        }
        TRY(side_check(workspace->arena, side, error));
    }
    return 0;
}
