#include "pages/overview.h"

#include "base/format.h"
#include "stats/means.h"

Overview overview_of(Arena *arena, const Standing *standing) {
    const Progress *progress = &standing->progress;
    return (Overview){text_copy(arena, standing->benchmark),
                      progress->baseline ? progress->baseline->id : 0,
                      progress->current ? progress->current->id : 0,
                      progress->unchanged ? estimate_without_interval(1) : progress->speedup,
                      progress->unchanged ? BASIS_NONE : progress->basis,
                      progress->unchanged ? "unchanged" : verdict_names[progress->verdict],
                      goals_cell(arena, &standing->goals)};
}

void overview_section(Node *page, const OverviewList *benchmarks, const char *only) {
    static const Column columns[] = {
        {"name", "benchmark"},
        {"baseline", "baseline"},
        {"current", "now"},
        {"speedup", "speedup"},
        {"low"},
        {"high"},
        {"basis", "basis"},
        {"verdict", "verdict"},
        {NULL, "goals", .optional = true},
    };
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, "All benchmarks");
    Node *table = doc_table(section, "benchmarks", columns, COUNT_OF(columns));
    NumberList speedups = {0};
    size_t apart = 0;
    EACH (item, benchmarks) {
        doc_row(table,
                (Cell[]){cell_text(item->benchmark), cell_id(arena, 'r', item->baseline_id),
                         cell_id(arena, 'r', item->current_id), cell_speedup(item->speedup.value),
                         cell_factor(item->speedup.low), cell_factor(item->speedup.high),
                         cell_text(basis_names[item->basis]), cell_text(item->finding),
                         item->goals});
        if (item->speedup.value > 0) {
            LIST_ADD(arena, &speedups, item->speedup.value);
            apart += item->basis == BASIS_APART;
        }
    }
    double mean = mean_geometric(speedups.items, speedups.count);
    doc_field(section, "geometric_mean", NULL, cell_speedup(mean));
    if (speedups.count > 1) {
        doc_line(section, TONE_PLAIN, "Typical speedup over %zu benchmarks (geometric mean): %s%s.",
                 speedups.count, format_speedup(mean).text,
                 apart > 0 ? text_printf(arena, ", with %zu measured apart", apart) : "");
    }
    if (only) {
        doc_line(section, TONE_FAINT, "The rest is about %s; -b NAME or --all shows the others.",
                 only);
    }
}
