#include "pages/means.h"

#include "analysis/means.h"
#include "pages/wording.h"

static void add_mean(Node *table, const char *name, Cell speedup, const char *question) {
    doc_row(table, (Cell[]){cell_text(name), speedup, cell_text(question)});
}

void means_section(Node *page, const Comparison *comparison) {
    Means means = comparison_means(comparison);
    doc_field(page, "means.geometric", NULL, cell_speedup(means.geometric));
    doc_field(page, "means.harmonic", NULL, cell_speedup(means.harmonic));
    doc_field(page, "means.total_time", NULL, cell_speedup(means.total_time));
    if (comparison->counted < 2 || !metric_is_time(comparison->metric)) {
        return;
    }
    static const Column columns[] = {{NULL, "mean"}, {NULL, "speedup"}, {NULL, "answers"}};
    const char *title = text_printf(doc_arena(page), "Means over %zu cases", comparison->counted);
    Node *table = doc_table(doc_group(page, NULL, title), NULL, columns, COUNT_OF(columns));
    /* The overall figure is one, if taken round by round. A second would differ slightly from it.
     */
    add_mean(table, "geometric",
             cell_estimate(doc_arena(page), comparison->metric, comparison->speedup),
             "What is the typical factor?");
    add_mean(table, "harmonic", cell_speedup(means.harmonic),
             "What if each case took equal time before?");
    add_mean(table, "total time", cell_speedup(means.total_time),
             "What is the speedup of running each case once?");
}

/* Writes "throughput" for programs and a table for people. There is one list for each side, with
 * the same cases, and `prefixes` start each side's keys. */
static void write_throughput(Node *page, const ThroughputList *sides, size_t cases,
                             const char *const *prefixes, const Column *labels, size_t side_count) {
    Arena *arena = doc_arena(page);
    if (cases == 0) {
        return;
    }
    Node *section = doc_group(page, "throughput", "Latency and throughput");
    Node *table = doc_table(section, NULL, labels, 1 + 2 * side_count);
    Node *list = doc_list(section, "cases");
    for (size_t row = 0; row < sides[0].count; row++) {
        const Throughput *first = &sides[0].items[row];
        bool is_harmonic = row > cases;
        Node *object = row < cases ? doc_group(list, NULL, NULL)
                                   : doc_group(section, is_harmonic ? "harmonic" : "total", NULL);
        if (row < cases) {
            doc_field(object, "name", NULL, cell_text(first->name));
        }
        doc_field(object, "unit", NULL, cell_text(first->unit ? first->unit : "bytes"));
        Cell cells[5] = {cell_text(row < cases   ? first->name
                                   : is_harmonic ? "equal work (harmonic)"
                                                 : "each case once")};
        for (size_t side = 0; side < side_count; side++) {
            const Throughput *item = &sides[side].items[row];
            cells[1 + side] = cell_duration(is_harmonic ? NAN : item->ns);
            cells[1 + side_count + side] =
                cell_text(text_copy(arena, format_rate(throughput_rate(item), item->unit).text));
            doc_field(object, text_printf(arena, "%sper_second", prefixes[side]), NULL,
                      cell_number(throughput_rate(item)));
        }
        doc_row(table, cells);
    }
}

void throughput_section(Node *page, const Comparison *comparison) {
    ThroughputList sides[2] = {0};
    size_t cases = comparison_throughput(doc_arena(page), comparison, sides);
    static const Column labels[] = {{NULL, "case"},
                                    {NULL, "latency before"},
                                    {NULL, "after"},
                                    {NULL, "throughput before", true},
                                    {NULL, "after", true}};
    write_throughput(page, sides, cases, (const char *[]){"before_", "after_"}, labels, 2);
}

void throughput_run_section(Node *page, const Run *run) {
    ThroughputList rows = {0};
    size_t cases = run_throughput(doc_arena(page), run, &rows);
    static const Column labels[] = {{NULL, "case"}, {NULL, "latency"}, {NULL, "throughput", true}};
    write_throughput(page, &rows, cases, (const char *[]){""}, labels, 1);
}
