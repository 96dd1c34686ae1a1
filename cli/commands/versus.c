#include "session/versus.h"
#include "cli/request.h"
#include "pages/record_pages.h"

static int versus(Context *context, Error *error) {
    Request request;
    RunList runs;
    TRY(request_read(context, &request, error));
    int result = versus_measure(context->project, &request, &context->operands, &runs, error);
    if (runs.count == 0) {
        return result;
    }
    TRY(page_versus(context->project, context->page, &runs, result < 0 ? IGNORED_ERROR : error));
    context->print_page_on_failure = true;
    return result;
}

static const Example examples[] = {
    {"Is the second faster than the first?",
     "benchbook versus 'grep -c x big.txt' 'rg -c x big.txt'"},
    {"Three commands over two inputs",
     "benchbook versus --input a.txt --input b.txt --no-output-check 'gzip -c {input}' 'xz -c "
     "{input}' 'zstd -c {input}'"},
    {0},
};

const Command versus_command = {
    .name = "versus",
    .rank = 30,
    .usage = "[OPTIONS] 'COMMAND' 'COMMAND'...",
    .summary = "Time commands in the same rounds, against the first",
    .description =
        "Each round executes every command once, in a fresh random order, so that the machine's "
        "drift falls on all alike. Measuring goes on until each verdict is clear or the budget is "
        "spent.\n\n"
        "It needs no set-up and remembers no options. Each command is stored as a run of the "
        "benchmark \"versus\", or of the one that -b names.",
    .options = {sampling_options, threshold_options, consent_options},
    .examples = examples,
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = versus,
};
