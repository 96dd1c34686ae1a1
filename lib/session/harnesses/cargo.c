/* `cargo bench`, and the #[bench] functions of Rust's own harness, whose time cannot be set. The
 * targets are compiled once, and each is then driven as what it was built with. */
#include "base/path.h"
#include "import/json.h"
#include "session/harnesses/recipe.h"

#include <math.h>
#include <string.h>

static const char *const cargo_options[] = {"-F",
                                            "-Z",
                                            "-j",
                                            "-p",
                                            "--bench",
                                            "--bin",
                                            "--color",
                                            "--config",
                                            "--example",
                                            "--exclude",
                                            "--features",
                                            "--jobs",
                                            "--manifest-path",
                                            "--package",
                                            "--profile",
                                            "--target",
                                            "--target-dir",
                                            "--test",
                                            NULL};
static const char *const libtest_options[] = {"-Z",     "--color",        "--format", "--logfile",
                                              "--skip", "--test-threads", NULL};

static bool is_command(const StringList *words) {
    return words_find_verb(words, "cargo", "bench") > 0;
}

/* The words of a `cargo bench` command, by whom they are for. */
typedef struct {
    StringList before_cargo; /* such as taskset and its arguments */
    StringList cargo;
    StringList program;
} CargoCommand;

static CargoCommand split_command(Arena *arena, const StringList *words) {
    CargoCommand command = {0};
    size_t first = words_find_verb(words, "cargo", "bench");
    bool after_cargo = false;
    bool after_dashes = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        after_cargo |= text_equal(path_name(word), "cargo");
        if (!after_cargo) {
            LIST_ADD(arena, &command.before_cargo, word);
        }
        if (i >= first && !after_dashes && text_equal(word, "--")) {
            after_dashes = true;
        } else if (i < first ||
                   (!after_dashes &&
                    (*word == '-' || text_is_one_of(words->items[i - 1], cargo_options)))) {
            LIST_ADD(arena, &command.cargo, word);
        } else {
            LIST_ADD(arena, &command.program, word);
        }
    }
    return command;
}

static int add_target(const Workbench *bench, const Suite *typed, const CargoCommand *command,
                      const Json *message, SuiteList *suites, Error *error) {
    Arena *arena = bench->arena;
    const char *program = json_get_string(message, "executable");
    const char *manifest = json_get_string(message, "manifest_path");
    const char *source = json_get_string(json_get(message, "target"), "src_path");
    if (!program || !source || !json_is_true(json_get(json_get(message, "profile"), "test"))) {
        return 0;
    }
    const Harness *harness = bench->recognise(bench->context, program);
    Suite suite = {harness == &criterion_harness ? harness : &cargo_harness,
                   path_relative(arena, typed->folder, source), command->before_cargo,
                   manifest ? path_parent(arena, manifest) : typed->folder};
    LIST_ADD(arena, &suite.variables, text_printf(arena, "CARGO_MANIFEST_DIR=%s", suite.folder));
    suite_add(arena, &suite, WORDS(program, "--bench"));
    EACH (word, &command->program) {
        suite_add(arena, &suite, WORDS(*word));
    }
    return suite.harness->prepare(bench, suite, suites, error);
}

int cargo_compile(const Workbench *bench, Suite typed, SuiteList *suites, Error *error) {
    Arena *arena = bench->arena;
    CargoCommand command = split_command(arena, &typed.words);
    typed.words = command.cargo;
    suite_add(arena, &typed, WORDS("--no-run", "--message-format=json-render-diagnostics"));
    const char *output = NULL;
    TRY(bench->run(bench->context, &typed, &output, error));
    StringList lines = text_split(arena, output, '\n');
    strings_sort(&lines); /* they come as the jobs end */
    EACH (line, &lines) {
        const Json *message = NULL;
        if (**line == '{' && json_parse(arena, "cargo", 1, *line, &message, IGNORED_ERROR) == 0) {
            TRY(add_target(bench, &typed, &command, message, suites, error));
        }
    }
    return 0;
}

static int prepare(const Workbench *bench, Suite typed, SuiteList *suites, Error *error) {
    if (is_command(&typed.words)) {
        return cargo_compile(bench, typed, suites, error);
    }
    if (!suite_has_flag(&typed, WORDS("--bench"))) {
        suite_add(bench->arena, &typed, WORDS("--bench"));
    }
    LIST_ADD(bench->arena, suites, typed);
    return 0;
}

static void measure(Invocation *invocation) {
    if (invocation->only) {
        invocation_remove_filters(invocation, libtest_options);
        invocation_suggest(invocation, WORDS("--exact"));
        invocation_add(invocation, WORDS(invocation->only));
    }
}

/* Before Rust 1.80 it prints whole nanoseconds. */
static void tidy(Arena *arena, const Suite *suite, size_t cpus, Case *item) {
    (void)suite;
    (void)cpus;
    const Reported *times = case_values(arena, item, metric_name(METRIC_WALL)).reported;
    if (times && times->median == floor(times->median)) {
        item->tick_ns = 1;
    }
}

static void list(Invocation *invocation) {
    invocation_add(invocation, WORDS("--list"));
}

static const char *listed_name(Arena *arena, const char *line) {
    return criterion_harness.listed_name(arena, line);
}

const Harness cargo_harness = {
    "cargo",
    is_command,
    .marks = WORDS("RUST_TEST_THREADS"),
    .signs = WORDS("*bench: *[0-9] ns/iter (+/- *"),
    .prepare = prepare,
    .measure = measure,
    .can_run_one = always,
    .tidy = tidy,
    .list = list,
    .listed_name = listed_name,
};
