#include "workspace/separation.h"

#include "base/path.h"
#include "base/process.h"
#include "workspace/contents.h"
#include "workspace/outside.h"

#include <fcntl.h>
#include <string.h>

static const char relative_path_hint[] =
    "have scripts and settings reach it by a relative path, or allow mount namespaces: "
    "`benchbook doctor` tells how";

/* From the root, for a traced path in the work tree itself; only a copy that is not mounted can
 * reach one. */
static const char *in_work_tree(const Side *side, const char *path) {
    const Copy *copy = side->copy;
    const char *below = view_is_moved(&copy->view) ? path_inside(copy->view.root, path) : NULL;
    return below && !path_inside_any(&copy->extras->passages, below) ? below : NULL;
}

/* Whether the work tree's file is not what the side has under that name. */
static bool is_other_code(const Side *side, const char *below) {
    const Copy *copy = side->copy;
    const KeptFile *kept = build_record_find(&copy->record, below);
    return checkouts_differ_in(&copy->snapshot, copy->extras->today, below) ||
           map_find(&copy->withheld, below, NULL) || kept_is_product(kept);
}

static int check_reach(const Side *side, const char *who, const StringList *inputs, TracedFile file,
                       Error *error) {
    const char *below = in_work_tree(side, file.path);
    if (below && (file.uses & USE_WRITTEN)) {
        error_set(error, ERROR_USAGE,
                  "%s wrote %s in the work tree, which may now hold what %s made", who, below,
                  side->title);
        if (map_find(&side->copy->extras->shared, below, NULL)) {
            return FAIL_HINT(error, "raise BENCHBOOK_CACHE_LIMIT, so that each side has its own");
        }
        return FAIL_HINT(error, relative_path_hint);
    }
    if (below && (file.uses & USE_READ) && !path_inside_any(inputs, below) &&
        is_other_code(side, below)) {
        error_set(error, ERROR_USAGE,
                  "%s opened %s in the work tree, so every side would run that code", who, below);
        return FAIL_HINT(error, relative_path_hint);
    }
    return 0;
}

/* What other code than today's left there must not pass for fresh in the user's next build. */
static void date_back(const Workspace *workspace, const Side *side, TracedFile file) {
    if (file.path[0] == '/' && (file.uses & (USE_WRITTEN | USE_APPENDED)) == USE_WRITTEN &&
        !code_same(&side->code, &workspace->today) && !outside_is_cached(file.path) &&
        S_ISREG(listing_look("", file.path).mode)) {
        utimensat(AT_FDCWD, file.path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = 1}},
                  0);
    }
}

static void date_back_build(const Workspace *workspace, const Side *side) {
    EACH (kept, &side->copy->record.files) {
        date_back(workspace, side, (TracedFile){(*kept)->path, (*kept)->is.uses});
    }
}

int separation_check_build(Workspace *workspace, const Side *side, Error *error) {
    StringList inputs = side_inputs_inside(workspace->arena, side);
    EACH (kept, &side->copy->record.files) {
        TracedFile file = {(*kept)->path, (*kept)->is.uses};
        if (check_reach(side, "the build", &inputs, file, error) < 0) {
            date_back_build(workspace, side);
            return -1;
        }
    }
    return 0;
}

static const KeptFile *built_outside(const Side *side, const char *path) {
    const KeptFile *kept = build_record_find(&side->copy->record, path);
    return kept && (kept->is.uses & (USE_WRITTEN | USE_APPENDED)) == USE_WRITTEN &&
                   !(kept->is.marks & KEPT_FOLDER)
               ? kept
               : NULL;
}

/* Tools keep notes there that say nothing of the code. */
static bool lies_in_users_cache(const char *path) {
    SCOPED_ARENA(scratch);
    const char *own = path_cache_folder(&scratch);
    return own && path_inside(path_parent(&scratch, own), path);
}

/* Who wrote the outside file that `side` loads, if that may not be the side itself. */
static const char *foreign_writer(const SideList *sides, const Side *side, const TracedFile *file) {
    if (file->path[0] != '/' || !(file->uses & USE_READ) || outside_is_cached(file->path)) {
        return NULL;
    }
    const KeptFile *own = built_outside(side, file->path);
    bool by_build = own != NULL;
    bool by_command = false;
    EACH (other, sides) {
        by_build |= built_outside(*other, file->path) != NULL;
        by_command |=
            *other != side && (trace_uses(&(*other)->executing->trace, file->path) & USE_WRITTEN);
    }
    if (!by_build && !by_command) {
        return NULL;
    }
    bool is_program = (file->uses & USE_RUN) || contents_are_loadable(file->path);
    if (by_command && is_program) {
        return "the command";
    }
    bool is_state = (file->uses & USE_WRITTEN) || lies_in_users_cache(file->path);
    if (!by_build || (is_state && !is_program)) {
        return NULL;
    }
    return own && own->is.digest == contents_digest(file->path) ? NULL : "the build";
}

/* The variable that names the place most closely, or NULL. */
static const char *variable_naming(Arena *arena, const Side *side, const char *path) {
    const char *found = NULL;
    size_t longest = 1;
    EACH (variable, &side->turns[0].command.environment) {
        const char *value = strchr(*variable, '=');
        if (value && strlen(++value) > longest && path_inside(value, path) &&
            !text_starts_with(*variable, "HOME=")) {
            found = text_copy_part(arena, *variable, (size_t)(value - 1 - *variable));
            longest = strlen(value);
        }
    }
    return found;
}

static int refuse_sharing(Workspace *workspace, const SideList *sides, const Side *side,
                          const char *who, const char *path, Error *error) {
    Arena *arena = workspace->arena;
    EACH (each, sides) {
        date_back_build(workspace, *each);
        EACH (file, &(*each)->executing->trace.files) {
            date_back(workspace, *each, *file);
        }
        (*each)->copy->record.state.is_reusable = false;
        copy_save((*each)->copy);
    }
    const char *variable = variable_naming(arena, side, path);
    /* What is written beside a copy that is not mounted, as to ../build, is that side's own. */
    if (!variable && path_inside(path_parent(arena, workspace->root), path)) {
        workspace_blame_mount(workspace, side);
    }
    error_set(error, ERROR_USAGE,
              "%s writes %s outside the repository%s%s, so every side would run whichever was made "
              "last",
              who, path, variable ? ", by $" : "", variable ? variable : "");
    return FAIL_HINT(error, "build inside the repository, and run the program from there. That "
                            "file may now hold old code, until you build again");
}

int separation_check_executions(Workspace *workspace, const SideList *sides, Error *error) {
    StringList inputs = side_inputs_inside(workspace->arena, *LIST_LAST(sides));
    EACH (side, sides) {
        EACH (file, &(*side)->executing->trace.files) {
            TRY(check_reach(*side, "the command", &inputs, *file, error));
            const char *who = foreign_writer(sides, *side, file);
            if (who) {
                return refuse_sharing(workspace, sides, *side, who, file->path, error);
            }
        }
    }
    return 0;
}

void separation_leave(const Workspace *workspace, const Side *side) {
    bool left_code = false;
    EACH (kept, &side->copy->record.files) {
        left_code |= (*kept)->path[0] == '/' && ((*kept)->is.marks & KEPT_BINARY);
    }
    if (left_code) {
        date_back_build(workspace, side);
    }
}
