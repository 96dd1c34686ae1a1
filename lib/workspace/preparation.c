#include "workspace/preparation.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/words.h"
#include "measure/signals.h"
#include "workspace/build.h"
#include "workspace/mounting.h"
#include "workspace/separation.h"

/* The very same files, even where this side's command runs in another folder. */
static void take_inputs(Arena *arena, const Side *from, Side *side) {
    for (size_t i = 0; i < side->plan.inputs.count; i++) {
        FileRecord *input = &side->plan.inputs.items[i];
        *input = from->plan.inputs.items[i];
        if (!text_equal(side->plan.folder, from->plan.folder)) {
            input->path = path_join(arena, from->plan.folder, input->path);
        }
    }
}

static StringList untracked_in_snapshot(Workspace *workspace, const Code *code) {
    StringList changed = {0};
    StringList taken = {0};
    Error ignored; /* then none counts as read */
    if (code->snapshot && code->dirty && workspace->untracked.count > 0) {
        vcs_changed_paths(workspace->repo, workspace->arena, code->commit, code->snapshot, &changed,
                          &ignored);
    }
    Map places = map_of(workspace->arena, &changed);
    EACH (path, &workspace->untracked) {
        const char *place = *path; /* or the submodule around it */
        while (!map_find(&places, place, NULL) && !text_equal(place, ".")) {
            place = path_parent(workspace->arena, place);
        }
        if (!text_equal(place, ".")) {
            LIST_ADD(workspace->arena, &taken, *path);
        }
    }
    return taken;
}

static int prepare_work_tree(Workspace *workspace, const SideList *sides, Error *error) {
    Arena *arena = workspace->arena;
    Side *last = *LIST_LAST(sides);
    View *view = NEW(arena, View);
    view->root = workspace->root;
    last->placement.view = view;
    TRY(build_in_work_tree(workspace, last, error));
    if (last->building) {
        workspace->built_at = clock_wall_seconds();
    }
    StringList untracked = untracked_in_snapshot(workspace, &last->code);
    EACH (each, sides) {
        Side *side = *each;
        take_inputs(arena, last, side);
        side->placement.view = view;
        side->code = last->code;
        side->untracked = untracked;
        side->building = last->building;
        if (workspace->repo || side->building) {
            side->executing = observation_new(arena, &workspace->strace, view);
        }
    }
    return 0;
}

static int list_snapshot(Workspace *workspace, Side *side, Error *error) {
    const Code *code = &side->code;
    Repo *repo = workspace->repo;
    if (!code->snapshot || !repo || !vcs_work_tree(repo)) {
        return FAIL(error, ERROR_USAGE, "%s",
                    repo ? "git has no record of that code" : "this is not a git repository");
    }
    if (!vcs_has_commit(repo, code->snapshot) ||
        (code->commit && !vcs_has_commit(repo, code->commit))) {
        error_set(error, ERROR_USAGE, "this repository lacks the commit %.12s", code->snapshot);
        return FAIL_HINT(error, "run `benchbook push` where it was measured, and `benchbook pull` "
                                "here; a snapshot with withheld files needs --with-untracked");
    }
    side->copy = NEW(workspace->arena, Copy);
    *side->copy = (Copy){workspace->arena, .extras = &workspace->extras, .namespace = {-1, -1}};
    TRY(checkout_list(repo, workspace->arena, code, &side->copy->snapshot, error));
    EACH (file, &side->copy->snapshot.files) {
        if (file->is_added) {
            LIST_ADD(workspace->arena, &side->untracked, file->path);
        }
    }
    return 0;
}

static const Side *first_with_build(const SideList *sides) {
    EACH (side, sides) {
        if (definition_get((*side)->plan.definition, SETTING_BUILD)) {
            return *side;
        }
    }
    return NULL;
}

static int list_extras(Workspace *workspace, const SideList *sides, double limit, Error *error) {
    Arena *arena = workspace->arena;
    const Side *last = *LIST_LAST(sides);
    if (!workspace->is_captured) {
        workspace_capture(workspace, &(Side){.rules = last->rules});
    }
    if (!workspace->today.snapshot) {
        error_set(error, ERROR_SYSTEM, "the work tree cannot be copied: %s",
                  workspace->today.remark);
        return -1;
    }
    checkout_close(&workspace->todays_files);
    TRY(checkout_list(workspace->repo, arena, &workspace->today, &workspace->todays_files, error));
    ExtrasRules rules = {cache_room(limit) / (double)(sides->count > 2 ? sides->count : 2),
                         side_inputs_inside(arena, last), first_with_build(sides) != NULL};
    workspace->extras = extras_list(arena, workspace->root, &workspace->todays_files, &rules);
    return 0;
}

/* Sides with one key can take over each other's copies and builds. */
static const char *slot_key(const Workspace *workspace, const Side *side, Hash hash) {
    static const Setting recipe[] = {SETTING_BUILD, SETTING_FOLDER, SETTING_ENV};
    const Definition *definition = side->plan.definition;
    hash_add_field(&hash, BENCHBOOK_VERSION);
    hash_add_field(&hash, workspace->root);
    hash_add_field(&hash, workspace->place == COPIES_MOUNTED ? "mounted" : "moved");
    for (size_t i = 0; i < COUNT_OF(recipe) && definition_get(definition, SETTING_BUILD); i++) {
        hash_add_field(&hash, words_join(workspace->arena, &definition->values[recipe[i]]));
    }
    return text_printf(workspace->arena, "%.20s", hash_digest(&hash).hex);
}

/* No side takes the slot that holds another's code. */
static int take_slots(Workspace *workspace, const SideList *sides, double limit, Error *error) {
    Arena *arena = workspace->arena;
    Hash hash = hash_start();
    TRY(checkout_hash_settings(workspace->repo, &hash, error));
    EACH (side, sides) {
        slot_take_holding(arena, slot_key(workspace, *side, hash), (*side)->code.tree, limit,
                          &(*side)->copy->slot);
    }
    EACH (each, sides) {
        Side *side = *each;
        Copy *copy = side->copy;
        if (!copy->slot.folder) {
            TRY(slot_take(arena, slot_key(workspace, side, hash), limit, &copy->slot, error));
        }
        copy_enter(copy, workspace->place == COPIES_MOUNTED, workspace->rebuilds || limit == 0);
        side->placement = (Placement){.plan = &side->plan,
                                      .view = &copy->view,
                                      .copy = view_is_moved(&copy->view) ? copy->view.copy : NULL,
                                      .environment = checkout_environment(arena)};
    }
    return 0;
}

static int build_side(Workspace *workspace, Side *side, const BuildOrder *order, Error *error) {
    double started_ns = clock_now_ns();
    int result = build_in_copy(workspace, side, order, error);
    side->build_ns += clock_now_ns() - started_ns;
    EACH (kept, &side->copy->record.files) {
        const char *path = (*kept)->path;
        const CheckoutFile *tracked = checkout_find(&side->copy->snapshot, path);
        if (result == 0 && kept_is_product(*kept) && (!tracked || tracked->is_added) &&
            !extras_is_installed(&workspace->extras, path)) {
            LIST_ADD(workspace->arena, &workspace->products, (Product){path, true});
        }
    }
    return result;
}

/* The last with today's code that has not failed to build, or NULL. */
static Side *next_of_today(const Workspace *workspace, const SideList *sides) {
    Side *found = NULL;
    EACH (side, sides) {
        found = !(*side)->is_broken && code_same(&(*side)->code, &workspace->today) ? *side : found;
    }
    return found;
}

/* Only a build of today's code shows which extras are its products. Where no side has that code,
 * `scout` gets it. */
static int find_todays(Workspace *workspace, SideList *all, Side *scout, Side **todays,
                       Error *error) {
    *todays = next_of_today(workspace, all);
    const Side *model = first_with_build(all);
    if (*todays || !model || workspace->extras.files.files.count == 0) {
        return 0;
    }
    *scout = (Side){"today's code", model->plan, .code = workspace->today};
    *todays = scout;
    LIST_ADD(workspace->arena, all, scout);
    return list_snapshot(workspace, scout, error);
}

bool side_is_at_fault(const Workspace *workspace, const Side *side) {
    return side->is_broken && !signals_caught() && workspace->place != COPIES_UNFIT;
}

/* After a failure in this side: 0 if the others can go on. */
static int note_broken(Workspace *workspace, Side *side, BrokenSideList *broken,
                       const Error *error) {
    if (!broken || !side_is_at_fault(workspace, side)) {
        return -1;
    }
    LIST_ADD(workspace->arena, broken, (BrokenSide){side, *error});
    return 0;
}

/* Fails when no side is left. */
static int drop_broken(Workspace *workspace, SideList *sides) {
    SideList left = {0};
    EACH (side, sides) {
        if ((*side)->is_broken) {
            separation_leave(workspace, *side);
            side_release(*side);
        } else {
            LIST_ADD(workspace->arena, &left, *side);
        }
    }
    *sides = left;
    return left.count > 0 ? 0 : -1;
}

static bool todays_builds_differ(const Workspace *workspace, const SideList *sides,
                                 const Side *todays) {
    Hash hash = hash_start();
    EACH (side, sides) {
        if (todays && code_same(&(*side)->code, &workspace->today) &&
            !text_equal(slot_key(workspace, *side, hash), slot_key(workspace, todays, hash))) {
            return true;
        }
    }
    return false;
}

static int prepare_copies(Workspace *workspace, SideList *sides, BrokenSideList *broken,
                          Side **failed, Error *error) {
    Arena *arena = workspace->arena;
    double started_ns = clock_now_ns();
    Side *last = *LIST_LAST(sides);
    double limit = 0;
    EACH (side, sides) {
        take_inputs(arena, last, *failed = *side);
        TRY(list_snapshot(workspace, *side, error));
    }
    TRY(cache_limit(&limit, error));
    TRY(list_extras(workspace, sides, limit, error));
    mounting_choose_place(workspace, sides);
    CLEANUP(side_release) Side scout = {0};
    SideList all = {sides->items, sides->count};
    Side *todays = NULL;
    TRY(find_todays(workspace, &all, &scout, &todays, error));
    TRY(take_slots(workspace, &all, limit, error));
    last->build_ns = clock_now_ns() - started_ns;
    BuildOrder order = {.differing = sides_differing(arena, sides, &workspace->todays_files)};
    order.builds_differ = todays_builds_differ(workspace, sides, todays);
    while (todays && build_side(workspace, todays, &order, error) < 0 &&
           (todays != &scout || signals_caught() || workspace->place == COPIES_UNFIT)) {
        *failed = todays == &scout ? last : todays;
        TRY(note_broken(workspace, todays, broken, error));
        /* A build that failed does not show all that is a product. */
        Side *next = next_of_today(workspace, sides);
        if (!next) {
            break;
        }
        todays = next;
    }
    last->build_ns += scout.build_ns;
    order.todays = todays ? todays->copy : NULL;
    EACH (side, sides) {
        if ((*side)->copy != order.todays && !(*side)->is_broken &&
            build_side(workspace, *failed = *side, &order, error) < 0) {
            TRY(note_broken(workspace, *side, broken, error));
        }
        (*side)->executing = observation_new(arena, &workspace->strace, &(*side)->copy->view);
        (*side)->executing->tracer.with_hooks = true;
        if (workspace->has_layouts) {
            (*side)->executing->commands = NEW(arena, Trace);
            *(*side)->executing->commands = (Trace){arena, &(*side)->copy->view};
        }
    }
    if (broken && drop_broken(workspace, sides) < 0) {
        *failed = LIST_LAST(broken)->side;
        *error = LIST_LAST(broken)->why;
        return -1;
    }
    return mounting_share_inputs(workspace, sides, &order.differing, error);
}

static int check_sides(Workspace *workspace, SideList *sides, BrokenSideList *broken, Side **failed,
                       Error *error) {
    EACH (side, sides) {
        (*side)->is_broken = side_check(*side, error) < 0;
        if ((*side)->is_broken) {
            TRY(note_broken(workspace, *failed = *side, broken, error));
        }
    }
    return drop_broken(workspace, sides);
}

int sides_prepare(Workspace *workspace, SideList *sides, BrokenSideList *broken, Side **failed,
                  Error *error) {
    *failed = *LIST_LAST(sides);
    bool in_copies = !(*failed)->in_work_tree;
    bool has_titles = in_copies && sides->count > 1;
    int result = in_copies ? prepare_copies(workspace, sides, broken, failed, error)
                           : prepare_work_tree(workspace, sides, error);
    if (result == 0) {
        result = check_sides(workspace, sides, in_copies ? broken : NULL, failed, error);
    }
    if (result < 0 && has_titles) {
        error_add_context(error, "%s", (*failed)->title);
    }
    return result;
}
