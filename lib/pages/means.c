#include "pages/means.h"

#include "base/format.h"
#include "stats/means.h"

static void add_mean(Node *table, const char *name, double speedup, const char *question) {
    doc_row(table, (Cell[]){cell_text(name), cell_speedup(speedup), cell_text(question)});
}

void means_section(Node *page, const Comparison *comparison) {
    SCOPED_ARENA(scratch);
    NumberList speedups = {0};
    double total_before = 0;
    double total_after = 0;
    EACH (item, &comparison->cases) {
        if (!item->left_out) {
            LIST_ADD(&scratch, &speedups, item->speedup.value);
            total_before += item->before_wall.mean;
            total_after += item->after_wall.mean;
        }
    }
    double geometric = mean_geometric(speedups.items, speedups.count);
    double harmonic = mean_harmonic(speedups.items, speedups.count);
    double total_time = total_before > 0 && total_after > 0 ? total_before / total_after : NAN;
    doc_field(page, "means.geometric", NULL, cell_speedup(geometric));
    doc_field(page, "means.harmonic", NULL, cell_speedup(harmonic));
    doc_field(page, "means.total_time", NULL, cell_speedup(total_time));
    if (speedups.count < 2) {
        return;
    }
    static const Column columns[] = {{NULL, "mean"}, {NULL, "speedup"}, {NULL, "answers"}};
    const char *title = text_printf(doc_arena(page), "Means over %zu cases", speedups.count);
    Node *table = doc_table(doc_group(page, NULL, title), NULL, columns, COUNT_OF(columns));
    add_mean(table, "geometric", geometric, "What is the typical factor?");
    add_mean(table, "harmonic", harmonic, "What if each case took equal time before?");
    add_mean(table, "total time", total_time, "What is the speedup of running each case once?");
}

typedef struct {
    const char *name;
    const char *unit;
    double work;
    double ns;
} Throughput;

typedef LIST(Throughput) ThroughputList;

static double rate_of(const Throughput *item) {
    return item->work / item->ns * 1e9;
}

static bool has_rate(const Throughput *item) {
    return item->work > 0 && item->ns > 0;
}

/* Two rows to follow the cases, where these have one unit. The first is their total. */
static void add_overall_rates(Arena *arena, ThroughputList *list) {
    Throughput total = {"each case once", list->items[0].unit, 0, 0};
    NumberList rates = {0};
    EACH (item, list) {
        if (!text_equal(item->unit, total.unit)) {
            return;
        }
        total.work += item->work;
        total.ns += item->ns;
        LIST_ADD(arena, &rates, rate_of(item));
    }
    double harmonic = mean_harmonic(rates.items, rates.count);
    LIST_ADD(arena, list, total);
    LIST_ADD(arena, list, (Throughput){"equal work (harmonic)", total.unit, harmonic, 1e9});
}

/* Writes "throughput" for programs and a table for people. There is one list for each side, with
 * the same cases, and `prefixes` start each side's keys. */
static void write_throughput(Node *page, ThroughputList *sides, const char *const *prefixes,
                             const Column *labels, size_t side_count) {
    Arena *arena = doc_arena(page);
    size_t cases = sides[0].count;
    if (cases == 0) {
        return;
    }
    Node *section = doc_group(page, "throughput", "Latency and throughput");
    for (size_t side = 0; side < side_count && cases > 1; side++) {
        add_overall_rates(arena, &sides[side]);
    }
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
        Cell cells[5] = {cell_text(first->name)};
        for (size_t side = 0; side < side_count; side++) {
            const Throughput *item = &sides[side].items[row];
            cells[1 + side] = cell_duration(is_harmonic ? NAN : item->ns);
            cells[1 + side_count + side] =
                cell_text(text_copy(arena, format_rate(rate_of(item), item->unit).text));
            doc_field(object, text_printf(arena, "%sper_second", prefixes[side]), NULL,
                      cell_number(rate_of(item)));
        }
        doc_row(table, cells);
    }
}

void throughput_section(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    ThroughputList sides[2] = {0};
    EACH (item, &comparison->cases) {
        const char *name = text_copy(arena, item->name);
        const char *unit = text_copy(arena, item->after->work_unit);
        Throughput before = {name, unit, item->before->work, item->before_wall.median};
        Throughput after = {name, unit, item->after->work, item->after_wall.median};
        if (!item->left_out && has_rate(&before) && has_rate(&after) &&
            text_equal(item->before->work_unit, unit)) {
            LIST_ADD(arena, &sides[0], before);
            LIST_ADD(arena, &sides[1], after);
        }
    }
    static const Column labels[] = {{NULL, "case"},
                                    {NULL, "latency before"},
                                    {NULL, "after"},
                                    {NULL, "throughput before", true},
                                    {NULL, "after", true}};
    write_throughput(page, sides, (const char *[]){"before_", "after_"}, labels, 2);
}

void throughput_run_section(Node *page, const Run *run) {
    Arena *arena = doc_arena(page);
    ThroughputList cases = {0};
    EACH (item, &run->cases) {
        if (!(item->work > 0)) {
            continue;
        }
        Throughput rate = {item->name, item->work_unit, item->work, case_wall_summary(item).median};
        if (has_rate(&rate)) {
            LIST_ADD(arena, &cases, rate);
        }
    }
    static const Column labels[] = {{NULL, "case"}, {NULL, "latency"}, {NULL, "throughput", true}};
    write_throughput(page, &cases, (const char *[]){""}, labels, 1);
}
