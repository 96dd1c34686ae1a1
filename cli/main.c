/* Reads the command line, runs one command, prints its page and picks the exit status.
 * setlocale is never called, so numbers are read and written alike everywhere. */
#include "base/path.h"
#include "base/quantity.h"
#include "cli/context.h"
#include "cli/help.h"
#include "cli/user.h"
#include "measure/signals.h"
#include "render/render.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const int status_of[] = {[ERROR_USAGE] = 2, [ERROR_COMMAND] = 3, [ERROR_SYSTEM] = 4};

static void do_nothing(int signal_number) {
    (void)signal_number;
}

static void settle_process(void) {
    /* With a standard descriptor closed, the notebook could take its number and be printed to. */
    int fd;
    do {
        fd = open("/dev/null", O_RDWR);
    } while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0) {
        close(fd);
    }
    /* A write should fail rather than kill us. Children would inherit SIG_IGN, but no handler. */
    struct sigaction harmless = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &harmless, NULL);
    sigaction(SIGXFSZ, &harmless, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

static int report(const Error *error) {
    Terminal terminal = terminal_of(STDERR_FILENO);
    if (error->message[0]) {
        terminal_remark(&terminal, TONE_BAD, "benchbook:", error->message, stderr);
    }
    if (error->hint[0]) {
        terminal_remark(&terminal, TONE_STRONG, "hint:", error->hint, stderr);
    }
    return status_of[error->kind];
}

static void add_error(Node *page, const Error *error) {
    static const char *const kinds[] = {
        [ERROR_USAGE] = "usage", [ERROR_COMMAND] = "command", [ERROR_SYSTEM] = "system"};
    Arena *arena = doc_arena(page);
    Node *object = doc_group(page, "error", NULL);
    doc_field(object, "kind", NULL, cell_text(signals_caught() ? "signal" : kinds[error->kind]));
    doc_field(object, "message", NULL, cell_text(text_copy(arena, error->message)));
    doc_field(object, "hint", NULL, cell_text(*error->hint ? text_copy(arena, error->hint) : NULL));
}

/* Where there is no page to hold it. */
static void print_error(const Error *error) {
    SCOPED_ARENA(scratch);
    Node *page = doc_new(&scratch, "benchbook", FORMAT_JSON);
    add_error(page, error);
    render_document(page, &(Terminal){0}, stdout);
}

static int refuse(const Error *error, bool as_json) {
    if (as_json) {
        print_error(error);
    }
    return report(error);
}

/* Of a command line that could not be read to its end. */
static bool asks_for_json_errors(const StringList *words) {
    for (size_t i = 0; i < words->count && !text_equal(words->items[i], "--"); i++) {
        if (text_equal(words->items[i], "--json-errors")) {
            return true;
        }
    }
    return false;
}

static Format format_named(const char *name) {
    const char *meant = strcasecmp(name, "md") == 0    ? "markdown"
                        : strcasecmp(name, "htm") == 0 ? "html"
                                                       : name;
    Format format = FORMAT_TEXT;
    while (format < FORMAT_COUNT && strcasecmp(format_names[format], meant) != 0) {
        format++;
    }
    return format;
}

static int choose_format(const Arguments *arguments, Format *format, Error *error) {
    const char *name = arguments_common_value(arguments, "format");
    const char *file = arguments_common_value(arguments, "output");
    bool json = arguments_common(arguments, "json") || arguments_common(arguments, "json-errors");
    if (!name) {
        const char *ending = file ? strrchr(file, '.') : NULL;
        *format = json ? FORMAT_JSON : ending ? format_named(ending + 1) : FORMAT_TEXT;
        *format = *format == FORMAT_COUNT ? FORMAT_TEXT : *format;
        return 0;
    }
    *format = format_named(name);
    if (*format == FORMAT_COUNT) {
        error_set(error, ERROR_USAGE, "unknown format '%s'", name);
        return FAIL_HINT(error, "--format takes text, markdown, json, csv or html");
    }
    if (json && *format != FORMAT_JSON) {
        error_set(error, ERROR_USAGE, "--json and --format %s disagree", name);
        return FAIL_HINT(error, "give one of them");
    }
    return 0;
}

static int describe_project(Context *context, Error *error) {
    const Arguments *arguments = context->arguments;
    Project *project = context->project;
    project->user = user_at_terminal(context);
    project->benchmark = option_value(context, "benchmark");
    TRY(project_locate(project, ".", arguments_notebook(arguments), error));
    const char *file = arguments_common_value(arguments, "output");
    if (file) {
        LIST_ADD(context->arena, &project->own_output,
                 path_join(context->arena, project->folder, file));
    }
    LIST_ADD(context->arena, &project->own_output, path_real(context->arena, "/dev/stdout"));
    LIST_ADD(context->arena, &project->own_output, path_real(context->arena, "/dev/stderr"));
    if (option_exists(context, "drift") && option_given(context, "drift")) {
        double fraction = 0;
        TRY(quantity_parse_percent("--drift", option_value(context, "drift"), &fraction, error));
        project->drift = drift_given(fraction);
    }
    return 0;
}

/* hyperfine takes some of them once for each command. */
static void warn_of_overridden(const Context *context) {
    OptionList overridden = arguments_overridden(context->arena, context->arguments);
    EACH (option, &overridden) {
        doc_warn(context->page, "option-repeated",
                 "--%s takes one value but was given several; only the last counts",
                 (*option)->name);
    }
}

static int prepare(Context *context, Error *error) {
    const Arguments *arguments = context->arguments;
    TRY(arguments_check_operands(arguments, error));
    TRY(choose_format(arguments, &context->format, error));
    if (text_equal(arguments_common_value(arguments, "notebook"), "")) {
        error_set(error, ERROR_USAGE, "--notebook needs the name of a file");
        return FAIL_HINT(error, "leave it out to use this project's notebook");
    }
    TRY(describe_project(context, error));
    TRY(output_prepare(context->output, context->arena, arguments_common_value(arguments, "output"),
                       context->project->notebook_path, error));
    const char *title = text_printf(context->arena, "benchbook %s", arguments->command->name);
    context->page = doc_new(context->arena, title, context->format);
    warn_of_overridden(context);
    return arguments->command->opens_notebook_late ? 0
                                                   : project_open_notebook(context->project, error);
}

static const char *mask(void *context, const char *text) {
    const Project *project = context;
    return secrets_mask_text(project->arena, &project->secrets, text);
}

static int print_page(const Context *context, Error *error) {
    Output *output = context->output;
    if (!output->stream) {
        TRY(output_open(output, error));
        Terminal terminal = output->path ? (Terminal){0} : terminal_of(STDOUT_FILENO);
        render_document(context->page, &terminal, output->stream);
    }
    return output_finish(output, error);
}

static int run_command(Arena *arena, const Arguments *arguments) {
    CLEANUP(output_release) Output output = {0};
    CLEANUP(project_close) Project project = {arena};
    Context context = {arena, arguments, arguments->operands, &project, .output = &output};
    Error error = {0};
    bool as_json = arguments_common(arguments, "json-errors");
    if (prepare(&context, &error) < 0) {
        return refuse(&error, as_json);
    }
    bool failed = arguments->command->run(&context, &error) < 0;
    progress_bar_clear(&context.progress);
    bool is_in_page = failed && context.print_page_on_failure && !output.path && !output.stream;
    if (as_json && is_in_page) {
        add_error(context.page, &error);
    }
    if (project.secrets.forms.count > 0 && context_page_leaves(&context)) {
        doc_rewrite_texts(context.page, mask, &project);
    }
    Error unwritten = {0};
    bool lost = (!failed || context.print_page_on_failure) && print_page(&context, &unwritten) < 0;
    Terminal errors = terminal_of(STDERR_FILENO);
    render_warnings(context.page, &errors, stderr);
    int status = lost ? refuse(&unwritten, as_json && !failed) : 0;
    status = failed ? refuse(&error, as_json && !is_in_page) : status;
    if (failed && signals_caught()) {
        return 128 + signals_caught();
    }
    return context.exit_status ? context.exit_status : status;
}

int main(int argc, char **argv) {
    settle_process();
    SCOPED_ARENA(arena);
    StringList words = {0};
    for (int i = 1; i < argc; i++) {
        LIST_ADD(&arena, &words, argv[i]);
    }
    Arguments arguments;
    Error error = {0};
    if (arguments_parse(&arena, &words, &arguments, &error) < 0) {
        return refuse(&error, asks_for_json_errors(&words));
    }
    if (arguments.version) {
        puts("benchbook " BENCHBOOK_VERSION);
    } else if (arguments_common(&arguments, "help")) {
        help_write(arguments.command, stdout);
    } else if (arguments.command) {
        return run_command(&arena, &arguments);
    } else {
        help_write(NULL, stderr);
        return status_of[ERROR_USAGE];
    }
    return output_finish(&(Output){.stream = stdout}, &error) < 0 ? report(&error) : 0;
}
