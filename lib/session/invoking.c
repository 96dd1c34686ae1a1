#include "session/invoking.h"

#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "import/timings.h"
#include "measure/regions.h"
#include "session/recognition.h"

#include <sched.h>
#include <string.h>

enum {
    MOST_OUTPUT_BYTES = 64 << 20,
    MOST_SUSPENSIONS = 10,
    LAST_LINES = 15,
    LAST_BYTES = 2000,
};

/* Keeps one byte beyond the limit, to show that it was passed. */
static void keep_output(void *context, const char *bytes, size_t length) {
    Buffer *output = context;
    size_t room = MOST_OUTPUT_BYTES + 1 - output->length;
    size_t start = output->length;
    buffer_add(output, bytes, length < room ? length : room);
    for (size_t i = start; i < output->length; i++) {
        output->data[i] = (char)(output->data[i] ? output->data[i] : ' ');
    }
}

static void forget_output(void *context) {
    buffer_truncate(context, 0);
}

/* Ready to follow a message; "" when nothing was printed. */
static const char *end_of_output(Arena *arena, const Buffer *output) {
    size_t skipped = output->length > LAST_BYTES ? output->length - LAST_BYTES : 0;
    const char *end = text_trim(arena, buffer_text(output) + skipped);
    StringList lines = text_split(arena, end, '\n');
    skipped = lines.count > LAST_LINES ? lines.count - LAST_LINES : 0;
    StringList last = {.items = lines.items + skipped, .count = lines.count - skipped};
    return *end ? text_printf(arena, "\nIts output ends:\n  %s", strings_join(arena, &last, "\n  "))
                : "";
}

static Launch launch_of(Arena *arena, const Invoker *invoker, const Suite *suite) {
    Launch launch = invoker->typed;
    launch.program = NULL;
    launch.arguments = suite->words;
    launch.folder = suite->folder;
    launch.environment =
        environment_with(arena, &launch.environment, text_printf(arena, "PWD=%s", suite->folder));
    EACH (variable, &suite->variables) {
        launch.environment = environment_with(arena, &launch.environment, *variable);
    }
    return launch;
}

/* Harnesses tell of their failures on standard output. */
static int execute(Invoker *invoker, Launch launch, const char *what, Buffer *output,
                   Execution *execution, Error *error) {
    Executor *executor = invoker->executor;
    int attempts = 0;
    do {
        forget_output(output);
        invoker->turn->command = launch;
        int result =
            executor_execute(executor, invoker->turn,
                             (OutputSink){keep_output, output, forget_output}, execution, error);
        invoker->turn->command = invoker->typed;
        TRY(result);
    } while (execution->suspended && ++attempts < MOST_SUSPENSIONS);
    if (execution->reading.sample.failed) {
        executor_explain(executor, invoker->turn, what, execution, error);
        Error cause = *error;
        error_set(error, ERROR_COMMAND, "%s%s", cause.message,
                  end_of_output(executor->arena, output));
        return FAIL_HINT(error, "%s",
                         execution->reading.sample.timed_out
                             ? cause.hint
                             : "--show-output shows all that it prints");
    }
    if (output->length > MOST_OUTPUT_BYTES) {
        error_set(error, ERROR_COMMAND, "%s printed more than the limit of %s", what,
                  format_size(MOST_OUTPUT_BYTES).text);
        return FAIL_HINT(error, "have the benchmarks print less");
    }
    return 0;
}

/* Compiling and listing are not what the user's limits and pins were meant for. */
static int run_plainly(void *context, const Suite *suite, const char **output, Error *error) {
    Invoker *invoker = context;
    Arena *arena = invoker->executor->arena;
    Launch launch = launch_of(arena, invoker, suite);
    launch.timeout_ns = 0;
    launch.cpus = (IdList){0};
    SCOPED_BUFFER(printed);
    Execution execution;
    TRY(execute(invoker, launch, words_join(arena, &suite->words), &printed, &execution, error));
    *output = buffer_copy(arena, &printed);
    return 0;
}

static const Harness *recognise_program(void *context, const char *program) {
    const Invoker *invoker = context;
    return harness_of_program(launch_locate(invoker->executor->arena, &invoker->typed, program));
}

/* A line for a shell is read as words where it needs no shell; else it gets flags at its end. */
static StringList typed_words(Arena *arena, const Invoker *invoker) {
    StringList words = invoker->typed.arguments;
    if (!definition_get(invoker->turn->plan->definition, SETTING_SHELL)) {
        return words;
    }
    const char *line = *LIST_LAST(&words);
    StringList plain = {0};
    if (words_split(arena, line, &plain, IGNORED_ERROR) == 0 && plain.count > 0 &&
        !strchr(plain.items[0], '=') && launch_search(arena, &invoker->typed, plain.items[0])) {
        return plain;
    }
    words = (StringList){.items = words.items, .count = words.count - 1};
    LIST_ADD(arena, &words, text_printf(arena, "%s \"$@\"", text_trim(arena, line)));
    LIST_ADD(arena, &words, "sh");
    return words;
}

static int recognise(Invoker *invoker, Suite *typed, Error *error) {
    Arena *arena = invoker->executor->arena;
    StringList words = typed->words;
    if (definition_get(invoker->turn->plan->definition, SETTING_SHELL)) {
        words = words_mentioned(arena, *LIST_LAST(&invoker->typed.arguments));
    }
    typed->harness = harness_of_words(&words);
    for (size_t i = 0; !typed->harness && i < words.count; i++) {
        typed->harness = recognise_program(invoker, words.items[i]);
    }
    if (typed->harness) {
        return 0;
    }
    SCOPED_BUFFER(output);
    Execution execution;
    TRY(execute(invoker, launch_of(arena, invoker, typed), "the warm-up", &output, &execution,
                error));
    typed->harness =
        harness_of_output(buffer_text(&output), buffer_text(&invoker->executor->regions));
    if (!typed->harness) {
        error_set(error, ERROR_USAGE,
                  "--harness auto: neither the command nor what it prints shows a known harness%s",
                  end_of_output(arena, &output));
        return FAIL_HINT(error, "name the harness, or time the whole command with --harness none");
    }
    return 0;
}

int invoker_find_suites(Invoker *invoker, SuiteList *suites, Error *error) {
    Arena *arena = invoker->executor->arena;
    const char *name = definition_get(invoker->turn->plan->definition, SETTING_HARNESS);
    Suite typed = {harness_named(name), NULL, typed_words(arena, invoker), invoker->typed.folder};
    TRY(folder_create(invoker->folder, error));
    if (!typed.harness) {
        TRY(recognise(invoker, &typed, error));
    }
    if (!typed.harness->prepare) {
        LIST_ADD(arena, suites, typed);
        return 0;
    }
    Workbench bench = {arena, invoker->folder, invoker, run_plainly, recognise_program};
    return typed.harness->prepare(&bench, typed, suites, error);
}

int invoker_list(Invoker *invoker, const Suite *suite, StringList *names, Error *error) {
    Arena *arena = invoker->executor->arena;
    Invocation invocation = {arena, *suite};
    const char *output = NULL;
    suite->harness->list(&invocation);
    TRY(run_plainly(invoker, &invocation.suite, &output, error));
    StringList lines = text_split(arena, output, '\n');
    EACH (line, &lines) {
        const char *name = suite->harness->listed_name(arena, *line);
        if (name) {
            LIST_ADD(arena, names, name);
        }
    }
    return 0;
}

static void read_loops(Arena *arena, const Buffer *regions, Run *run) {
    Case all = {0};
    regions_add(arena, &all, 1, regions->data, regions->length, &run->warnings);
    EACH (series, &all.series) {
        if (series_is_loop(series)) {
            Reading reading = reading_of_time(1, series->values.items[0]);
            case_add_reading(arena, run_add_case(arena, run, series->metric->key), &reading);
        }
    }
}

/* Any text would be read as a table, so what is printed must show the harness's results. */
static int read_report(const Invoker *invoker, const Invocation *invocation, const Buffer *output,
                       Run **run, Error *error) {
    const Harness *harness = invocation->suite.harness;
    SCOPED_BUFFER(file);
    *run = run_new(invocation->arena, NULL, ROLE_IMPORTED);
    if (harness->report == REPORT_AS_LOOPS) {
        read_loops(invocation->arena, &invoker->executor->regions, *run);
        return 0;
    }
    if (harness->report == REPORT_IN_FILE && file_exists(invocation->report)) {
        TRY(file_read(invocation->report, SOURCE_MOST_BYTES, &file, error));
    }
    const Buffer *text = harness->report == REPORT_IN_FILE ? &file : output;
    if (text->length == 0 || (text == output && !harness_shows_in(harness, output->data))) {
        return 0;
    }
    SCOPED_SOURCE(source);
    TRY(source_open_memory("the harness's report", text->data, text->length, &source, error));
    if (timings_read(invocation->arena, source, &(TableOptions){0}, run, error) < 0) {
        error->kind = ERROR_COMMAND;
        return FAIL_HINT(error, "--show-output shows all that it prints");
    }
    return 0;
}

static size_t count_cpus(const Launch *launch) {
    cpu_set_t ours;
    if (launch->cpus.count > 0 || sched_getaffinity(0, sizeof ours, &ours) < 0) {
        return launch->cpus.count;
    }
    return (size_t)CPU_COUNT(&ours);
}

int invoker_measure(Invoker *invoker, Invocation invocation, const char *what,
                    HarnessReport *report, Error *error) {
    Arena *arena = invocation.arena;
    const Harness *harness = invocation.suite.harness;
    *report = (HarnessReport){0};
    invocation.folder = path_join(arena, invoker->folder, "reports");
    invocation.report = path_join(arena, invocation.folder, "report");
    TRY(folder_remove(invocation.folder, error));
    TRY(folder_create(invocation.folder, error));
    harness->measure(&invocation);
    Launch launch = launch_of(arena, invoker, &invocation.suite);
    SCOPED_BUFFER(output);
    Run *run = NULL;
    TRY(execute(invoker, launch, what, &output, &report->execution, error));
    TRY(read_report(invoker, &invocation, &output, &run, error));
    invocation.suite.variables = launch.environment;
    for (size_t i = 0; harness->tidy && i < run->cases.count; i++) {
        harness->tidy(arena, &invocation.suite, count_cpus(&launch), &run->cases.items[i]);
    }
    report->run = run;
    report->last_words = end_of_output(arena, &output);
    return 0;
}
