/* Go's testing package. `go test` is split into the compiling of each package, which is done once,
 * and the flags of the resulting programs. Of a flag that is given twice, the last counts. */
#include "base/process.h"
#include "session/harnesses/recipe.h"

#include <stdlib.h>
#include <string.h>

static const char *const build_switches[] = {"a",        "asan",       "buildvcs",   "cover",
                                             "msan",     "linkshared", "modcacherw", "race",
                                             "trimpath", "work",       "x",          NULL};
static const char *const build_options[] = {
    "asmflags",      "buildmode", "compiler", "covermode", "coverpkg", "gccgoflags", "gcflags",
    "installsuffix", "ldflags",   "mod",      "modfile",   "overlay",  "p",          "pgo",
    "pkgdir",        "tags",      "toolexec", "vet",       NULL};
static const char *const test_switches[] = {"benchmem", "failfast", "fullpath", "short", "v", NULL};
static const char *const test_options[] = {
    "bench",      "benchtime",      "blockprofile", "blockprofilerate",
    "count",      "coverprofile",   "cpu",          "cpuprofile",
    "memprofile", "memprofilerate", "mutexprofile", "mutexprofilefraction",
    "outputdir",  "parallel",       "run",          "shuffle",
    "skip",       "timeout",        "trace",        NULL};

/* The words of a `go test` command, by whom they are for. */
typedef struct {
    StringList before_go; /* such as taskset and its arguments */
    StringList go;
    StringList build;
    StringList packages;
    StringList program;
} GoCommand;

static bool is_command(const StringList *words) {
    return words_find_verb(words, "go", "test") > 0;
}

/* Gives how many further words it took as the flag's value. */
static size_t sort_flag(Arena *arena, const char *word, const char *next, GoCommand *command) {
    const char *bare = word + strspn(word, "-");
    bare = text_after(bare, "test.") ? text_after(bare, "test.") : bare;
    const char *name = text_copy_part(arena, bare, strcspn(bare, "="));
    bool is_build = text_is_one_of(name, build_options);
    bool is_test = text_is_one_of(name, test_options);
    bool takes_next =
        (is_build || is_test || text_equal(name, "C")) && !strchr(bare, '=') && next != NULL;
    const char *whole = takes_next ? text_printf(arena, "%s=%s", name, next) : bare;
    if (is_test || text_is_one_of(name, test_switches)) {
        LIST_ADD(arena, &command->program, text_printf(arena, "-test.%s", whole));
    } else if (is_build || text_is_one_of(name, build_switches)) {
        LIST_ADD(arena, &command->build, text_printf(arena, "-%s", whole));
    } else if (text_equal(name, "C")) {
        LIST_ADD(arena, &command->go, text_printf(arena, "-%s", whole));
    } else if (!text_equal(name, "json")) {
        LIST_ADD(arena, &command->program, word); /* one of the benchmarks' own */
        if (next && *next != '-' && !strchr(word, '=')) {
            LIST_ADD(arena, &command->program, next);
            return 1;
        }
    }
    return takes_next;
}

static GoCommand split_command(Arena *arena, const StringList *words) {
    GoCommand command = {0};
    size_t first = words_find_verb(words, "go", "test");
    bool is_verbatim = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (i + 1 < first) {
            bool is_go =
                command.go.count > 0 || text_equal(word, "go") || text_ends_with(word, "/go");
            StringList *list = is_go ? &command.go : &command.before_go;
            LIST_ADD(arena, list, word);
        } else if (i < first) {
            continue;
        } else if (is_verbatim) {
            LIST_ADD(arena, &command.program, word);
        } else if (text_is_one_of(word, WORDS("-args", "--args"))) {
            is_verbatim = true;
        } else if (*word == '-') {
            i +=
                sort_flag(arena, word, i + 1 < words->count ? words->items[i + 1] : NULL, &command);
        } else {
            LIST_ADD(arena, &command.packages, word);
        }
    }
    return command;
}

static void add_all(Arena *arena, Suite *suite, const StringList *words) {
    EACH (word, words) {
        suite_add(arena, suite, WORDS(*word));
    }
}

static int run_go(const Workbench *bench, Suite suite, const GoCommand *command,
                  const char *const *verb, const StringList *packages, const char **output,
                  Error *error) {
    suite.words = command->before_go;
    add_all(bench->arena, &suite, &command->go);
    suite_add(bench->arena, &suite, verb);
    EACH (flag, &command->build) {
        if (text_equal(verb[0], "test") || !text_starts_with(*flag, "-vet")) {
            suite_add(bench->arena, &suite, WORDS(*flag));
        }
    }
    add_all(bench->arena, &suite, packages);
    return bench->run(bench->context, &suite, output, error);
}

/* A wrapper such as taskset may leave Go one core, and `tidy` must know. */
static int note_single_core(const Workbench *bench, Suite typed, const GoCommand *command,
                            StringList *variables, Error *error) {
    const char *output = "";
    typed.words = command->before_go;
    if (typed.words.count > 0) {
        suite_add(bench->arena, &typed, WORDS("sh", "-c", "echo ${GOMAXPROCS:-$(env -i nproc)}"));
        TRY(bench->run(bench->context, &typed, &output, error));
    }
    if (text_equal(output, "1\n")) {
        LIST_ADD(bench->arena, variables, "GOMAXPROCS=1");
    }
    return 0;
}

static int prepare(const Workbench *bench, Suite typed, SuiteList *suites, Error *error) {
    Arena *arena = bench->arena;
    if (!is_command(&typed.words)) {
        LIST_ADD(arena, suites, typed);
        return 0;
    }
    GoCommand command = split_command(arena, &typed.words);
    StringList variables = {0};
    TRY(note_single_core(bench, typed, &command, &variables, error));
    const char *output = NULL;
    TRY(run_go(
        bench, typed, &command,
        WORDS("list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{.Dir}}{{end}}"),
        &command.packages, &output, error));
    StringList lines = text_split(arena, output, '\n');
    EACH (line, &lines) {
        const char *blank = strchr(*line, ' ');
        if (!blank) {
            continue;
        }
        Suite suite = {&go_harness, text_copy_part(arena, *line, (size_t)(blank - *line)),
                       command.before_go, blank + 1, variables};
        const char *program = text_printf(arena, "%s/%zu.test", bench->folder, suites->count);
        bool names_files = text_equal(suite.label, "command-line-arguments");
        TRY(run_go(bench, typed, &command, WORDS("test", "-c", "-o", program),
                   names_files ? &command.packages : &(StringList){&suite.label, 1}, &output,
                   error));
        suite_add(arena, &suite, WORDS(program));
        add_all(arena, &suite, &command.program);
        LIST_ADD(arena, suites, suite);
    }
    return 0;
}

static const char *users_pattern(const Suite *suite) {
    const char *pattern = ".";
    EACH (word, &suite->words) {
        if (word > suite->words.items && text_equal(word[-1], "-test.bench")) {
            pattern = *word;
        } else if (text_starts_with(*word, "-test.bench=")) {
            pattern = strchr(*word, '=') + 1;
        }
    }
    return pattern;
}

/* A pattern is split at each slash. Below the name's own levels, the user's still hold. */
static const char *pattern_for(Arena *arena, const Suite *suite, const char *name) {
    StringList levels = text_split(arena, name, '/');
    StringList users = text_split(arena, users_pattern(suite), '/');
    EACH (level, &levels) {
        *level = text_printf(arena, "^%s$", regex_literal(arena, *level));
    }
    for (size_t i = levels.count; i < users.count; i++) {
        LIST_ADD(arena, &levels, users.items[i]);
    }
    return strings_join(arena, &levels, "/");
}

static void measure(Invocation *invocation) {
    Arena *arena = invocation->arena;
    invocation_suggest(invocation, WORDS("-test.run=^$"));
    invocation_suggest(invocation, WORDS("-test.bench=."));
    invocation_suggest(invocation, WORDS("-test.benchtime=50ms"));
    invocation_suggest(invocation, WORDS("-test.benchmem"));
    if (invocation->only) {
        const char *pattern = pattern_for(arena, &invocation->suite, invocation->only);
        invocation_add(invocation, WORDS(text_printf(arena, "-test.bench=%s", pattern)));
    }
}

/* With -cpu the count of cores is part of the name, and no pattern can choose it. */
static bool has_plain_names(const Suite *suite) {
    return !suite_has_flag(suite, WORDS("-test.cpu"));
}

/* "-8" is the count of cores, but on one core it can only be the benchmark's own. */
static void tidy(Arena *arena, const Suite *suite, size_t cpus, Case *item) {
    const char *given = environment_value(&suite->variables, "GOMAXPROCS");
    const char *dash = strrchr(item->name, '-');
    bool is_single = given && strtol(given, NULL, 10) > 0 ? text_equal(given, "1") : cpus == 1;
    if (has_plain_names(suite) && !is_single && dash && dash[1] &&
        !dash[1 + strspn(dash + 1, "0123456789")]) {
        item->name = text_copy_part(arena, item->name, (size_t)(dash - item->name));
    }
}

static void list(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *top = text_split(arena, users_pattern(&invocation->suite), '/').items[0];
    invocation_add(invocation, WORDS(text_printf(arena, "-test.list=%s", *top ? top : ".")));
}

static const char *listed_name(Arena *arena, const char *line) {
    return text_starts_with(line, "Benchmark") ? text_copy(arena, line) : NULL;
}

const Harness go_harness = {
    "go",
    is_command,
    .marks = WORDS("test.benchtime"),
    .signs = WORDS("*[0-9] ns/op*"),
    .prepare = prepare,
    .measure = measure,
    .can_run_one = has_plain_names,
    .tidy = tidy,
    .list = list,
    .listed_name = listed_name,
    .lists_families = true,
};
