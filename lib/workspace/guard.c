#include "workspace/guard.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "workspace/file_kinds.h"

#include <fcntl.h>

static const char build_inside_hint[] =
    "build inside the repository, and run the program from there";

static void watch_around(Watch *watch, const char *root, const StringList *paths) {
    EACH (path, paths) {
        const char *file = path_join(watch->arena, root, *path);
        const char *folder = path_parent(watch->arena, file);
        watch_folder(watch, folder);
        watch_folder(watch, path_join(watch->arena, folder, "__pycache__"));
        if (file_is_folder(file)) {
            watch_tree(watch, file);
        }
    }
}

static void start(Guard *guard, Workspace *workspace, const Placement *placement) {
    *guard = (Guard){.workspace = workspace, .placement = placement};
    if (workspace->differing.count > 0) {
        guard->home = watch_start(workspace->arena);
        guard->copy = watch_start(workspace->arena);
        watch_around(&guard->home, placement->plan->root, &workspace->differing);
        watch_around(&guard->copy, placement->copy, &workspace->differing);
    }
}

void guard_stop(Guard *guard) {
    watch_stop(&guard->home);
    watch_stop(&guard->copy);
}

/* From the root of what is watched. */
static StringList opened_below(Watch *watch, const char *root) {
    StringList opened = watch->arena ? watch_opened(watch) : (StringList){0};
    EACH (path, &opened) {
        *path = path_inside(root, *path);
    }
    return opened;
}

static bool is_within(const StringList *places, const char *path) {
    EACH (place, places) {
        if (path_inside(*place, path)) {
            return true;
        }
    }
    return false;
}

/* Code that differs between the sides, or that was built in the user's tree. */
static bool is_one_sided(const Guard *guard, const char *below) {
    const char *path = path_join(guard->workspace->arena, guard->placement->plan->root, below);
    const Sharing *sharing = guard->after ? &guard->after->sharing : NULL;
    if (!file_is_code(path) || (sharing && sharing_covers(sharing, path))) {
        return false;
    }
    return is_within(&guard->workspace->differing, below) ||
           (sharing && (is_within(&sharing->outside, below) || vcs_file_is_compiled(path)));
}

/* A file that was also opened in the copy was opened at home by someone else, such as an editor. */
static int check_home(Guard *guard, const char *who, const StringList *in_copy, Error *error) {
    StringList at_home = opened_below(&guard->home, guard->placement->plan->root);
    EACH (path, &at_home) {
        if (*path && is_one_sided(guard, *path) && !strings_contain(in_copy, *path)) {
            error_set(error, ERROR_USAGE,
                      "%s opened %s in the work tree, so both sides would run that code", who,
                      *path);
            return FAIL_HINT(error,
                             "have scripts, settings and links reach the code by a relative path");
        }
    }
    return 0;
}

static double changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) < 0 ? 0 : timespec_seconds(status.st_ctim);
}

static StringList code_outside(Arena *arena, const Plan *plan) {
    StringList named = placement_named_files(arena, plan);
    StringList outside = {0};
    EACH (path, &named) {
        if (!path_inside(plan->root, *path) && file_is_code(*path)) {
            LIST_ADD(arena, &outside, *path);
        }
    }
    return outside;
}

void guard_watch_build(Guard *guard, Workspace *workspace, const Placement *placement) {
    Arena *arena = workspace->arena;
    start(guard, workspace, placement);
    guard->outside = code_outside(arena, placement->plan);
    EACH (path, &guard->outside) {
        LIST_ADD(arena, &guard->changed_at, changed_at(*path));
    }
}

static bool was_written(const Guard *guard, const char *path) {
    for (size_t i = 0; i < guard->outside.count; i++) {
        if (text_equal(guard->outside.items[i], path)) {
            return guard->changed_at.items[i] != changed_at(path);
        }
    }
    return true;
}

int guard_check_build(Guard *guard, Error *error) {
    StringList outside = code_outside(guard->workspace->arena, guard->placement->plan);
    int result = 0;
    EACH (path, &outside) {
        if (was_written(guard, *path)) {
            /* It now holds other code than the work tree's. The date makes `make` renew it. */
            utimensat(AT_FDCWD, *path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = 1}},
                      0);
            error_set(error, ERROR_USAGE,
                      "the build writes %s outside the repository, so both sides would run "
                      "whichever was built last",
                      *path);
            result = FAIL_HINT(error, "%s", build_inside_hint);
        }
    }
    StringList in_copy = opened_below(&guard->copy, guard->placement->copy);
    return result < 0 ? -1 : check_home(guard, "the build", &in_copy, error);
}

void guard_watch_execution(Guard *guard, Workspace *workspace, const Side *before,
                           const Side *after) {
    Arena *arena = workspace->arena;
    const char *root = after->plan.root;
    start(guard, workspace, &after->placement);
    guard->after = after;

    StringList changes = definition_changes(arena, before->plan.definition, after->plan.definition);
    guard->same_command = changes.count == strings_contain(&changes, settings[SETTING_BUILD].name);
    if (!guard->home.arena) {
        return;
    }
    watch_around(&guard->copy, after->placement.copy, scratch_products(after->scratch));
    watch_folder(&guard->home, after->plan.folder);
    EACH (entry, &after->sharing.outside) {
        const char *path = path_join(arena, root, *entry);
        if (!file_is_folder(path)) {
            watch_folder(&guard->home, path_parent(arena, path));
        } else if (!sharing_covers(&after->sharing, path) &&
                   !path_inside(path, after->placement.copy)) {
            watch_tree(&guard->home, path);
        }
    }
}

static bool opened_what_differs(const Guard *guard, const StringList *in_copy) {
    EACH (path, in_copy) {
        if (*path && (is_within(&guard->workspace->differing, *path) ||
                      is_within(scratch_products(guard->after->scratch), *path))) {
            return true;
        }
    }
    return false;
}

/* With a build, the work tree can still tell the truth; without one, the user has to look. */
static int report_same_program(const Guard *guard, Error *error) {
    Arena *arena = guard->workspace->arena;
    const Plan *plan = guard->placement->plan;
    StringList outside = code_outside(arena, plan);
    EACH (path, &outside) {
        bool is_the_systems = path_inside("/usr/bin", *path) || path_inside("/bin", *path) ||
                              file_is_interpreter(*path);
        if (definition_get(plan->definition, SETTING_BUILD) && !is_the_systems) {
            error_set(error, ERROR_USAGE, "both sides would run %s, outside the repository", *path);
            return FAIL_HINT(error, "%s", build_inside_hint);
        }
    }
    warnings_add(arena, &guard->after->run->warnings, "nothing-changed",
                 "the command opened none of the files that differ (%s), nor anything that a build "
                 "made, so both sides ran the same program; is it an installed copy?",
                 strings_summarise(arena, &guard->workspace->differing, 3));
    return 0;
}

int guard_check_execution(Guard *guard, Error *error) {
    StringList in_copy = opened_below(&guard->copy, guard->placement->copy);
    TRY(check_home(guard, "the command", &in_copy, error));
    if (guard->copy.arena && guard->same_command && !guard->copy.partial &&
        !opened_what_differs(guard, &in_copy)) {
        TRY(report_same_program(guard, error));
    }
    guard_stop(guard);
    return 0;
}
