#include "pages/numbers_page.h"

#include "stats/means.h"

#include <math.h>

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

void numbers_page(Node *page, const Numbers *numbers) {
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
    if (numbers->has_percentages) {
        doc_line(page, TONE_FAINT, "A percentage is read as a speedup: 30%% is 1.3×.");
    }
}
