#include "pages/amdahl_page.h"

#include "analysis/projection.h"
#include "pages/part_sections.h"

#include <math.h>

static void write_table(Node *page, const AmdahlCases *law) {
    static const double speedups[] = {1.1, 1.25, 1.5, 2, 3, 5, 10, 100};
    static const Column columns[] = {
        {"speedup", "part gains"}, {"overall", "overall"}, {"time_saved", "less time"}};
    doc_line(page, TONE_PLAIN, "%s", "");
    Node *table = doc_table(page, "table", columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(speedups); i++) {
        double overall = amdahl_cases_overall(law, speedups[i]);
        doc_row(table, (Cell[]){cell_factor(speedups[i]), cell_factor(overall),
                                cell_fraction(time_saved(overall))});
    }
}

static Chart empty_chart(const char *title) {
    return (Chart){CHART_PLOT, title, .x = {"speedup of the part", CELL_FACTOR, true},
                   .y = {"overall speedup", CELL_FACTOR}};
}

static ChartSeries curve_of(Arena *arena, const char *name, const AmdahlCases *law, double highest,
                            int points) {
    ChartSeries curve = {name, SERIES_LINE};
    for (int i = 0; i <= points; i++) {
        double x = pow(highest, (double)i / points);
        LIST_ADD(arena, &curve.points, (ChartPoint){x, amdahl_cases_overall(law, x), NAN, NAN});
    }
    return curve;
}

void amdahl_parts_chart(Node *section, const PartList *parts, double goal) {
    const size_t most_curves = 4;
    Arena *arena = doc_arena(section);
    Chart chart = empty_chart("What a faster part would give, by Amdahl's law");
    for (size_t i = 0; i < parts->count && i < most_curves; i++) {
        Projection alone = part_project(arena, &parts->items[i], NULL);
        LIST_ADD(arena, &chart.series, curve_of(arena, parts->items[i].name, &alone.law, 100, 40));
    }
    if (goal > 1) {
        LIST_ADD(arena, &chart.rules, (ChartRule){"goal", goal, TONE_GOOD});
    }
    doc_chart(section, &chart);
}

static void draw_curve(Node *page, const Projection *projection) {
    Arena *arena = doc_arena(page);
    double speedup = projection->speedup;
    Chart chart = empty_chart("Amdahl's law");
    LIST_ADD(arena, &chart.series,
             curve_of(arena, "overall", &projection->law, fmax(100, speedup), 60));
    if (!isnan(speedup)) {
        ChartSeries here = {"this projection", SERIES_POINTS, TONE_GOOD};
        LIST_ADD(arena, &here.points, (ChartPoint){speedup, projection->overall, NAN, NAN});
        LIST_ADD(arena, &chart.series, here);
    }
    if (isfinite(projection->limit)) {
        LIST_ADD(arena, &chart.rules, (ChartRule){"limit", projection->limit, TONE_FAINT});
    }
    doc_chart(page, &chart);
}

/* A calculator shows more digits than a measurement deserves. */
static void write_factor(Node *page, const char *key, const char *label, double factor,
                         const char *remark) {
    doc_field(page, key, NULL, cell_factor(factor));
    if (isfinite(factor)) {
        const char *text = text_printf(doc_arena(page), "%.5g×", factor);
        doc_tile(page, NULL, label, cell_text(text), remark);
    }
}

void amdahl_page(Node *page, const PartList *parts, double overall) {
    Arena *arena = doc_arena(page);
    Projection projection = parts_project(arena, parts, NULL);
    double fraction = projection.fraction;
    double speedup = projection.speedup;
    bool varies = projection.least_fraction < projection.most_fraction;
    overall = isnan(overall) ? projection.overall : overall;
    const Part *first = &parts->items[0];
    if (parts->count > 1) {
        parts_section(page, parts);
    }
    doc_field(page, "fraction", NULL, cell_fraction(fraction));
    doc_tile(page, NULL, "Share of time",
             cell_text(varies ? parts_share_words(arena, &projection)
                              : text_printf(arena, "%.4g%%", fraction * 100)),
             parts->count > 1 || first->name ? parts_name(parts) : NULL);
    write_factor(page, "speedup", parts->count > 1 ? "They gain" : "The part gains", speedup, NULL);
    write_factor(page, "overall", "Overall", overall,
                 text_copy(arena, format_time_saved(overall).text));
    write_factor(page, "limit", "Limit", projection.limit,
                 parts->count > 1 ? "if they took no time" : "if the part took no time");
    if (isinf(projection.limit)) {
        doc_line(page, TONE_FAINT, "That is all of the time%s, so there is no limit.",
                 varies ? " of a case" : "");
    }
    if (varies) {
        doc_line(page, TONE_FAINT, "Overall is the geometric mean of what each of %zu cases gains.",
                 projection.law.cases.count);
    }
    if (parts->count == 1 && first->source) {
        doc_field(page, "part", NULL, cell_text(first->name));
        doc_field(page, "source", "Share from", cell_text(first->source));
    }
    if (isnan(speedup) && parts->count == 1) {
        write_table(page, &projection.law);
    } else {
        static const Column columns[] = {{"fraction"}, {"speedup"}, {"overall"}, {"limit"}};
        Node *table = doc_only_for(doc_table(page, NULL, columns, COUNT_OF(columns)), 0);
        doc_row(table, (Cell[]){cell_fraction(fraction), cell_factor(speedup), cell_factor(overall),
                                cell_factor(projection.limit)});
        doc_choose_csv(table);
    }
    if (doc_wants(page, AUDIENCE_HTML)) {
        draw_curve(page, &projection);
    }
}
