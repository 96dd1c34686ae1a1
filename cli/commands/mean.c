#include "base/format.h"
#include "cli/context.h"
#include "import/numbers.h"
#include "stats/means.h"

#include <math.h>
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

/* A calculator shows more digits than a measurement deserves. */
static const char *in_unit(Arena *arena, const Numbers *numbers, double value) {
    if (isnan(value)) {
        return "none";
    }
    const char *digits =
        text_printf(arena, fabs(value) >= 1e4 && fabs(value) < 1e15 ? "%.0f" : "%.5g", value);
    switch (numbers->measure) {
    case MEASURE_SPEEDUP:
        return text_printf(arena, "%s×", digits);
    case MEASURE_TIME:
        return text_copy(arena, format_duration(value).text);
    case MEASURE_SIZE:
        return text_copy(arena, format_size(value).text);
    case MEASURE_RATE:
        return numbers->unit ? text_printf(arena, "%s %s", digits, numbers->unit)
                             : text_copy(arena, format_rate(value, NULL).text);
    default:
        return digits;
    }
}

static void write_means(Node *page, const Numbers *numbers) {
    static const struct {
        const char *name;
        double (*of)(const double *, size_t);
        Measure suits;
        const char *question;
    } means[] = {
        {"arithmetic", mean_arithmetic, MEASURE_TIME, "of times: how long does one take?"},
        {"geometric", mean_geometric, MEASURE_SPEEDUP, "of speedups: what is the typical factor?"},
        {"harmonic", mean_harmonic, MEASURE_RATE,
         "of rates: what is the rate over equal amounts of work?"},
    };
    static const char *const units[] = {NULL, NULL, "ns", "bytes", "bytes/s"};
    static const Column columns[] = {{NULL, "mean"}, {NULL, "value", true}, {NULL, "answers"}};
    const NumberList *values = &numbers->values;
    doc_line(page, TONE_PLAIN, "Means of %s number%s", format_count((double)values->count).text,
             text_plural(values->count));
    doc_field(page, "n", NULL, cell_count((double)values->count));
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    double value = NAN;
    for (size_t i = 0; i < COUNT_OF(means); i++) {
        value = means[i].of(values->items, values->count);
        Tone tone = numbers->measure == means[i].suits ? TONE_STRONG : TONE_PLAIN;
        doc_field(page, means[i].name, NULL, cell_number(value));
        doc_row(table,
                (Cell[]){cell_toned(cell_text(means[i].name), tone),
                         cell_toned(cell_text(in_unit(doc_arena(page), numbers, value)), tone),
                         cell_text(means[i].question)});
    }
    doc_field(page, "unit", NULL,
              cell_text(numbers->unit ? numbers->unit : units[numbers->measure]));
    if (isnan(value)) {
        doc_line(page, TONE_DOUBTFUL,
                 "Zero and negative values have no geometric or harmonic mean.");
    }
}

static int run_mean(Context *context, Error *error) {
    Numbers numbers;
    TRY(read_numbers(context, &numbers, error));
    write_means(context->page, &numbers);
    if (numbers.has_percentages) {
        doc_line(context->page, TONE_FAINT, "A percentage is read as a speedup: 30%% is 1.3×.");
    }
    if (numbers.heading) {
        context_say("read '%.60s' as a heading", numbers.heading);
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
    .run = run_mean,
};
