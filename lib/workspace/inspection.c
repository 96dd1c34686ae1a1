#include "workspace/inspection.h"

#include "base/path.h"
#include "workspace/contents.h"
#include "workspace/installed.h"
#include "workspace/separation.h"
#include "workspace/toolchain.h"

#include <string.h>
#include <unistd.h>

static bool is_product(const Side *side, const char *path) {
    const KeptFile *kept = build_record_find(&side->copy->record, path);
    return kept_is_product(kept);
}

static uint64_t digest_in(const Side *side, const char *path) {
    SCOPED_ARENA(scratch);
    return contents_digest(trace_locate(&scratch, &side->copy->view, path));
}

static bool is_shared(const Side *side, const char *path) {
    EACH (shared, &side->copy->view.shared) {
        if (path_inside(*shared, path)) {
            return true;
        }
    }
    return false;
}

/* Asking whether a file is there counts: its presence may be the change. */
static bool touches_difference(const SidePair *pair) {
    const Side *const *sides = pair->sides;
    for (size_t i = 0; i < COUNT_OF(pair->sides); i++) {
        EACH (file, &sides[i]->executing->trace.files) {
            const char *path = file->path;
            if (path[0] == '/' || is_shared(sides[i], path)) {
                continue;
            }
            if (checkouts_differ_in(&sides[0]->copy->snapshot, &sides[1]->copy->snapshot, path) ||
                ((is_product(sides[0], path) || is_product(sides[1], path)) &&
                 digest_in(sides[0], path) != digest_in(sides[1], path))) {
                return true;
            }
        }
    }
    return false;
}

/* Other than its inputs. */
static bool reads_own_code(const Side *side) {
    EACH (file, &side->executing->trace.files) {
        const CheckoutFile *tracked = checkout_find(&side->copy->snapshot, file->path);
        if ((file->uses & USE_READ) && !is_shared(side, file->path) &&
            ((tracked && tracked->id) || is_product(side, file->path))) {
            return true;
        }
    }
    return false;
}

/* As dist/app.js does to src/app.ts. */
static bool takes_after(const char *path, const StringList *differing) {
    const char *name = path_name(path);
    size_t stem = strcspn(name, ".");
    EACH (other, differing) {
        if (stem > 0 && strncmp(name, path_name(*other), stem + 1) == 0) {
            return true;
        }
    }
    return false;
}

/* An extra that the command runs, and that is neither a package nor its own doing; or NULL. */
static const char *unbuilt_code(const SidePair *pair, const Side *side) {
    SCOPED_ARENA(scratch);
    const Copy *copy = side->copy;
    StringList inputs = side_inputs_inside(&scratch, side);
    EACH (file, &side->executing->trace.files) {
        const char *below = path_inside(copy->view.root, file->path);
        const char *path = below ? below : file->path;
        const ListedFile *extra = listing_find(&copy->extras->files, path);
        if (!extra || !S_ISREG(extra->mode) ||
            (file->uses & (USE_READ | USE_WRITTEN)) != USE_READ ||
            checkout_find(&copy->snapshot, path) || is_product(side, path) ||
            strings_contain(&inputs, path) || extras_is_installed(copy->extras, path) ||
            strstr(path, "__pycache__/")) {
            continue;
        }
        const char *place = trace_locate(&scratch, &copy->view, file->path);
        if (contents_are_code(place) || contents_are_source(place) || contents_are_script(place) ||
            takes_after(path, &pair->differing)) {
            return path;
        }
    }
    return NULL;
}

/* A program from outside the repository that is not the system's own; or NULL. */
static const char *foreign_program(Arena *arena, const Side *side) {
    const char *program = placement_executable(arena, &side->placement);
    const char *real = program ? view_resolve(arena, &side->copy->view, program, NULL) : NULL;
    bool is_known = !real || toolchain_knows(program) || path_inside("/usr/bin", real) ||
                    path_inside("/bin", real) || path_inside("/usr/lib", real) ||
                    path_inside(view_top(&side->copy->view), real);
    return is_known ? NULL : program;
}

static bool has_same_command(Arena *arena, const SidePair *pair) {
    StringList changes =
        definition_changes(arena, pair->sides[0]->plan.definition, pair->sides[1]->plan.definition);
    return changes.count == strings_contain(&changes, settings[SETTING_BUILD].name);
}

static int judge_untouched(Workspace *workspace, const SidePair *pair, bool is_gate, Error *error) {
    Arena *arena = workspace->arena;
    const Side *side = pair->sides[1];
    WarningList *warnings = &side->run->warnings;
    const char *names = strings_summarise(arena, &pair->differing, 3);
    const char *unbuilt = unbuilt_code(pair, pair->sides[0]);
    if (unbuilt) {
        bool builds = definition_get(side->plan.definition, SETTING_BUILD) != NULL;
        error_set(error, ERROR_COMMAND,
                  "every side would run the same %s, which git does not track and %s", unbuilt,
                  builds ? "--build does not make" : "there is no --build to make");
        return FAIL_HINT(error, builds ? "have --build make it, or add it to git"
                                       : "give the command that makes it with --build");
    }
    /* A server such as Docker's takes the side's path for the work tree. */
    if (side->executing->trace.connected && side->copy->view.namespace) {
        workspace_blame_mount(workspace, side);
        return FAIL(error, ERROR_USAGE, "the command is run by a server that cannot see the side");
    }
    if (!has_same_command(arena, pair)) {
        return 0;
    }
    bool has_own_code = reads_own_code(side);
    const char *foreign = has_own_code ? NULL : foreign_program(arena, side);
    if (foreign) {
        warnings_add(arena, warnings, "installed-copy",
                     "every side runs %s, outside the repository, and opens none of its own code; "
                     "run the program from the repository",
                     foreign);
    }
    if (!is_gate || !has_own_code || warnings_have(warnings, "installed-copy")) {
        warnings_add(arena, warnings, "nothing-changed",
                     "the command opened none of the files that differ (%s), nor anything that "
                     "was built differently, so both sides ran the same program",
                     names);
    }
    return 0;
}

static const char *find_gap(const Side *side) {
    if (side->building && side->building->gap) {
        return side->building->gap;
    }
    return side->plan.warmups == 0 ? "there is no warm-up to watch" : side->executing->gap;
}

static void warn_of_gap(Workspace *workspace, const Side *side, const char *gap) {
    const char *remedy = workspace->strace.remedy;
    warnings_add(workspace->arena, &side->run->warnings, "sides-unchecked",
                 "it was not checked that each side runs its own code, because %s%s%s", gap,
                 remedy ? "; " : "", remedy ? remedy : "");
}

static int inspect_pair(Workspace *workspace, Side *first, Side *side, bool is_gate, Error *error) {
    SidePair pair = {{first, side}};
    pair.differing =
        sides_differing(workspace->arena, &(SideList){&first, 1}, &side->copy->snapshot);
    const char *gap = find_gap(side) ? find_gap(side) : find_gap(first);
    if (gap) {
        warn_of_gap(workspace, side, gap);
    }
    installed_check(workspace->arena, &pair, &side->run->warnings);
    if (pair.differing.count == 0 && side_carries_other_files(first) && !is_gate &&
        definition_equal(first->plan.definition, side->plan.definition)) {
        warnings_add(workspace->arena, &side->run->warnings, "nothing-changed",
                     "the code differs only in what --carry gives to every side, so both sides ran "
                     "the same program");
    }
    bool is_seen = side->plan.warmups > 0 && !side->executing->gap && !first->executing->gap;
    if (!is_seen || pair.differing.count == 0 || touches_difference(&pair)) {
        return 0;
    }
    return judge_untouched(workspace, &pair, is_gate, error);
}

int inspect_sides(Workspace *workspace, const SideList *sides, bool is_gate, Error *error) {
    Side *first = sides->items[0];
    if (!first->copy) {
        return 0;
    }
    TRY(separation_check_executions(workspace, sides, error));
    if (sides->count == 1 && find_gap(first)) {
        warn_of_gap(workspace, first, find_gap(first));
    }
    for (size_t i = 1; i < sides->count; i++) {
        TRY(inspect_pair(workspace, first, sides->items[i], is_gate, error));
    }
    return 0;
}

void remove_old_results(const SideList *sides) {
    SCOPED_ARENA(scratch);
    const Side *first = sides->items[0];
    if (!first->copy) {
        return;
    }
    EACH (file, &first->executing->trace.files) {
        bool is_result = (file->uses & (USE_REPLACED | USE_READ_FIRST)) == USE_REPLACED;
        for (size_t i = 1; is_result && file->path[0] != '/' && i < sides->count; i++) {
            const Copy *copy = sides->items[i]->copy;
            const KeptFile *kept = build_record_find(&copy->record, file->path);
            if (kept && !(kept->is.marks & ~(unsigned)KEPT_UNBUILT) &&
                kept->is.stamp == listing_look(copy->slot.tree, file->path).stamp) {
                unlink(text_printf(&scratch, "%s/%s", copy->slot.tree, file->path));
            }
        }
    }
}
