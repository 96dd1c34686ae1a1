#include "notebook/saving.h"

#include "analysis/case_summary.h"
#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "measure/plan.h"
#include "model/shard.h"
#include "notebook/benchmarks.h"
#include "notebook/consent.h"
#include "notebook/goals.h"
#include "notebook/input_sets.h"
#include "notebook/project_file.h"
#include "notebook/run_queries.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

/* A named set lives in the notebook, so the file gets its members. */
static int spell_out_input_set(Project *project, Definition *definition, Error *error) {
    Arena *arena = project->arena;
    const char *folder = plan_folder(arena, definition, project->root);
    FileList set;
    StringList inputs = {0};
    TRY(input_set_of(project, definition, &set, error));
    EACH (file, &set) {
        const char *whole = path_join(arena, project->root, file->path);
        const char *path = file->path[0] == '/' ? whole : path_relative(arena, folder, whole);
        bool named_by_path = strchr(file->name, '/') || text_equal(file->name, path);
        LIST_ADD(arena, &inputs,
                 named_by_path ? path : text_printf(arena, "%s=%s", file->name, path));
    }
    LIST_ADD_ALL(arena, &inputs, &definition->values[SETTING_INPUT]);
    definition->values[SETTING_INPUT] = inputs;
    definition_set(arena, definition, SETTING_INPUTS, NULL);
    return 0;
}

static void remark_on_local_paths(const Project *project, const FileBenchmark *entry) {
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        EACH (value, &entry->definition.values[setting]) {
            if (strstr(*value, project->root)) {
                project_say(project,
                            "%s: \"%s\" names this clone's folder, which another clone will not "
                            "have; a relative path would travel",
                            entry->name, settings[setting].name);
                return;
            }
        }
    }
}

/* A value that the file holds already is meant to be shared. */
static Definition mask_secrets(Project *project, const FileBenchmark *entry,
                               const FileBenchmark *saved) {
    Definition masked =
        secrets_mask_definition(project->arena, &project->secrets, &entry->definition);
    StringList names = {0};
    StringList *variables = &masked.values[SETTING_ENV];
    for (size_t i = 0; i < variables->count; i++) {
        const char *own = entry->definition.values[SETTING_ENV].items[i];
        const char **variable = &variables->items[i];
        if (saved && strings_contain(&saved->definition.values[SETTING_ENV], own)) {
            *variable = own;
        } else if (!text_equal(*variable, own)) {
            LIST_ADD(project->arena, &names, *variable);
        }
    }
    if (names.count > 0) {
        project_say(project, "%s: saved no value for %s; other clones take it from the environment",
                    entry->name, strings_join(project->arena, &names, ", "));
    }
    return masked;
}

/* As in `run`, an entry that changed since the notebook took it up is the newer of the two. */
static bool file_is_newer(const Benchmark *benchmark, const FileBenchmark *saved) {
    return saved && benchmark->file_fingerprint &&
           !text_equal(benchmark->file_fingerprint, definition_fingerprint(&saved->definition).hex);
}

static int save_one(Project *project, const Benchmark *benchmark, FileBenchmarkList *file,
                    Error *error) {
    FileBenchmark *saved = file_benchmark_find(file, benchmark->name);
    FileBenchmark entry = {benchmark->name, *benchmark->definition};
    TRY(spell_out_input_set(project, &entry.definition, error));
    entry.definition = mask_secrets(project, &entry, saved);
    if (file_is_newer(benchmark, saved) &&
        !definition_identical(&saved->definition, &entry.definition)) {
        project_say(project, "%s: kept the file's definition, which has changed since the last run",
                    entry.name);
        entry.definition = saved->definition;
    } else if (!saved || !definition_identical(&saved->definition, &entry.definition)) {
        TRY(consent_require(project, benchmark->definition, error));
    }
    TRY(goals_in_force(project, entry.name, &entry.goals, error));
    remark_on_local_paths(project, &entry);
    if (saved) {
        entry.max_slowdowns = saved->max_slowdowns;
        entry.times = saved->times;
        *saved = entry;
    } else {
        LIST_ADD(project->arena, file, entry);
    }
    return 0;
}

static int choose_names(Project *project, const BenchmarkList *benchmarks, bool all,
                        StringList *names, Error *error) {
    StringList runnable = {0};
    EACH (benchmark, benchmarks) {
        if (benchmark->definition) {
            LIST_ADD(project->arena, &runnable, benchmark->name);
        }
    }
    strings_sort(&runnable);
    *names = all ? runnable : *names;
    if (names->count == 0) {
        const char *usual = NULL;
        TRY(project_benchmark(project, &usual, error));
        LIST_ADD(project->arena, names, usual);
    }
    EACH (name, names) {
        if (!strings_contain(&runnable, *name)) {
            error_set(error, ERROR_USAGE, "the notebook has no command to save for '%s'", *name);
            return runnable.count > 0
                       ? FAIL_HINT(error, "it has one for %s",
                                   strings_summarise(project->arena, &runnable, 8))
                       : FAIL_HINT(error, "time something first: benchbook run NAME -- COMMAND");
        }
    }
    return 0;
}

/* Saves take turns. The lock is on the folder, since the file is replaced. */
static void take_turn(const Project *project, int *folder) {
    *folder = open(project->root, O_RDONLY | O_CLOEXEC);
    flock(*folder, LOCK_EX);
}

int benchmarks_save(Project *project, bool all, StringList *names, Error *error) {
    BenchmarkList benchmarks = {0};
    FileBenchmarkList file;
    TRY(db_list_benchmarks(project->notebook, project->arena, &benchmarks, error));
    TRY(choose_names(project, &benchmarks, all, names, error));
    SCOPED_FD int folder = -1;
    take_turn(project, &folder);
    TRY(project_file_load(project, &file, error));
    EACH (name, names) {
        EACH (benchmark, &benchmarks) {
            if (text_equal(benchmark->name, *name)) {
                TRY(save_one(project, benchmark, &file, error));
            }
        }
    }
    TRY(project_file_store(project, &file, error));
    /* From now on they are the file's, and go when it drops them. */
    EACH (benchmark, &benchmarks) {
        const FileBenchmark *entry = file_benchmark_find(&file, benchmark->name);
        if (entry && !benchmark->file_fingerprint && strings_contain(names, benchmark->name) &&
            definition_identical(&entry->definition, benchmark->definition)) {
            db_set_file_fingerprint(project->notebook, benchmark->name,
                                    definition_fingerprint(&entry->definition).hex, IGNORED_ERROR);
        }
    }
    return 0;
}

static int compare_times(const void *left, const void *right) {
    return strcmp(((const CaseTime *)left)->name, ((const CaseTime *)right)->name);
}

static void add_times(Arena *arena, const Run *run, Map *seen, CaseTimeList *times) {
    EACH (item, &run->cases) {
        double ns = case_wall_summary(item).median;
        if (ns > 0 && !map_find(seen, item->name, NULL)) {
            map_put(arena, seen, item->name, 0);
            LIST_ADD(arena, times,
                     (CaseTime){text_copy(arena, item->name),
                                text_copy(arena, format_duration(fmax(ns, 1)).text), ns});
        }
    }
}

/* From all the runs of the code that was measured last, since a shard's has only some cases. */
static int find_times(Project *project, const char *name, CaseTimeList *times, Error *error) {
    Run *latest = NULL;
    TRY(run_load_first(project, project->arena, runs_measured(name, 1), RUN_WITHOUT_SAMPLES,
                       &latest, error));
    if (!latest) {
        return 0;
    }
    RunFilter query = runs_measured(name, latest->code.commit ? MOST_SHARDS : 1);
    query.commit = latest->code.commit;
    IdList ids = {0};
    Map seen = {0};
    TRY(runs_find(project, project->arena, query, &ids, error));
    EACH (id, &ids) {
        SCOPED_ARENA(scratch);
        Run *run = NULL;
        TRY(db_load_run(project->notebook, &scratch, *id, RUN_WITH_TIMES, &run, error));
        add_times(project->arena, run, &seen, times);
    }
    if (times->count > 1) {
        qsort(times->items, times->count, sizeof *times->items, compare_times);
    } else if (times->count == 1 && text_equal(times->items[0].name, "default")) {
        times->items[0].name = EVERY_CASE;
    }
    return 0;
}

int benchmarks_save_times(Project *project, StringList *names, Error *error) {
    SCOPED_FD int folder = -1;
    take_turn(project, &folder);
    FileBenchmarkList file;
    TRY(project_file_load(project, &file, error));
    StringList wanted = names->count > 0 ? *names : file_benchmark_names(project->arena, &file);
    *names = (StringList){0};
    EACH (name, &wanted) {
        FileBenchmark *entry = file_benchmark_find(&file, *name);
        CaseTimeList times = {0};
        if (!entry) {
            error_set(error, ERROR_USAGE, "benchbook.json has no benchmark called '%s'", *name);
            return FAIL_HINT(error, "save it first, without --times");
        }
        TRY(find_times(project, *name, &times, error));
        if (times.count > 0) {
            entry->times = times;
            LIST_ADD(project->arena, names, *name);
        } else {
            project_say(project, "%s: the notebook has no times of it", *name);
        }
    }
    if (names->count == 0) {
        error_set(error, ERROR_USAGE, "there are no times to save");
        return FAIL_HINT(error, "%s",
                         wanted.count > 0 ? "measure first: benchbook run --all -n 3"
                                          : "save the benchmarks first: benchbook save --all");
    }
    return project_file_store(project, &file, error);
}
