#include "pages/ledger_pages.h"

#include "base/buffer.h"
#include "pages/charts.h"
#include "pages/metric_sections.h"
#include "pages/part_sections.h"
#include "pages/profile_change_section.h"
#include "pages/replication_section.h"
#include "pages/wording.h"

enum {
    MOST_WITHOUT_FOLDING = 40,
    LEFT_UNFOLDED = 20,
    MOST_CHARTS = 50,
};

static const char *decision_word(const Experiment *experiment) {
    return experiment->decision == DECISION_KEEP      ? "kept"
           : experiment->decision == DECISION_DISCARD ? "discarded"
           : experiment->closed_at                    ? "undecided"
                                                      : "open";
}

static const Column columns[] = {
    {"id", "experiment"},
    {"text", "hypothesis"},
    {"change", "change", .optional = true},
    {"expect", "predicted"},
    {"speedup", "measured"},
    {NULL, "in", .optional = true},
    {NULL, "interval", true},
    {"low"},
    {"high"},
    {"controlled"},
    {"verdict"},
    {"outcome", "outcome"},
    {"decision"},
    {NULL, "decision"},
    {"conclusion"},
    {"before"},
    {"after"},
    {"opened_at"},
    {"closed_at"},
};

static Cell interval_of(Arena *arena, const Step *step) {
    Cell cell = cell_speedup_interval(arena, step->metric, step->speedup);
    return step->controlled || !cell.text ? cell
                                          : cell_text(text_printf(arena, "%s (apart)", cell.text));
}

static void write_implied(Node *page, const LedgerEntry *entry) {
    if (entry->outcome != OUTCOME_NONE && metric_is(entry->step.metric, METRIC_WALL)) {
        parts_implied_section(page, &entry->experiment->parts, &entry->step.cases,
                              entry->allowing_drift);
    }
}

static void add_row(Node *table, const LedgerEntry *entry) {
    Arena *arena = doc_arena(table);
    const Experiment *experiment = entry->experiment;
    const Step *step = &entry->step;
    Node *row = doc_row(
        table,
        (Cell[]){cell_id(arena, 'e', experiment->id), cell_text(experiment->text),
                 cell_text(entry->change), cell_prediction(arena, experiment->expect),
                 cell_estimate(arena, step->metric, step->speedup),
                 cell_text(metric_is(step->metric, METRIC_WALL) ? NULL : step->metric->name),
                 interval_of(arena, step), cell_factor(step->speedup.low),
                 cell_factor(step->speedup.high),
                 step->after_id ? cell_boolean(step->controlled) : cell_missing(),
                 cell_text(verdict_word(step->metric, step->verdict)), cell_outcome(entry->outcome),
                 cell_text(decision_names[experiment->decision]),
                 cell_text(decision_word(experiment)), cell_text(experiment->conclusion),
                 cell_id(arena, 'r', experiment->before_id), cell_id(arena, 'r', step->after_id),
                 cell_timestamp(experiment->opened_at), cell_timestamp(experiment->closed_at)});
    doc_field(row, "metric", NULL, cell_text(step->after_id ? step->metric->name : NULL));
    doc_field(row, "uid", NULL, cell_text(experiment->uid));
    doc_field(row, "author", NULL, cell_text(experiment->author));
    replications_keys(row, &entry->replications);
    write_implied(doc_group_for(row, AUDIENCE_JSON), entry);
}

static void write_result(Node *card, const LedgerEntry *entry) {
    const Step *step = &entry->step;
    double expect = entry->experiment->expect;
    SCOPED_BUFFER(line);
    if (!isnan(expect)) {
        buffer_printf(&line, "Predicted %s, ", cell_prediction(doc_arena(card), expect).text);
    }
    const char *result = result_phrase(doc_arena(card), step->metric, step->speedup, step->verdict);
    if (!result) {
        buffer_add_text(&line, line.length > 0 ? "not measured" : "Not measured");
    } else {
        buffer_printf(&line, "%s %s", line.length > 0 ? "measured" : "Measured", result);
        buffer_printf(&line, "%s: %s", step->controlled ? "" : " without a control",
                      entry->untested
                          ? "not tested"
                          : outcome_phrase(entry->outcome, step->verdict, &entry->withheld));
    }
    const char *withheld = withheld_phrase(doc_arena(card), step->metric, &entry->withheld);
    if (withheld || entry->untested) {
        buffer_printf(&line, " (%s)", withheld ? withheld : untested_phrase(entry->untested));
    }
    doc_line(card, outcome_tone(entry->outcome), "%s.", buffer_text(&line));
}

static void draw_prediction(Node *card, const LedgerEntry *entry) {
    Arena *arena = doc_arena(card);
    Estimate speedup = entry->allowing_drift;
    ChartSeries series = {"measured", SERIES_POINTS, outcome_tone(entry->outcome)};
    LIST_ADD(arena, &series.points,
             (ChartPoint){speedup.value, 0, speedup.low, speedup.high,
                          entry->step.controlled ? "measured" : "with drift"});
    Chart chart = {CHART_INTERVALS, "Prediction against measurement",
                   .x = gain_axis(arena, entry->step.metric)};
    LIST_ADD(arena, &chart.series, series);
    LIST_ADD(arena, &chart.rules, (ChartRule){"no change", 1, TONE_FAINT});
    if (!isnan(entry->experiment->expect)) {
        LIST_ADD(arena, &chart.rules,
                 (ChartRule){"predicted", entry->experiment->expect, TONE_STRONG});
    }
    doc_chart(card, &chart);
}

static void write_page(Node *parent, const LedgerEntry *entry, bool with_chart) {
    static const Tone tones[] = {[DECISION_NONE] = TONE_DOUBTFUL,
                                 [DECISION_KEEP] = TONE_GOOD,
                                 [DECISION_DISCARD] = TONE_BAD};
    Arena *arena = doc_arena(parent);
    const Experiment *experiment = entry->experiment;
    const char *title =
        text_printf(arena, "%s: %s", format_id('e', experiment->id).text, experiment->text);
    Node *card = doc_badge(doc_group(parent, NULL, title), tones[experiment->decision],
                           decision_word(experiment));
    if (entry->change) {
        doc_line(card, TONE_PLAIN, "Changed %s.", entry->change);
    }
    write_result(card, entry);
    if (entry->memory_error.finding) {
        new_finding_line(card, "", &entry->memory_error);
    }
    costs_lines(card, &entry->costs);
    write_implied(card, entry);
    replications_lines(card, &entry->replications);
    if (with_chart && entry->step.speedup.value > 0) {
        draw_prediction(card, entry);
    }
    if (!text_is_empty(experiment->conclusion)) {
        doc_line(card, TONE_PLAIN, "Conclusion: %s", experiment->conclusion);
    }
    EACH (note, &entry->notes) {
        doc_line(card, TONE_PLAIN, "Note: %s", note->text);
    }
    doc_line(card, TONE_FAINT, "Unique id %s%s%s.", format_uid(experiment->uid).text,
             experiment->author ? ", by " : "", experiment->author ? experiment->author : "");
    if (!text_is_empty(entry->patch)) {
        doc_verbatim(doc_folded(doc_group(card, NULL, "Diff")), NULL, entry->patch);
    }
    if (entry->patch_is_cut) {
        doc_line(card, TONE_FAINT, "For the whole diff: benchbook diff %s",
                 format_id('e', experiment->id).text);
    }
}

static void write_pages(Node *section, const Ledger *ledger) {
    Node *pages = doc_group_for(section, AUDIENCE_PEOPLE);
    size_t folded = ledger->count > MOST_WITHOUT_FOLDING ? ledger->count - LEFT_UNFOLDED : 0;
    Node *earlier = pages;
    if (folded > 0 && !doc_wants(section, AUDIENCE_TEXT)) {
        const char *title = text_printf(doc_arena(section), "The first %zu experiments", folded);
        earlier = doc_folded(doc_group(pages, NULL, title));
    }
    bool charts = doc_wants(section, AUDIENCE_HTML);
    for (size_t i = 0; i < ledger->count; i++) {
        write_page(i < folded ? earlier : pages, &ledger->items[i],
                   charts && ledger->count - i <= MOST_CHARTS);
    }
}

Node *ledger_section(Node *page, const Ledger *ledger) {
    Node *section = doc_group(page, NULL, ledger->count > 0 ? "Experiments" : NULL);
    Node *overview = section;
    if (ledger->count > MOST_WITHOUT_FOLDING &&
        doc_wants(page, AUDIENCE_MARKDOWN | AUDIENCE_HTML)) {
        overview = doc_folded(doc_group(section, NULL, "All of them in one table"));
    }
    /* A terminal has no room for the hypotheses beside the figures, so it gets only the pages. */
    unsigned audiences =
        AUDIENCE_JSON | (ledger->count > 1 ? AUDIENCE_MARKDOWN | AUDIENCE_HTML : 0);
    Node *table =
        doc_only_for(doc_table(overview, "experiments", columns, COUNT_OF(columns)), audiences);
    if (doc_wants(page, audiences)) {
        EACH (entry, ledger) {
            add_row(table, entry);
        }
    }
    if (doc_wants(page, AUDIENCE_PEOPLE)) {
        write_pages(section, ledger);
    }
    return table;
}
