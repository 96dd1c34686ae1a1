#include "notebook/benchmark_choice.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "db/experiments.h"
#include "notebook/benchmarks.h"
#include "notebook/consent.h"
#include "notebook/project_file.h"

#include <string.h>

typedef struct {
    Benchmark benchmark;
    bool is_in_file;
    bool from_file;    /* part of the checkout, so it needs no consent */
    bool shadows_file; /* the notebook has amended what the file says */
} Known;

typedef LIST(Known) KnownList;

static Known *find_known(const KnownList *known, const char *name) {
    EACH (item, known) {
        if (text_equal(item->benchmark.name, name)) {
            return item;
        }
    }
    return NULL;
}

/* Those that can be run, the one last used first. The file wins whenever it has changed since the
 * notebook last took it up. */
static int list_known(Project *project, bool only_file, KnownList *known, Error *error) {
    Arena *arena = project->arena;
    BenchmarkList stored = {0};
    FileBenchmarkList filed = {0};
    TRY(db_list_benchmarks(project->notebook, arena, &stored, error));
    TRY(project_file_load(project, &filed, error));
    EACH (benchmark, &stored) {
        if (benchmark->definition && !only_file) {
            LIST_ADD(arena, known, (Known){.benchmark = *benchmark});
        }
    }
    EACH (entry, &filed) {
        Benchmark benchmark = {entry->name, &entry->definition,
                               text_copy(arena, definition_fingerprint(&entry->definition).hex)};
        Known *same = find_known(known, entry->name);
        if (!definition_get(&entry->definition, SETTING_COMMAND)) {
            continue;
        }
        if (!same) {
            LIST_ADD(arena, known, (Known){benchmark, .from_file = true});
            same = LIST_LAST(known);
        } else if (project_masks_to(project, same->benchmark.definition, &entry->definition)) {
            same->benchmark.file_fingerprint = benchmark.file_fingerprint;
        } else if (text_equal(same->benchmark.file_fingerprint, benchmark.file_fingerprint) &&
                   !definition_identical(same->benchmark.definition, benchmark.definition)) {
            same->shadows_file = true;
        } else {
            *same = (Known){benchmark, .from_file = true};
        }
        same->is_in_file = true;
    }
    return 0;
}

int benchmark_list_runnable(Project *project, BenchmarkList *benchmarks, Error *error) {
    KnownList known = {0};
    *benchmarks = (BenchmarkList){0};
    TRY(list_known(project, false, &known, error));
    EACH (item, &known) {
        LIST_ADD(project->arena, benchmarks, item->benchmark);
    }
    return 0;
}

int benchmark_find_definition(Project *project, const char *name, const Definition **definition,
                              Error *error) {
    BenchmarkList runnable;
    TRY(benchmark_list_runnable(project, &runnable, error));
    *definition = benchmarks_definition(&runnable, name);
    return 0;
}

static StringList names_of(Arena *arena, const KnownList *known) {
    StringList names = {0};
    EACH (item, known) {
        LIST_ADD(arena, &names, item->benchmark.name);
    }
    return names;
}

static int nothing_to_run(Error *error) {
    error_set(error, ERROR_USAGE, "there is no benchmark to run yet");
    return FAIL_HINT(error, "give a command, as in: benchbook run -- ./program input.txt");
}

int benchmark_list_all(Project *project, StringList *names, Error *error) {
    KnownList known = {0};
    TRY(list_known(project, false, &known, error));
    const char *path = project_file_path(project);
    bool has_file = path && file_exists(path);
    *names = (StringList){0};
    EACH (item, &known) {
        bool is_by_hand = item->benchmark.is_local && !item->benchmark.file_fingerprint;
        if (!has_file || item->is_in_file || is_by_hand) {
            LIST_ADD(project->arena, names, item->benchmark.name);
        }
    }
    strings_sort(names);
    return 0;
}

int benchmark_choose_all(Project *project, StringList *names, Error *error) {
    TRY(benchmark_list_all(project, names, error));
    return names->count > 0 ? 0 : nothing_to_run(error);
}

static const char *name_after_program(Arena *arena, const KnownList *known,
                                      const Definition *typed) {
    const char *program = words_program(arena, definition_command_line(arena, typed));
    program = program && *path_name(program) ? path_name(program) : "benchmark";
    const char *name = program;
    for (int number = 2; find_known(known, name); number++) {
        name = text_printf(arena, "%s-%d", program, number);
    }
    return name;
}

static int name_for_command(Project *project, const Amendment *amendment, const KnownList *known,
                            const char **name, Error *error) {
    Experiment *open = NULL;
    TRY(db_find_open_experiment(project->notebook, project->arena, NULL, &open, error));
    if (open && open->benchmark) {
        *name = open->benchmark;
        return 0;
    }
    EACH (item, known) {
        const Definition *stored = item->benchmark.definition;
        Definition amended = *stored;
        if (definition_amend(project, amendment, &amended, IGNORED_ERROR) == 0 &&
            strings_equal(&amended.values[SETTING_COMMAND], &stored->values[SETTING_COMMAND]) &&
            text_equal(definition_get(&amended, SETTING_FOLDER),
                       definition_get(stored, SETTING_FOLDER))) {
            *name = item->benchmark.name;
            return 0;
        }
    }
    Definition typed = {0};
    TRY(definition_amend(project, amendment, &typed, error));
    *name = name_after_program(project->arena, known, &typed);
    return 0;
}

static int default_name(Project *project, const Amendment *amendment, const KnownList *known,
                        const char **name, Error *error) {
    if (amendment->command.count > 0) {
        return name_for_command(project, amendment, known, name, error);
    }
    if (known->count == 0) {
        return nothing_to_run(error);
    }
    BenchmarkList stored = {0};
    TRY(db_list_benchmarks(project->notebook, project->arena, &stored, error));
    if (stored.count == 0 && known->count > 1) {
        StringList names = names_of(project->arena, known);
        error_set(error, ERROR_USAGE, "benchbook.json has several benchmarks: %s",
                  strings_summarise(project->arena, &names, 8));
        return FAIL_HINT(error, "name one, or give --all");
    }
    *name = known->items[0].benchmark.name;
    return 0;
}

static int explain_unknown(Project *project, const KnownList *known, const char *name,
                           Error *error) {
    StringList names = names_of(project->arena, known);
    const char *nearest = strings_nearest(&names, name);
    error_set(error, ERROR_USAGE, "no benchmark called '%s' has a command", name);
    if (nearest) {
        return FAIL_HINT(error, "did you mean '%s'?", nearest);
    }
    return strpbrk(name, " /")
               ? FAIL_HINT(error, "a command goes after --, as in: benchbook run -- %s", name)
               : FAIL_HINT(error, "give it one: benchbook run %s -- COMMAND", name);
}

/* Whether it has any setting that the user did not type just now. A command sets the folder. */
static bool inherits(const Amendment *amendment, const Definition *amended) {
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        bool is_typed = setting == SETTING_COMMAND || setting == SETTING_FOLDER
                            ? amendment->command.count > 0
                            : amendment->given[setting];
        if (definition_get(amended, setting) && !is_typed) {
            return true;
        }
    }
    return false;
}

int benchmark_choose(Project *project, const char *name, const Amendment *amendment,
                     const Run *repeated, Benchmark *chosen, Error *error) {
    KnownList known = {0};
    TRY(list_known(project, amendment->of_file, &known, error));
    name = name ? name : repeated ? repeated->benchmark : NULL;
    if (!name) {
        TRY(default_name(project, amendment, &known, &name, error));
    }
    const Known *start = find_known(&known, name);
    if (repeated && repeated->definition) {
        Known *old = NEW(project->arena, Known);
        old->benchmark.definition = repeated->definition;
        start = old;
    }
    if (text_is_empty(name) || (!start && amendment->command.count == 0)) {
        return explain_unknown(project, &known, name, error);
    }
    Definition *definition = NEW(project->arena, Definition);
    *chosen = (Benchmark){.name = name, .definition = definition};
    if (start) {
        *definition = *start->benchmark.definition;
        chosen->file_fingerprint = start->benchmark.file_fingerprint;
    }
    if (start && !start->is_in_file && amendment->command.count > 0) {
        chosen->file_fingerprint = ""; /* so that it is defined by hand from now on */
    }
    TRY(definition_amend(project, amendment, definition, error));
    if (start && start->shadows_file) {
        project_say(project,
                    "%s: the notebook's definition amends that of benchbook.json; `benchbook save` "
                    "writes it there",
                    name);
    }
    bool is_trusted = !start || start->from_file || !inherits(amendment, definition);
    return consent_require_amended(project, start ? start->benchmark.definition : NULL, definition,
                                   is_trusted, error);
}

int benchmark_drop_waivers(Project *project, Benchmark *chosen, Error *error) {
    const Definition *former = NULL;
    TRY(benchmark_find_definition(project, chosen->name, &former, error));
    if (former && strings_equal(&former->values[SETTING_COMMAND],
                                &chosen->definition->values[SETTING_COMMAND])) {
        if (definition_checks_less(chosen->definition, former)) {
            *chosen = (Benchmark){.name = chosen->name};
        }
        return 0;
    }
    /* A new command may need its other options to run at all. */
    Definition *kept = NEW(project->arena, Definition);
    *kept = *chosen->definition;
    kept->values[SETTING_NO_OUTPUT_CHECK] =
        former ? former->values[SETTING_NO_OUTPUT_CHECK] : (StringList){0};
    chosen->definition = kept;
    return 0;
}
