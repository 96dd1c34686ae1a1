#include "workspace/mounting.h"

#include "base/file.h"
#include "base/path.h"
#include "workspace/namespace.h"
#include "workspace/transfer.h"

static bool names_privileged_program(const Side *side) {
    SCOPED_ARENA(scratch);
    StringList texts = definition_texts(&scratch, side->plan.definition, TRAIT_RUNS);
    EACH (text, &texts) {
        if (text_names_privileged_program(*text)) {
            return true;
        }
    }
    return false;
}

void mounting_choose_place(Workspace *workspace, const SideList *sides) {
    bool needs_users = false;
    Error ignored; /* `doctor` tells */
    bool possible =
        workspace->place == COPIES_MOUNTED && namespace_try(&needs_users, &ignored) == 0;
    EACH (side, sides) {
        possible = possible && !(needs_users && names_privileged_program(*side));
    }
    workspace->place = possible ? COPIES_MOUNTED : COPIES_MOVED;
}

int mounting_open(Workspace *workspace, Side *side, Error *error) {
    Copy *copy = side->copy;
    const char *folder = path_inside(workspace->root, side->plan.folder);
    Error ignored; /* a side that has a file there fails when it is entered */
    if (folder) {
        folder_create(path_join(workspace->arena, copy->slot.tree, folder), &ignored);
    }
    if (!copy->view.namespace) {
        return 0;
    }
    EACH (passage, &copy->extras->passages) {
        TRY(folder_create(path_join(workspace->arena, copy->slot.tree, *passage), error));
    }
    namespace_close(&copy->namespace);
    if (namespace_open(&copy->view, &copy->extras->passages, &copy->namespace, error) < 0) {
        workspace_blame_mount(workspace, side);
        return -1;
    }
    return 0;
}

static bool holds_any(const char *folder, const StringList *paths) {
    EACH (path, paths) {
        if (path_inside(folder, *path)) {
            return true;
        }
    }
    return false;
}

static bool holds_product(const char *folder, const SideList *sides) {
    EACH (side, sides) {
        EACH (kept, &(*side)->copy->record.files) {
            if (((*kept)->is.marks & KEPT_PRODUCT) && path_inside(folder, (*kept)->path)) {
                return true;
            }
        }
    }
    return false;
}

static int share_input(Arena *arena, Copy *copy, const char *input, Error *error) {
    View *view = &copy->view;
    const char *place = path_join(arena, view->copy, input);
    const char *folder = path_parent(arena, place);
    if (path_inside_any(&view->shared, input)) {
        return 0;
    }
    if (!text_equal(view_resolve(arena, &(View){0}, folder, NULL), folder)) {
        error_set(error, ERROR_USAGE, "the input %s lies behind a link in that code", input);
        return FAIL_HINT(error, "keep the input outside the repository");
    }
    ListedFile there = listing_look("", place);
    ListedFile todays = listing_look(view->root, input);
    if (view_is_moved(view) || (there.mode & S_IFMT) != (todays.mode & S_IFMT)) {
        TRY(transfer_stand_in(view, input, S_ISDIR(todays.mode), error));
    }
    LIST_ADD(arena, &view->shared, input);
    return 0;
}

/* An input may be code as well, as when a compressor is given its own source. Where the command
 * gets it through {input}, each side keeps its own under the usual name. */
int mounting_share_inputs(Workspace *workspace, const SideList *sides, const StringList *differing,
                          Error *error) {
    Arena *arena = workspace->arena;
    StringList inputs = side_inputs_inside(arena, *LIST_LAST(sides));
    StringList varying = {0};
    EACH (input, &inputs) {
        if (holds_any(*input, differing) || holds_product(*input, sides)) {
            LIST_ADD(arena, &varying, *input);
        }
    }
    EACH (each, sides) {
        Side *side = *each;
        const View *view = &side->copy->view;
        bool is_named = plan_uses(side->plan.definition, "input");
        side->placement.reads_inputs_at_origin = is_named && view->namespace && varying.count > 0;
        /* A copy that is not mounted already has the same bytes, but for those that vary. */
        const StringList *shared = view->namespace ? &inputs : &varying;
        if (!is_named || (view->namespace && varying.count == 0)) {
            EACH (input, shared) {
                TRY(share_input(arena, side->copy, *input, error));
            }
        }
        TRY(mounting_open(workspace, side, error));
    }
    return 0;
}
