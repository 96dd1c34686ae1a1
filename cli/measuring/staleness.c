#include "cli/measuring/staleness.h"

#include "base/file.h"
#include "base/path.h"
#include "db/runs.h"
#include "measure/file_kinds.h"

enum {
    RUNS_CONSULTED = 20,
    ENTRIES_CONSULTED = 3000,
};

typedef struct {
    Arena *arena;
    struct timespec built_at;
    size_t entries;
    const char *source;
} Search;

static bool is_later(struct timespec left, struct timespec right) {
    return left.tv_sec != right.tv_sec ? left.tv_sec > right.tv_sec : left.tv_nsec > right.tv_nsec;
}

static WalkStep find_newer_source(void *context, const WalkEntry *entry, Error *error) {
    (void)error;
    Search *search = context;
    if (path_name(entry->path)[0] == '.') {
        return WALK_SKIP;
    }
    if (file_needs_compiling(entry->path) && is_later(entry->status.st_mtim, search->built_at)) {
        search->source = text_copy(search->arena, entry->relative);
    }
    return search->source || ++search->entries > ENTRIES_CONSULTED ? WALK_STOP : WALK_ON;
}

/* The snapshot with which this very executable was first measured, or NULL. */
static int first_snapshot(Context *context, const Run *run, const char **snapshot, Error *error) {
    RunFilter filter = {.benchmark = run->benchmark,
                        .roles = BIT(ROLE_MEASURED),
                        .without_historic = true,
                        .limit = RUNS_CONSULTED};
    IdList ids = {0};
    TRY(db_find_runs(context->notebook, context->arena, &filter, &ids, error));
    EACH (id, &ids) {
        Run *earlier = NULL;
        TRY(db_load_run(context->notebook, context->arena, *id, RUN_WITHOUT_SAMPLES, &earlier,
                        error));
        if (!text_equal(earlier->executable.sha256, run->executable.sha256)) {
            break;
        }
        *snapshot = earlier->code.snapshot;
    }
    return 0;
}

static void find_edited_source(Context *context, const StringList *changed, Search *search) {
    EACH (path, changed) {
        struct stat status;
        if (file_needs_compiling(*path) &&
            stat(path_join(context->arena, context->root, *path), &status) == 0 &&
            !is_later(search->built_at, status.st_mtim)) {
            search->source = *path;
            return;
        }
    }
}

/* Worktrees share the notebook, and with it a command that names one of them by its full path. */
static void warn_of_other_worktree(Context *context, const Plan *plan, Run *run) {
    StringList files = stage_named_files(context->arena, plan);
    EACH (file, &files) {
        if (path_inside(plan->root, *file) || !file_is_code(*file)) {
            continue;
        }
        CLEANUP(vcs_close) Repo *there = vcs_open(path_parent(context->arena, *file));
        if (there && text_equal(vcs_common_dir(there), vcs_common_dir(context->repo)) &&
            !text_equal(vcs_work_tree(there), plan->root)) {
            warnings_add(context->arena, &run->warnings, "stale-executable",
                         "%s lies in another worktree, so the code recorded here is not what ran; "
                         "give the command again with a relative path",
                         *file);
        }
    }
}

int warn_if_stale(Context *context, const Site *site, Run *run, Error *error) {
    if (context->repo) {
        warn_of_other_worktree(context, &site->plan, run);
    }
    Arena *arena = context->arena;
    const Plan *plan = &site->plan;
    const char *program = stage_executable(arena, &(Stage){.plan = plan});
    const char *home = text_equal(plan->root, "/") ? plan->folder : plan->root;
    struct stat status;
    if (definition_get(plan->definition, SETTING_BUILD) || !program ||
        !path_inside(home, program) || file_is_interpreter(program) ||
        !vcs_file_is_compiled(program) || stat(program, &status) < 0) {
        return 0;
    }
    const char *snapshot = NULL;
    TRY(first_snapshot(context, run, &snapshot, error));
    Search search = {.arena = arena, .built_at = status.st_mtim};
    StringList changed = {0};
    Error ignored;
    if (snapshot && run->code.snapshot && !text_equal(snapshot, run->code.snapshot) &&
        vcs_changed_paths(context->repo, arena, snapshot, run->code.snapshot, &changed, &ignored) ==
            0) {
        find_edited_source(context, &changed, &search);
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
