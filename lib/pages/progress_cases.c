#include "pages/progress_cases.h"

#include "analysis/progress_times.h"
#include "pages/wording.h"
#include "render/chart.h"

static const char *const responses[] = {NULL, "instant", "brief", "slow", "long"};

static Cell how_it_feels(Arena *arena, Response was, Response is) {
    static const char *const ranges[] = {NULL, "<0.1 s", "<1 s", "<10 s", ">10 s"};
    if (is == RESPONSE_UNKNOWN) {
        return cell_missing();
    }
    bool changed = was != RESPONSE_UNKNOWN && was != is;
    return cell_text(text_printf(arena, "%s (%s)%s%s", responses[is], ranges[is],
                                 changed ? ", was " : "", changed ? responses[was] : ""));
}

void progress_chained_chart(Node *page, const Progress *progress) {
    if (progress->basis != BASIS_CHAINED) {
        return;
    }
    Arena *arena = doc_arena(page);
    ChartSeries series = {"chained", SERIES_POINTS};
    EACH (gain, &progress->cases) {
        Estimate speedup = gain->speedup;
        LIST_ADD(arena, &series.points,
                 (ChartPoint){speedup.value, 0, speedup.low, speedup.high, gain->name});
    }
    Chart chart = {CHART_INTERVALS, "Chained speedup over the baseline",
                   .x = {"speedup", CELL_FACTOR}};
    LIST_ADD(arena, &chart.series, series);
    LIST_ADD(arena, &chart.rules, (ChartRule){"no change", 1, TONE_FAINT});
    doc_chart(page, &chart);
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
    CaseTimesList rows =
        progress->current ? progress_case_times(arena, progress) : (CaseTimesList){0};
    double longest = NAN;
    EACH (row, &rows) {
        Response was = response_of(row->baseline_ns);
        Response is = response_of(row->current_ns);
        doc_row(table,
                (Cell[]){cell_text(row->name), cell_duration(row->baseline_ns),
                         cell_duration(row->current_ns), cell_speedup(row->speedup.value),
                         cell_speedup_interval(arena, row->speedup), cell_factor(row->speedup.low),
                         cell_factor(row->speedup.high), cell_text(responses[was]),
                         cell_text(responses[is]), how_it_feels(arena, was, is)});
        longest = fmax(longest, row->current_ns);
    }
    if (progress->basis == BASIS_CHAINED) {
        doc_line(section, TONE_FAINT,
                 "The two times date from different moments, so their ratio may differ from the "
                 "speedup.");
    }
    if (longest < INSTANT_NS) {
        doc_line(section, TONE_FAINT,
                 "Someone who waits for one execution will not feel more speed.");
    }
    return table;
}
