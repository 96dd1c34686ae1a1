/* Progress case by case. */
#include "pages/progress_sections.h"

#include "base/map.h"
#include "pages/wording.h"
#include "render/chart.h"

typedef struct {
    double below_ns;
    const char *key;
    const char *range;
} ResponseClass;

static const ResponseClass response_classes[] = {
    {1e8, "instant", "<0.1 s"},
    {1e9, "brief", "<1 s"},
    {1e10, "slow", "<10 s"},
    {INFINITY, "long", ">10 s"},
};

static ResponseClass response_class(double ns) {
    for (size_t i = 0; i < COUNT_OF(response_classes); i++) {
        if (ns > 0 && ns < response_classes[i].below_ns) {
            return response_classes[i];
        }
    }
    return (ResponseClass){NAN, NULL, NULL};
}

static Cell how_it_feels(Arena *arena, ResponseClass was, ResponseClass is) {
    if (!is.key) {
        return cell_missing();
    }
    bool changed = was.key && was.key != is.key;
    return cell_text(text_printf(arena, "%s (%s)%s%s", is.key, is.range, changed ? ", was " : "",
                                 changed ? was.key : ""));
}

typedef struct {
    const char *name;
    double baseline_ns;
    double current_ns;
    Estimate speedup;
} CaseRow;

typedef LIST(CaseRow) CaseRowList;

static CaseRowList case_rows(Arena *arena, const Progress *progress) {
    SCOPED_ARENA(scratch);
    CaseRowList rows = {0};
    Map places = {0};
    const Run *baseline = progress_side(progress, true);
    const Run *current = progress_side(progress, false);
    EACH (item, &current->cases) {
        map_put(&scratch, &places, item->name, rows.count);
        LIST_ADD(arena, &rows,
                 (CaseRow){item->name, NAN, case_wall_summary(item).median, {NAN, NAN, NAN}});
    }
    if (rows.count == 0) {
        return rows;
    }
    size_t place = 0;
    for (size_t i = 0; baseline && baseline != current && i < baseline->cases.count; i++) {
        if (map_find(&places, baseline->cases.items[i].name, &place)) {
            rows.items[place].baseline_ns = case_wall_summary(&baseline->cases.items[i]).median;
        }
    }
    EACH (gain, &progress->cases) {
        if (map_find(&places, gain->name, &place)) {
            rows.items[place].speedup = gain->speedup;
        }
    }
    return rows;
}

void progress_chained_chart(Node *page, const Progress *progress) {
    if (progress->basis != BASIS_CHAINED) {
        return;
    }
    Arena *arena = doc_arena(page);
    Series series = {"chained", SERIES_POINTS};
    EACH (gain, &progress->cases) {
        Estimate speedup = gain->speedup;
        LIST_ADD(arena, &series.points,
                 (ChartPoint){speedup.value, 0, speedup.low, speedup.high, gain->name});
    }
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){CHART_INTERVALS, "Chained speedup over the baseline",
                     .x = {"speedup", CELL_FACTOR}};
    LIST_ADD(arena, &chart->series, series);
    LIST_ADD(arena, &chart->rules, (ChartRule){"no change", 1, TONE_FAINT});
    doc_chart(page, chart);
}

Node *progress_cases_section(Node *page, const Progress *progress) {
    static const Column columns[] = {
        {"name", "case"},
        {"baseline_ns", "baseline", .optional = true},
        {"current_ns", "now"},
        {"speedup", "speedup", .optional = true},
        {NULL, "interval", true, true},
        {"low"},
        {"high"},
        {"baseline_response"},
        {"response"},
        {NULL, "feels"},
    };
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, progress->current ? "Times" : NULL);
    Node *table = doc_table(section, "cases", columns, COUNT_OF(columns));
    CaseRowList rows = progress->current ? case_rows(arena, progress) : (CaseRowList){0};
    double longest = NAN;
    EACH (row, &rows) {
        ResponseClass was = response_class(row->baseline_ns);
        ResponseClass is = response_class(row->current_ns);
        doc_row(table,
                (Cell[]){cell_text(row->name), cell_duration(row->baseline_ns),
                         cell_duration(row->current_ns), cell_speedup(row->speedup.value),
                         cell_speedup_interval(arena, row->speedup), cell_factor(row->speedup.low),
                         cell_factor(row->speedup.high), cell_text(was.key), cell_text(is.key),
                         how_it_feels(arena, was, is)});
        longest = fmax(longest, row->current_ns);
    }
    if (progress->basis == BASIS_CHAINED) {
        doc_line(section, TONE_FAINT,
                 "The two times date from different moments, so their ratio may differ from the "
                 "speedup.");
    }
    if (longest < response_classes[0].below_ns) {
        doc_line(section, TONE_FAINT,
                 "Someone who waits for one execution will not feel more speed.");
    }
    return table;
}
