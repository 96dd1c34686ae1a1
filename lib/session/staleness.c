#include "session/staleness.h"

#include "base/file.h"
#include "base/path.h"
#include "notebook/run_queries.h"
#include "workspace/file_kinds.h"

enum {
    RUNS_CONSULTED = 20,
    ENTRIES_CONSULTED = 3000,
};

typedef struct {
    Arena *arena;
    struct timespec built_at;
    size_t entries;
    const char *source;
} SourceSearch;

static bool is_later(struct timespec left, struct timespec right) {
    return left.tv_sec != right.tv_sec ? left.tv_sec > right.tv_sec : left.tv_nsec > right.tv_nsec;
}

static WalkStep find_newer_source(void *state, const WalkEntry *entry, Error *error) {
    (void)error;
    SourceSearch *search = state;
    if (path_name(entry->path)[0] == '.') {
        return WALK_SKIP;
    }
    if (file_needs_compiling(entry->path) && is_later(entry->status.st_mtim, search->built_at)) {
        search->source = text_copy(search->arena, entry->relative);
    }
    return search->source || ++search->entries > ENTRIES_CONSULTED ? WALK_STOP : WALK_ON;
}

/* The snapshot with which this very executable was first measured, or NULL. */
static int first_snapshot(Project *project, const Run *run, const char **snapshot, Error *error) {
    IdList ids = {0};
    TRY(runs_find(project, project->arena, runs_measured(run->benchmark, RUNS_CONSULTED), &ids,
                  error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        TRY(db_load_run(project->notebook, project->arena, *id, RUN_WITHOUT_SAMPLES, &earlier,
                        error));
        if (!text_equal(earlier->executable.sha256, run->executable.sha256)) {
            break;
        }
        *snapshot = earlier->code.snapshot;
    }
    return 0;
}

static void find_edited_source(Project *project, const StringList *changed, SourceSearch *search) {
    EACH (path, changed) {
        struct stat status;
        if (file_needs_compiling(*path) &&
            stat(path_join(project->arena, project->root, *path), &status) == 0 &&
            !is_later(search->built_at, status.st_mtim)) {
            search->source = *path;
            return;
        }
    }
}

/* Worktrees share the notebook, and with it a command that names one of them by its full path. */
static void warn_of_other_worktree(Project *project, const Plan *plan, Run *run) {
    StringList files = placement_named_files(project->arena, plan);
    EACH (file, &files) {
        if (path_inside(plan->root, *file) || !file_is_code(*file)) {
            continue;
        }
        CLEANUP(vcs_close) Repo *there = vcs_open(path_parent(project->arena, *file));
        if (there && text_equal(vcs_common_dir(there), vcs_common_dir(project->repo)) &&
            !text_equal(vcs_work_tree(there), plan->root)) {
            warnings_add(project->arena, &run->warnings, "stale-executable",
                         "%s lies in another worktree, so the code recorded here is not what ran; "
                         "give the command again with a relative path",
                         *file);
        }
    }
}

int warn_if_stale(Project *project, const Side *side, Run *run, Error *error) {
    if (project->repo) {
        warn_of_other_worktree(project, &side->plan, run);
    }
    Arena *arena = project->arena;
    const Plan *plan = &side->plan;
    const char *program = placement_executable(arena, &(Placement){.plan = plan});
    const char *home = text_equal(plan->root, "/") ? plan->folder : plan->root;
    struct stat status;
    if (definition_get(plan->definition, SETTING_BUILD) || !program ||
        !path_inside(home, program) || file_is_interpreter(program) ||
        !vcs_file_is_compiled(program) || stat(program, &status) < 0) {
        return 0;
    }
    const char *snapshot = NULL;
    TRY(first_snapshot(project, run, &snapshot, error));
    SourceSearch search = {.arena = arena, .built_at = status.st_mtim};
    StringList changed = {0};
    Error ignored;
    if (snapshot && run->code.snapshot && !text_equal(snapshot, run->code.snapshot) &&
        vcs_changed_paths(project->repo, arena, snapshot, run->code.snapshot, &changed, &ignored) ==
            0) {
        find_edited_source(project, &changed, &search);
    } else {
        folder_walk(plan->folder, find_newer_source, &search, &ignored);
    }
    if (search.source) {
        warnings_add(
            arena, &run->warnings, "stale-executable",
            "%s was edited after %s was built; rebuild it, or let benchbook do so with --build",
            search.source, path_inside(home, program));
    }
    return 0;
}
