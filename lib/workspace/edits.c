#include "workspace/edits.h"

#include "base/clock.h"
#include "base/path.h"

static bool is_whole(const Observation *observation) {
    return observation && !observation->gap && observation->trace.files.count > 0;
}

static bool may_be_code(const char *path) {
    return path && path[0] != '/' && !path_inside(".git", path);
}

static StringList files_read(Arena *arena, const Observation *observation) {
    StringList paths = {0};
    EACH (file, &observation->trace.files) {
        if ((file->uses & (USE_READ | USE_RUN)) && !(file->uses & USE_WRITTEN) &&
            may_be_code(file->path)) {
            LIST_ADD(arena, &paths, file->path);
        }
    }
    return paths;
}

static StringList files_named(Arena *arena, const Plan *plan) {
    StringList named = placement_named_files(arena, plan);
    StringList paths = {0};
    EACH (path, &named) {
        if (may_be_code(path_inside(plan->root, *path))) {
            LIST_ADD(arena, &paths, path_inside(plan->root, *path));
        }
    }
    return paths;
}

static bool changed_between(const Workspace *workspace, const char *path, double from, double to) {
    struct stat status;
    if (lstat(path_join(workspace->arena, workspace->root, path), &status) < 0) {
        return true;
    }
    return timespec_seconds(status.st_ctim) > from && timespec_seconds(status.st_ctim) <= to;
}

/* A build's daemon writes files unseen, so git must agree that these are edits. */
static void confirm_edits(Workspace *workspace, Side *side, const StringList *suspects) {
    Arena *arena = workspace->arena;
    if (suspects->count == 0 || !side->code.snapshot) {
        return;
    }
    Code now;
    StringList changed = {0};
    Error ignored; /* then nothing is confirmed */
    SnapshotRules rules = workspace_rules(workspace, side);
    vcs_capture(workspace->repo, arena, &rules, &now, NULL);
    if (now.snapshot) {
        vcs_changed_paths(workspace->repo, arena, side->code.snapshot, now.snapshot, &changed,
                          &ignored);
    }
    Map edited = map_of(arena, &changed);
    EACH (path, suspects) {
        if (map_find(&edited, *path, NULL) && !strings_contain(&side->edited, *path)) {
            LIST_ADD(arena, &side->edited, *path);
        }
    }
}

static bool was_built(const Side *side, const char *path) {
    return side->building &&
           (!is_whole(side->building) || (trace_uses(&side->building->trace, path) & USE_WRITTEN));
}

void edits_watch(Workspace *workspace, Side *side) {
    Arena *arena = workspace->arena;
    const Definition *definition = side->plan.definition;
    if (!side->in_work_tree || !workspace->repo) {
        return;
    }
    SCOPED_ARENA(scratch);
    StringList suspects = {0};
    StringList sources = is_whole(side->building) && side->watched.files.count == 0
                             ? files_read(arena, side->building)
                             : (StringList){0};
    EACH (path, &sources) {
        if (changed_between(workspace, *path, workspace->captured_at, workspace->built_at)) {
            LIST_ADD(arena, &suspects, *path);
        }
    }
    /* Hooks are not traced, so what has changed by now may be their doing, and then will again. */
    bool knows_writes = is_whole(side->executing) && !definition_get(definition, SETTING_SETUP) &&
                        !definition_get(definition, SETTING_PREPARE) &&
                        !definition_get(definition, SETTING_VERIFY);
    StringList used = is_whole(side->executing) ? files_read(&scratch, side->executing)
                                                : files_named(arena, &side->plan);
    double now = clock_wall_seconds();
    EACH (path, &used) {
        if (listing_find(&side->watched, *path)) {
            continue;
        }
        ListedFile file = listing_look(workspace->root, *path);
        bool is_its_own =
            !knows_writes && changed_between(workspace, *path, workspace->built_at, now);
        if (!is_its_own && !was_built(side, *path) &&
            changed_between(workspace, *path, workspace->captured_at, now)) {
            LIST_ADD(arena, &suspects, *path);
        }
        file.stamp = is_its_own || S_ISDIR(file.mode) ? 0 : file.stamp;
        listing_add(arena, &side->watched, file);
    }
    confirm_edits(workspace, side, &suspects);
}

void edits_check(Workspace *workspace, Side *side) {
    Arena *arena = workspace->arena;
    EACH (file, &side->watched.files) {
        bool is_its_own =
            file->stamp == 0 ||
            (side->executing && (trace_uses(&side->executing->trace, file->path) & USE_WRITTEN));
        if (!is_its_own && listing_look(workspace->root, file->path).stamp != file->stamp &&
            !strings_contain(&side->edited, file->path)) {
            LIST_ADD(arena, &side->edited, file->path);
        }
    }
    if (side->edited.count > 0) {
        warnings_add(arena, &side->run->warnings, "code-changed",
                     "%s changed while it was being measured, so this run is no baseline or "
                     "\"before\" and settles nothing; measure again",
                     strings_summarise(arena, &side->edited, 3));
    }
}
