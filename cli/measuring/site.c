#include "cli/measuring/site.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "cli/measuring/guard.h"
#include "cli/run_code.h"
#include "db/runs.h"
#include "measure/file_kinds.h"
#include "measure/inputs.h"
#include "measure/machine.h"
#include "measure/signals.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

void yard_open(Context *context, const Definition *definition, Yard *yard) {
    *yard =
        (Yard){.context = context,
               .progress = progress_bar_start(!definition_get(definition, SETTING_SHOW_OUTPUT))};
    yard->executor =
        (Executor){.arena = context->arena, .ticker = progress_bar_ticker(&yard->progress)};
    signals_catch();
}

void yard_close(Yard *yard) {
    executor_close(&yard->executor);
    progress_bar_clear(&yard->progress);
}

int yard_fail(Yard *yard, Error *error) {
    int number = signals_caught();
    if (number) {
        yard->context->exit_status = 128 + number;
        error_set(error, ERROR_COMMAND, "interrupted by signal %d (%s)", number, strsignal(number));
    }
    return -1;
}

int site_plan(Context *context, const Definition *definition, Site *site, Error *error) {
    FileList set;
    TRY(run_code_input_set(context, definition, &set, error));
    TRY(plan_make(context->arena, definition, context->root, &set, &site->plan, error));
    site->stage = (Stage){.plan = &site->plan};
    return 0;
}

int site_hash_inputs(Context *context, Site *site, Error *error) {
    EACH (input, &site->plan.inputs) {
        TRY(input_hash(context->arena, input, site->plan.folder, error));
    }
    return 0;
}

int site_capture(Yard *yard, Site *site, Error *error) {
    Context *context = yard->context;
    SnapshotRules rules;
    if (!context->repo) {
        return 0;
    }
    TRY(run_code_rules(context, site->plan.definition, &rules, error));
    EACH (product, &yard->products) {
        LIST_ADD(context->arena, &rules.left_out, product->path);
    }
    site->code = (Code){0};
    yard->untracked = (StringList){0};
    vcs_capture(context->repo, context->arena, &rules, &site->code, &yard->untracked);
    yard->has_untracked = true;
    return 0;
}

static Map set_of(Arena *arena, const StringList *paths) {
    Map set = {0};
    EACH (path, paths) {
        map_put(arena, &set, *path, 0);
    }
    return set;
}

void yard_note_products(Yard *yard, const char *since, bool by_build) {
    Context *context = yard->context;
    Arena *arena = context->arena;
    StringList now = {0};
    Error ignored;
    if (!yard->has_untracked || vcs_list_untracked(context->repo, arena, &now, &ignored) < 0) {
        return;
    }
    Map before = set_of(arena, &yard->untracked);
    EACH (path, &now) {
        bool written =
            !map_find(&before, *path, NULL) ||
            file_modified_at(path_join(arena, context->root, *path)) > timestamp_to_seconds(since);
        /* Source that appears during a long run was more likely saved from an editor. */
        if (written && (by_build || !file_is_source(*path))) {
            LIST_ADD(arena, &yard->products, (Product){*path, by_build});
        }
    }
    yard->untracked = now;
}

static int build(Yard *yard, const Stage *stage, const char *doing, Error *error) {
    progress_bar_move(&yard->progress, (Position){.doing = doing, .remaining_ns = NAN});
    return executor_hook(&yard->executor, stage, SETTING_BUILD, NULL, error);
}

int site_build_here(Yard *yard, Site *site, Error *error) {
    if (!definition_get(site->plan.definition, SETTING_BUILD)) {
        return 0;
    }
    Map before = set_of(yard->context->arena, &yard->untracked);
    size_t known = yard->products.count;
    const char *started_at = timestamp_now(yard->context->arena);
    TRY(build(yard, &site->stage, "building", error));
    yard_note_products(yard, started_at, true);
    /* The snapshot may have taken a product of an earlier build for source. */
    for (size_t i = known; i < yard->products.count; i++) {
        if (map_find(&before, yard->products.items[i].path, NULL)) {
            TRY(site_capture(yard, site, error));
            break;
        }
    }
    return site_hash_inputs(yard->context, site, error);
}

/* When the latest runs were executing, so that their results are not handed on as data. */
static int list_busy_times(Context *context, Sharing *sharing, Error *error) {
    const double file_clock_lag = 0.01;
    IdList ids = {0};
    RunFilter filter = {
        .roles = BIT(ROLE_MEASURED) | BIT(ROLE_VERSUS), .with_forgotten = true, .limit = 50};
    TRY(db_find_runs(context->notebook, context->arena, &filter, &ids, error));
    EACH (id, &ids) {
        SCOPED_ARENA(scratch);
        Run *run = NULL;
        TRY(db_load_run(context->notebook, &scratch, *id, RUN_WITHOUT_SAMPLES, &run, error));
        if (!run->control_id || run->role == ROLE_VERSUS) {
            LIST_ADD(context->arena, &sharing->busy_times,
                     (Span){timestamp_to_seconds(run->started_at) - file_clock_lag,
                            timestamp_to_seconds(run->finished_at)});
        }
    }
    return 0;
}

/* What the work tree has beside its code, other than what builds and commands wrote. */
static int list_outside(Yard *yard, Site *site, Error *error) {
    Context *context = yard->context;
    Arena *arena = context->arena;
    SnapshotRules rules;
    TRY(run_code_rules(context, site->plan.definition, &rules, error));
    if (!yard->has_untracked) {
        TRY(vcs_list_untracked(context->repo, arena, &yard->untracked, error));
        yard->has_untracked = true;
    }
    StringList *outside = &site->sharing.outside;
    TRY(vcs_list_ignored(context->repo, arena, outside, error));
    Map products = set_of(arena, &rules.left_out);
    Map environments = {0};
    EACH (path, &yard->untracked) {
        /* A virtualenv that nobody told git to ignore is still one thing. */
        const char *top = text_copy_part(arena, *path, strcspn(*path, "/"));
        size_t is_environment = 0;
        if (!map_find(&environments, top, &is_environment)) {
            is_environment = folder_holds_dependencies(path_join(arena, context->root, top));
            map_put(arena, &environments, top, is_environment);
            if (is_environment) {
                LIST_ADD(arena, outside, top);
            }
        }
        if (!is_environment && !map_find(&products, *path, NULL)) {
            LIST_ADD(arena, outside, *path);
        } else if (!is_environment) {
            LIST_ADD(arena, &site->sharing.products, *path);
        }
    }
    return list_busy_times(context, &site->sharing, error);
}

typedef struct {
    Yard *yard;
    Site *site;
    const char *doing;
} CopyBuild;

static int build_copy(void *context, const char *root, const StringList *environment,
                      Error *error) {
    const CopyBuild *job = context;
    TRY(sharing_link_dependencies(job->yard->context->arena, &job->site->sharing, root, error));
    Stage stage = {.plan = &job->site->plan, .copy = root, .environment = *environment};
    CLEANUP(guard_stop) Guard guard = {0};
    guard_watch_build(&guard, job->yard, &stage);
    int result = build(job->yard, &stage, job->doing, error);
    return guard_check_build(&guard, error) | result;
}

/* A folder of dependencies changes when something is installed or removed, and so may the build. */
static StringList build_depends(Arena *arena, const Site *site) {
    static const Setting used[] = {SETTING_FOLDER, SETTING_ENV};
    StringList depends = {0};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        EACH (value, &site->plan.definition->values[used[i]]) {
            LIST_ADD(arena, &depends, *value);
        }
    }
    EACH (entry, &site->sharing.outside) {
        const char *path = path_join(arena, site->plan.root, *entry);
        if (folder_holds_dependencies(path)) {
            LIST_ADD(arena, &depends, sharing_dependencies_stamp(arena, path));
        }
    }
    return depends;
}

int site_build_copy(Yard *yard, Site *site, const char *title, Error *error) {
    Context *context = yard->context;
    Arena *arena = context->arena;
    if (!site->code.snapshot || !context->repo || !vcs_work_tree(context->repo)) {
        return FAIL(error, ERROR_USAGE, "%s",
                    context->repo ? "git has no record of that code"
                                  : "this is not a git repository");
    }
    if (!vcs_has_commit(context->repo, site->code.snapshot)) {
        error_set(error, ERROR_USAGE, "this repository lacks the commit %.12s",
                  site->code.snapshot);
        return FAIL_HINT(
            error, "fetch it from where it was measured; snapshots are under refs/benchbook/");
    }
    site->sharing = (Sharing){.plan = &site->plan};
    TRY(list_outside(yard, site, error));
    CopyBuild job = {yard, site, text_printf(arena, "building %s", title)};
    ScratchRecipe recipe = {&site->code,
                            definition_get(site->plan.definition, SETTING_BUILD),
                            build_depends(arena, site),
                            build_copy,
                            &job,
                            definition_get(site->plan.definition, SETTING_FOLDER)};
    TRY(scratch_acquire(context->repo, &recipe, &site->scratch, error));
    site->stage.copy = text_copy(arena, scratch_root(site->scratch));
    site->stage.environment = scratch_environment(arena);
    EACH (path, scratch_products(site->scratch)) {
        LIST_ADD(arena, &yard->products, (Product){text_copy(arena, *path), true});
    }
    return sharing_complete(arena, &site->sharing, site->stage.copy, error);
}

int site_check(Context *context, const Site *site, Error *error) {
    const Definition *definition = site->plan.definition;
    if (definition_get(definition, SETTING_SETUP) || definition_get(definition, SETTING_PREPARE)) {
        return 0;
    }
    SCOPED_ARENA(scratch);
    const char *missing = site->stage.copy
                              ? sharing_missing_code(context->arena, &site->plan, site->stage.copy)
                              : NULL;
    if (missing) {
        bool builds = definition_get(definition, SETTING_BUILD) != NULL;
        error_set(error, ERROR_COMMAND, "a clean checkout has no %s, %s", missing,
                  builds ? "even after the build" : "and there is no --build to make it");
        return FAIL_HINT(error, builds ? "have --build make it, or add it to git"
                                       : "give the command that makes it with --build");
    }
    EACH (item, &site->plan.cases) {
        Launch launch;
        TRY(stage_command(&scratch, &site->stage, item, &launch, error));
        if (launch.stdin_path &&
            access(path_join(&scratch, launch.folder, launch.stdin_path), R_OK) < 0) {
            error_set_errno(error, "--stdin: cannot read %s", launch.stdin_path);
            return FAIL_HINT(error, "check the path, or clear it with --stdin ''");
        }
        arena_release(&scratch);
    }
    return 0;
}

static FileRecord record_executable(Arena *arena, const Site *site) {
    FileRecord record = {.path = stage_executable(arena, &site->stage), .bytes = NAN};
    Error ignored; /* a program may be executable and yet unreadable */
    if (!record.path) {
        return record;
    }
    input_hash(arena, &record, "/", &ignored);
    const char *root = site->stage.copy ? site->stage.copy : site->plan.root;
    const char *below = text_equal(root, "/") ? NULL : path_inside(root, record.path);
    record.path = below ? below : record.path;
    record.name = path_name(record.path);
    return record;
}

/* A file on standard input is no case, but a change to it matters as much as to any input. */
static void record_stdin(Arena *arena, const Site *site, Run *run) {
    const char *typed = definition_get(site->plan.definition, SETTING_STDIN);
    Launch launch;
    Error ignored; /* a hook may yet make it */
    if (!typed || strchr(typed, '{') || run_find_input(run, path_name(typed)) ||
        stage_command(arena, &site->stage, &site->plan.cases.items[0], &launch, &ignored) < 0) {
        return;
    }
    FileRecord record = {.name = path_name(typed), .path = launch.stdin_path};
    if (input_hash(arena, &record, launch.folder, &ignored) == 0) {
        record.path = typed;
        run->inputs.capacity = 0; /* so that adding copies the plan's */
        LIST_ADD(arena, &run->inputs, record);
    }
}

Run *site_new_run(Context *context, const Site *site, const char *benchmark, RunRole role) {
    Run *run = run_new(context->arena, benchmark, role);
    plan_describe(context->arena, &site->plan, run);
    record_stdin(context->arena, site, run);
    run->status = RUN_RUNNING;
    run->code = site->code;
    run->executable = record_executable(context->arena, site);
    run->machine = machine_describe(context->arena);
    return run;
}

void site_release(Site *site) {
    scratch_release(&site->scratch);
    site->stage = (Stage){.plan = &site->plan};
}
