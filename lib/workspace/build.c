#include "workspace/build.h"

#include "base/clock.h"
#include "base/path.h"
#include "measure/signals.h"
#include "workspace/links.h"
#include "workspace/mounting.h"
#include "workspace/outside.h"
#include "workspace/products.h"
#include "workspace/separation.h"
#include "workspace/steps.h"
#include "workspace/suspects.h"
#include "workspace/toolchain.h"

#include <math.h>

enum {
    MOST_TRIES_WITHOUT = 5 /* builds without some suspects */
};

typedef struct {
    Workspace *workspace;
    Side *side;
    Copy *copy;
    const BuildOrder *order;
    Launch launch;
    uint64_t environment;
    size_t written;        /* files, by the latest build */
    const char *neglected; /* a changed file for which it left out a step */
} CopyBuild;

static int run_build(Workspace *workspace, Side *side, Launch launch, const char *doing,
                     Error *error) {
    Arena *arena = workspace->arena;
    Executor *executor = &workspace->executor;
    workspace_show(workspace, (Position){.doing = doing, .remaining_ns = NAN});
    side->building = observation_new(arena, &workspace->strace, side->placement.view);
    side->building->tracer.is_for_build = side->building->tracer.with_hooks = true;
    executor->tracer = &side->building->tracer;
    int result = executor_hook(executor, &(Turn){&side->plan}, SETTING_BUILD, launch, error);
    executor->tracer = NULL;
    return result;
}

int build_in_work_tree(Workspace *workspace, Side *side, Error *error) {
    if (!definition_get(side->plan.definition, SETTING_BUILD)) {
        return 0;
    }
    Listing before = workspace->untracked_files;
    size_t known = workspace->products.count;
    double started_ns = clock_now_ns();
    Launch launch = placement_hook(workspace->arena, &side->placement, SETTING_BUILD, NULL);
    TRY(run_build(workspace, side, launch, "building", error));
    side->build_ns = clock_now_ns() - started_ns;
    workspace_note_products(workspace, true);
    /* The snapshot may have taken a product of an earlier build for source. */
    for (size_t i = known; i < workspace->products.count; i++) {
        if (listing_find(&before, workspace->products.items[i].path)) {
            workspace_capture(workspace, side);
            break;
        }
    }
    return side_hash_inputs(workspace->arena, side, error);
}

static void note_success(CopyBuild *build) {
    BuildRecord *record = &build->copy->record;
    const Observation *seen = build->side->building;
    build->neglected = steps_learn(record, &seen->trace);
    EACH (each, &record->files) {
        KeptFacts *is = &(*each)->is;
        /* An extra that has only just come may be anything, even a part of other code. */
        if ((is->marks & KEPT_UNBUILT) &&
            !(is->marks & (KEPT_TRACKED | KEPT_PRODUCT | KEPT_FOLDER)) && (is->uses & USE_READ)) {
            build->neglected = (*each)->path;
        }
        is->marks &= ~(unsigned)KEPT_UNBUILT;
    }
    EACH (program, &seen->trace.programs) {
        if (toolchain_knows(*program) && !strings_contain(&record->programs, *program)) {
            LIST_ADD(record->arena, &record->programs, *program);
        }
    }
    record->state.code = stamp_of_text(build->copy->snapshot.code.tree);
    record->state.environment = build->environment;
    record->state.history = stamp_of_text(checkout_history(&build->copy->snapshot).hex);
    record->state.is_reusable = !seen->gap;
}

static int build_once(CopyBuild *build, CopyUpdate how, Error *error) {
    Workspace *workspace = build->workspace;
    Side *side = build->side;
    Copy *copy = build->copy;
    TRY(copy_update(copy, how, error));
    if (how == START_OVER) {
        checkout_refresh(&copy->snapshot, copy->slot.tree);
        TRY(links_forget(copy, error));
    }
    if (workspace->has_layouts) {
        TRY(links_open(copy, error));
    }
    TRY(mounting_open(workspace, side, error));
    double started = clock_wall_seconds();
    int result = run_build(workspace, side, build->launch,
                           text_printf(workspace->arena, "building %s", side->title), error);
    /* A daemon keeps this side's mounts, and would build the next side's code from them. */
    if (copy->view.namespace) {
        executor_end_helpers(&workspace->executor);
    }
    links_settle(copy);
    const Observation *seen = side->building;
    build->written = products_note(copy, &seen->trace, started);
    copy->record.state.is_built = result == 0;
    if (result == 0) {
        note_success(build);
    } else {
        side_explain_denial(side, seen, error);
    }
    /* A server that was already running sees the work tree, not the side. */
    if (seen->trace.connected && copy->view.namespace && (result < 0 || build->written == 0)) {
        workspace_blame_mount(workspace, side);
        result =
            FAIL(error, ERROR_COMMAND, "the build is done by a server that cannot see the side");
    }
    if (result < 0 && (seen->lacked_privilege || (seen->gap && copy->namespace.users >= 0))) {
        workspace_blame_mount(workspace, side);
    }
    Error worse;
    side->is_broken = result < 0 && error->kind == ERROR_COMMAND;
    if (separation_check_build(workspace, side, &worse) < 0) {
        copy->record.state.is_reusable = side->is_broken = false;
        *error = worse;
        return -1;
    }
    return result;
}

static bool is_worth_another_try(const CopyBuild *build, const Error *error) {
    return error->kind == ERROR_COMMAND && !signals_caught() &&
           build->workspace->place != COPIES_UNFIT;
}

/* So the failure is likely that of the edit, and a full build would only repeat it. */
static bool has_read_an_edit(const CopyBuild *build) {
    EACH (file, &build->side->building->trace.files) {
        const KeptFile *kept = build_record_find(&build->copy->record, file->path);
        if (kept && (file->uses & USE_READ) && (kept->is.marks & KEPT_TRACKED) &&
            (kept->is.marks & KEPT_UNBUILT)) {
            return true;
        }
    }
    return false;
}

/* A side that nothing builds must not run what today's build made. */
static void withhold_todays_products(CopyBuild *build, bool all) {
    Copy *copy = build->copy;
    copy->withheld = (Map){0};
    if (build->order->todays) {
        products_add(copy->arena, &build->order->todays->record, all, &copy->withheld);
    }
}

static int build_in_full(CopyBuild *build, const StringList *without, Error *error) {
    Copy *copy = build->copy;
    withhold_todays_products(build, false);
    products_add(copy->arena, &copy->record, false, &copy->withheld);
    EACH (path, without) {
        map_put(copy->arena, &copy->withheld, *path, 0);
    }
    TRY(build_once(build, START_OVER, error));
    /* What else the work tree has in a withheld folder had no place until the build made it. */
    EACH (kept, &copy->record.files) {
        if (((*kept)->is.marks & KEPT_LEFTOVER) && ((*kept)->is.marks & KEPT_FOLDER)) {
            return copy_update(copy, KEEP_PRODUCTS, error);
        }
    }
    return 0;
}

/* After a build that failed without them: gives back those that it looked for and did not make.
 * False when that leaves nothing new to try. */
static bool give_back_missed(const CopyBuild *build, StringList *suspects) {
    StringList rest = {0};
    EACH (path, suspects) {
        const KeptFile *kept = build_record_find(&build->copy->record, *path);
        if ((kept && (kept->is.marks & KEPT_PRODUCT)) ||
            !trace_uses(&build->side->building->trace, *path)) {
            LIST_ADD(build->copy->arena, &rest, *path);
        }
    }
    bool is_new = rest.count > 0 && rest.count < suspects->count;
    *suspects = is_new ? rest : *suspects;
    return is_new;
}

/* Builds without the suspects, to learn which of them the build makes. The others are data or
 * prebuilt parts, and come back. */
static int test_suspects(CopyBuild *build, bool wrote_nothing, Error *error) {
    Copy *copy = build->copy;
    const Observation *seen = build->side->building;
    SuspectSearch search = {build->order->differing, wrote_nothing, build->workspace->rebuilds,
                            seen && seen->gap, build->order->builds_differ};
    StringList suspects = suspects_find(copy, &search);
    if (suspects.count == 0) {
        return 0;
    }
    StringList without = suspects;
    int result = build_in_full(build, &without, error);
    /* Data that the build needs must not hide the settings that it would have made later. */
    for (int tries = 1; result < 0 && search.builds_differ && tries < MOST_TRIES_WITHOUT &&
                        is_worth_another_try(build, error) && give_back_missed(build, &without);
         tries++) {
        result = build_in_full(build, &without, error);
    }
    if (result < 0 && !is_worth_another_try(build, error)) {
        return -1;
    }
    StringList remade = {0};
    EACH (path, &suspects) {
        const KeptFile *kept = build_record_find(&copy->record, *path);
        if (kept && (kept->is.marks & KEPT_PRODUCT)) {
            LIST_ADD(copy->arena, &remade, *path);
        }
    }
    if (result == 0 && remade.count == suspects.count) {
        return 0;
    }
    bool is_conclusive = result == 0 || remade.count == 0;
    TRY(build_in_full(build, &remade, error));
    EACH (path, &suspects) {
        KeptFile *kept = build_record_file(&copy->record, *path);
        kept->is.marks |= is_conclusive && !(kept->is.marks & KEPT_PRODUCT) ? KEPT_TESTED : 0;
    }
    return 0;
}

static int build_as_needed(CopyBuild *build, Error *error) {
    Copy *copy = build->copy;
    withhold_todays_products(build, false);
    BuildNeed need = products_need(copy, build->environment);
    if (need == NEED_NO_BUILD) {
        TRY(copy_update(copy, KEEP_PRODUCTS, error));
        TRY(separation_check_build(build->workspace, build->side, error));
    }
    if (need == NEED_INCREMENT) {
        int result = build_once(build, KEEP_PRODUCTS, error);
        if (result < 0 && (!is_worth_another_try(build, error) ||
                           (!build->order->todays && has_read_an_edit(build)))) {
            return -1;
        }
        need =
            result < 0 || build->neglected || build->side->building->gap ? NEED_FULL_BUILD : need;
    }
    if (need == NEED_FULL_BUILD) {
        TRY(build_in_full(build, &(StringList){0}, error));
    }
    bool wrote_nothing = need == NEED_FULL_BUILD && build->written == 0;
    return build->order->todays ? 0 : test_suspects(build, wrote_nothing, error);
}

int build_in_copy(Workspace *workspace, Side *side, const BuildOrder *order, Error *error) {
    CopyBuild build = {workspace, side, side->copy, order};
    Launch launch = placement_hook(workspace->arena, &side->placement, SETTING_BUILD, NULL);
    int result = 0;
    if (launch.program) {
        if (workspace->has_layouts) {
            links_intercept(side->copy, &launch.environment);
        }
        build.launch = launch;
        build.environment = outside_environment(&launch.environment, *LIST_LAST(&launch.arguments));
        result = build_as_needed(&build, error);
    } else {
        withhold_todays_products(&build, true);
        result = copy_update(side->copy, START_OVER, error);
    }
    /* Where the folder is gone, that is the cause of whatever else went wrong. */
    TRY(slot_check(&side->copy->slot, error));
    copy_save(side->copy);
    return result;
}
