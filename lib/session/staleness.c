#include "session/staleness.h"

#include "base/file.h"
#include "base/path.h"
#include "notebook/run_queries.h"
#include "workspace/contents.h"
#include "workspace/elf_section.h"
#include "workspace/toolchain.h"

#include <string.h>

enum {
    RUNS_CONSULTED = 20,
    ENTRIES_CONSULTED = 3000,
};

typedef struct {
    Arena *arena;
    struct timespec built_at;
    const char *symbols; /* of the program, which name its sources; NULL when it is stripped */
    size_t entries;
    const char *source;
} SourceSearch;

static bool is_later(struct timespec left, struct timespec right) {
    return left.tv_sec != right.tv_sec ? left.tv_sec > right.tv_sec : left.tv_nsec > right.tv_nsec;
}

static bool is_source(const SourceSearch *search, const char *path) {
    const char *name = path_name(path);
    return contents_are_source(path) ||
           (search->symbols && strchr(name, '.') &&
            strstr(search->symbols, text_printf(search->arena, "\n%s\n", name)));
}

static WalkStep find_newer_source(void *state, const WalkEntry *entry, Error *error) {
    (void)error;
    SourceSearch *search = state;
    if (path_name(entry->path)[0] == '.') {
        return WALK_SKIP;
    }
    if (is_later(entry->status.st_mtim, search->built_at) && is_source(search, entry->path)) {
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
        const char *whole = path_join(project->arena, project->root, *path);
        if (stat(whole, &status) == 0 && !is_later(search->built_at, status.st_mtim) &&
            is_source(search, whole)) {
            search->source = *path;
            return;
        }
    }
}

static bool shares_history(Project *project, Repo *other) {
    Code ours;
    Code theirs;
    return vcs_resolve(project->repo, project->arena, "HEAD", &ours, IGNORED_ERROR) == 0 &&
           vcs_resolve(other, project->arena, "HEAD", &theirs, IGNORED_ERROR) == 0 &&
           (vcs_has_commit(project->repo, theirs.commit) || vcs_has_commit(other, ours.commit));
}

/* Worktrees share the notebook, and a copied clone has a copy of it. With it comes any command that
 * names the first of them by its full path. */
static void warn_of_other_work_tree(Project *project, const Plan *plan, Run *run) {
    Arena *arena = project->arena;
    StringList files = placement_named_files(arena, plan);
    EACH (file, &files) {
        if (path_inside(plan->root, *file) || file_is_folder(*file)) {
            continue;
        }
        CLEANUP(vcs_close) Repo *there = vcs_open(path_parent(arena, *file));
        const char *top = there ? vcs_work_tree(there) : NULL;
        const char *below = top && !text_equal(top, plan->root) ? path_inside(top, *file) : NULL;
        if (below && file_exists(path_join(arena, plan->root, below)) &&
            (text_equal(vcs_common_dir(there), vcs_common_dir(project->repo)) ||
             shares_history(project, there))) {
            warnings_add(arena, &run->warnings, "stale-executable",
                         "%s lies in another work tree of this project, so the code recorded here "
                         "is not what ran; give the command again with a relative path",
                         *file);
        }
    }
}

int warn_if_stale(Project *project, const Side *side, Run *run, Error *error) {
    if (project->repo) {
        warn_of_other_work_tree(project, &side->plan, run);
    }
    Arena *arena = project->arena;
    const Plan *plan = &side->plan;
    const char *program = placement_executable(arena, &(Placement){.plan = plan});
    const char *home = text_equal(plan->root, "/") ? plan->folder : plan->root;
    struct stat status;
    if (definition_get(plan->definition, SETTING_BUILD) || !program ||
        !path_inside(home, program) || toolchain_knows(program) || !vcs_file_is_compiled(program) ||
        stat(program, &status) < 0) {
        return 0;
    }
    const char *snapshot = NULL;
    TRY(first_snapshot(project, run, &snapshot, error));
    SourceSearch search = {arena, status.st_mtim, elf_section_text(arena, program, ".strtab")};
    StringList changed = {0};
    if (snapshot && run->code.snapshot && !text_equal(snapshot, run->code.snapshot) &&
        vcs_changed_paths(project->repo, arena, snapshot, run->code.snapshot, &changed,
                          IGNORED_ERROR) == 0) {
        find_edited_source(project, &changed, &search);
    } else {
        folder_walk(plan->folder, find_newer_source, &search, IGNORED_ERROR);
    }
    if (search.source) {
        warnings_add(
            arena, &run->warnings, "stale-executable",
            "%s was edited after %s was built; rebuild it, or let benchbook do so with --build",
            search.source, path_inside(home, program));
    }
    return 0;
}
