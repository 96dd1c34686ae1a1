/* What the scripts in cli/completions/ call, with the words typed so far; the last is the one to
 * complete. The answer's first line is "files" where names of files fit too, else "words". Each
 * other line is a candidate, a tab and its description. */
#include "base/process.h"
#include "cli/context.h"
#include "db/benchmarks.h"
#include "db/experiments.h"
#include "notebook/run_queries.h"
#include "render/terminal.h"

enum {
    MOST_RUNS = 200,
};

typedef struct {
    Context *context;
    const char *typed;
    const char *benchmark;
    FILE *out;
} Completer;

static void offer(const Completer *completer, const char *candidate, const char *description) {
    Arena *arena = completer->context->arena;
    if (candidate && text_starts_with(candidate, completer->typed) &&
        text_equal(candidate, terminal_harmless(arena, candidate))) {
        fprintf(completer->out, "%s\t%s\n", candidate, terminal_harmless(arena, description));
    }
}

static int offer_benchmarks(const Completer *completer, Notebook *notebook, Error *error) {
    BenchmarkList benchmarks = {0};
    TRY(db_list_benchmarks(notebook, completer->context->arena, &benchmarks, error));
    EACH (benchmark, &benchmarks) {
        offer(completer, benchmark->name, "benchmark");
    }
    return 0;
}

static int offer_input_sets(const Completer *completer, Notebook *notebook, Error *error) {
    InputSetList sets = {0};
    TRY(db_list_input_sets(notebook, completer->context->arena, &sets, error));
    EACH (set, &sets) {
        offer(completer, set->name, "input set");
    }
    return 0;
}

static int offer_revisions(const Completer *completer, Error *error) {
    static const char *const argv[] = {
        "git",          "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/tags",
        "refs/remotes", NULL,
    };
    SCOPED_BUFFER(names);
    int status;
    offer(completer, "HEAD", "git revision");
    TRY(process_run(&(Process){.argv = argv, .output = &names}, &status, error));
    StringList lines = text_split(completer->context->arena, buffer_text(&names), '\n');
    EACH (line, &lines) {
        offer(completer, **line ? *line : NULL, "git revision");
    }
    return 0;
}

static int offer_refs(const Completer *completer, Notebook *notebook, Error *error) {
    Arena *arena = completer->context->arena;
    offer(completer, "last", "the newest run");
    offer(completer, "baseline", "the run that progress is measured from");
    IdList ids = {0};
    TRY(runs_find(completer->context->project, arena, runs_newest(completer->benchmark, MOST_RUNS),
                  &ids, error));
    EACH (id, &ids) {
        Run *run;
        TRY(db_load_run(notebook, arena, *id, RUN_WITHOUT_SAMPLES, &run, error));
        if (run) {
            offer(completer, format_id('r', run->id).text,
                  text_printf(arena, "%s at %s", run->benchmark, code_describe(arena, &run->code)));
            offer(completer, run->label, format_id('r', run->id).text);
        }
    }
    ExperimentList experiments = {0};
    TRY(db_list_experiments(notebook, arena, completer->benchmark, &experiments, error));
    for (size_t i = experiments.count; i-- > 0;) {
        offer(completer, format_id('e', experiments.items[i]->id).text, experiments.items[i]->text);
    }
    return completer->context->project->repo ? offer_revisions(completer, error) : 0;
}

static int offer_values(const Completer *completer, Completion kind, const char *choices,
                        Error *error) {
    Arena *arena = completer->context->arena;
    fputs(kind == COMPLETE_FILE || kind == COMPLETE_REF_OR_FILE ? "files\n" : "words\n",
          completer->out);
    if (kind == COMPLETE_COMMAND) {
        CommandList commands = registry_commands(arena);
        EACH (command, &commands) {
            offer(completer, (*command)->name, (*command)->summary);
        }
    } else if (kind == COMPLETE_CHOICE) {
        StringList list = text_split(arena, choices, '|');
        EACH (choice, &list) {
            offer(completer, *choice, "");
        }
    } else if (kind != COMPLETE_NOTHING && kind != COMPLETE_FILE) {

        TRY(project_open_notebook(completer->context->project, error));
        return (kind == COMPLETE_BENCHMARK ? offer_benchmarks
                : kind == COMPLETE_INPUT_SET
                    ? offer_input_sets
                    : offer_refs)(completer, completer->context->project->notebook, error);
    }
    return 0;
}

static int offer_options(Completer *completer, const Arguments *arguments, Error *error) {
    Arena *arena = completer->context->arena;
    EACH (option, &arguments->known) {
        const char *value =
            text_after(completer->typed, text_printf(arena, "--%s=", (*option)->name));
        if (value) {
            completer->typed = value;
            return offer_values(completer, (*option)->completion, (*option)->value_name, error);
        }
    }
    fputs("words\n", completer->out);
    EACH (option, &arguments->known) {
        offer(completer, text_printf(arena, "--%s", (*option)->name), (*option)->help);
    }
    offer(completer, arguments->command ? NULL : "--version", "Show the version");
    return 0;
}

static Completion operand_kind(const Arguments *arguments) {
    const Command *command = arguments->command;
    if (!command) {
        return COMPLETE_COMMAND;
    }
    size_t count = arguments->operands.count;
    /* The name of an input set is followed by its files. */
    if ((arguments->options_ended && command->takes_command) ||
        (command->operand_completion == COMPLETE_INPUT_SET && count > 0)) {
        return COMPLETE_FILE;
    }
    bool full = command->most_operands != ANY_NUMBER && count >= (size_t)command->most_operands;
    return full ? COMPLETE_NOTHING : command->operand_completion;
}

static int run_complete(Context *context, Error *error) {
    StringList earlier = {context->arguments->command_words.items,
                          context->arguments->command_words.count, 0};
    Completer completer = {context, earlier.count > 0 ? earlier.items[--earlier.count] : ""};
    Arguments arguments;
    if (arguments_parse(context->arena, &earlier, &arguments, error) < 0 && !arguments.awaiting) {
        return -1;
    }
    project_close(context->project);
    TRY(project_locate(context->project, ".", arguments_notebook(&arguments), error));
    TRY(context_stream(context, &completer.out, error));
    completer.benchmark = arguments_common_value(&arguments, "benchmark");
    const Option *option = arguments.awaiting;
    if (option) {
        return offer_values(&completer, option->completion, option->value_name, error);
    }
    if (completer.typed[0] == '-' && !arguments.options_ended) {
        return offer_options(&completer, &arguments, error);
    }
    return offer_values(&completer, operand_kind(&arguments),
                        arguments.command ? arguments.command->usage : "", error);
}

const Command complete_command = {
    .name = "complete",
    .usage = "-- WORD...",
    .summary = "List what the last word of a command line could become",
    .takes_command = true,
    .hidden = true,
    .opens_notebook_late = true,
    .run = run_complete,
};
