#include "cli/context.h"
#include "pages/record_pages.h"
#include "pages/stream_sections.h"
#include "session/watching.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_LIVE_ROWS = 12 /* the cursor cannot return to a row that has scrolled away */
};

static void erase(size_t *rows) {
    if (*rows > 0) {
        fprintf(stderr, "\r\033[%zuA\033[J", *rows);
    }
    *rows = 0;
}

static void draw(void *context, const Run *run, double lines, double skipped) {
    SCOPED_ARENA(scratch);
    size_t *rows = context;
    size_t columns = terminal_of(STDERR_FILENO).columns;
    Terminal plain = {.columns = columns > 1 ? columns - 1 : 79};
    Node *page = doc_new(&scratch, "", FORMAT_TEXT);
    doc_line(page, TONE_PLAIN, "%s lines, %s without a figure. Ctrl-C ends and stores the run.",
             format_count(lines).text, format_count(skipped).text);
    streams_table(page, run);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        return;
    }
    render_document(page, &plain, out);
    fclose(out);
    StringList drawn = text_split(&scratch, text, '\n');
    free(text);
    erase(rows);
    for (; *rows + 1 < drawn.count && *rows < MOST_LIVE_ROWS; ++*rows) {
        fprintf(stderr, "%s\n", terminal_cut(&scratch, drawn.items[*rows], plain.columns));
    }
}

static int run_watch(Context *context, Error *error) {
    Project *project = context->project;
    const char *name =
        context->operands.count > 0 ? context->operands.items[0] : project->benchmark;
    if (!name || (project->benchmark && !text_equal(name, project->benchmark))) {
        error_set(error, ERROR_USAGE, "watch needs one name for what it watches");
        return FAIL_HINT(error, "tail -F access.log | benchbook watch NAME --metric ...");
    }
    size_t rows = 0;
    WatchRequest request = {name, option_values(context, "metric"), STDIN_FILENO, .context = &rows};
    if (isatty(STDIN_FILENO)) {
        project_say(project, "reading standard input; end it with Ctrl-D");
    } else if (project->user.display.move) {
        request.show = draw;
    }
    Run *run = NULL;
    int result = watching_record(project, &request, &run, error);
    erase(&rows);
    context->print_page_on_failure = run != NULL;
    if (run && run->id == 0) {
        streams_table(context->page, run);
    } else if (run) {
        TRY(page_run(project, context->page, run, PAGE_BRIEF, error));
    }
    return result;
}

static const Option options[] = {
    {"metric", 0, OPTION_LIST, "NAME[:higher]=REGEX",
     .help = "A figure in a line: the first group of a POSIX extended expression. The first metric "
             "is judged (default: each line is one number)"},
    {0},
};

const Command watch_command = {
    .name = "watch",
    .rank = 175,
    .usage = "NAME [--metric NAME=REGEX]...",
    .summary = "Record the figures of a live system, from standard input",
    .description =
        "Reads lines until the input ends, or until Ctrl-C, SIGTERM or a hang-up, and stores one "
        "run of the benchmark NAME. Meanwhile a terminal shows each metric's mean, variance, "
        "exponentially smoothed mean and percentiles. Memory stays bounded.\n\n"
        "A figure may have a unit of time or size. Two such runs compare as runs measured apart, "
        "by the means of long stretches, since neighbouring figures are not independent.",
    .options = {options, drift_options},
    .examples =
        (const Example[]){
            {"One number a line", "printf '12ms\\n15ms\\n11ms\\n' | benchbook watch queue"},
            {"From a log; tail -F would follow it",
             "echo 'GET / took 3.1ms' | benchbook watch api --metric 'latency=took ([0-9.]+ms)'"},
            {0},
        },
    .most_operands = 1,
    .operand_completion = COMPLETE_BENCHMARK,
    .run = run_watch,
};
