#include "pages/overview.h"

#include "base/format.h"
#include "pages/goal_section.h"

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
    EACH (item, benchmarks) {
        doc_row(table,
                (Cell[]){cell_text(item->benchmark), cell_id(arena, 'r', item->baseline_id),
                         cell_id(arena, 'r', item->current_id), cell_speedup(item->speedup.value),
                         cell_factor(item->speedup.low), cell_factor(item->speedup.high),
                         cell_text(basis_names[item->basis]),
                         cell_text(item->unchanged ? "unchanged" : verdict_names[item->verdict]),
                         goals_cell(arena, &item->goals)});
    }
    size_t count = 0;
    size_t apart = 0;
    double mean = overviews_mean(benchmarks, &count, &apart);
    doc_field(section, "geometric_mean", NULL, cell_speedup(mean));
    if (count > 1) {
        doc_line(section, TONE_PLAIN, "Typical speedup over %zu benchmarks (geometric mean): %s%s.",
                 count, format_speedup(mean).text,
                 apart > 0 ? text_printf(arena, ", with %zu measured apart", apart) : "");
    }
    if (only) {
        doc_line(section, TONE_FAINT, "The rest is about %s; -b NAME or --all shows the others.",
                 only);
    }
}
