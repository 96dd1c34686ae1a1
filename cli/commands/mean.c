#include "cli/context.h"
#include "pages/numbers_page.h"

#include <unistd.h>

static int read_numbers(Context *context, Numbers *numbers, Error *error) {
    const StringList *words = &context->operands;
    bool from_input = words->count == 0 ? !isatty(STDIN_FILENO)
                                        : words->count == 1 && text_equal(words->items[0], "-");
    if (!from_input) {
        return numbers_from_words(context->arena, words, numbers, error);
    }
    SCOPED_SOURCE(source);
    TRY(source_open("-", &source, error));
    return numbers_from_source(context->arena, source, numbers, error);
}

static int run_mean(Context *context, Error *error) {
    Numbers numbers;
    TRY(read_numbers(context, &numbers, error));
    numbers_page(context->page, &numbers);
    if (numbers.heading) {
        project_say(context->project, "read '%.60s' as a heading", numbers.heading);
    }
    return 0;
}

const Command mean_command = {
    .name = "mean",
    .rank = 160,
    .usage = "[NUMBER]...",
    .summary = "Give the arithmetic, geometric and harmonic means",
    .description =
        "Each mean answers another question: the arithmetic suits times, the geometric speedups, "
        "and the harmonic rates. Zero and negative values have only an arithmetic mean.\n\n"
        "Without a NUMBER, reads standard input. Numbers may be divided by blanks, commas or line "
        "ends, and may carry units of one kind, such as 1.1x, 200ms or 50MB/s.",
    .examples =
        (const Example[]){{"The average gain of three steps", "benchbook mean 1.1x 1.2x 1.15x"},
                          {"The rate over two equal halves", "benchbook mean 15MB/s 30MB/s"},
                          {"A column of a file", "cut -d, -f2 times.csv | benchbook mean"},
                          {0}},
    .most_operands = ANY_NUMBER,
    .opens_notebook_late = true,
    .run = run_mean,
};
