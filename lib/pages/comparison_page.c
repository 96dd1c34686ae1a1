#include "pages/comparison_page.h"

#include "analysis/remedies.h"
#include "pages/causes_section.h"
#include "pages/charts.h"
#include "pages/comparison_sentences.h"
#include "pages/layout_section.h"
#include "pages/means.h"
#include "pages/metric_sections.h"
#include "pages/part_sections.h"
#include "pages/series_sections.h"
#include "pages/wording.h"

/* Of its case, for a region to be on a brief page. */
static const double least_brief_share = 0.05;

Node *page_details(Node *page, PageDetail detail) {
    unsigned audiences = AUDIENCE_JSON | (detail == PAGE_FULL ? AUDIENCE_PEOPLE : AUDIENCE_HTML);
    return doc_wants(page, audiences) ? doc_group_for(page, audiences) : NULL;
}

static const char *side_phrase(Arena *arena, const Run *run) {
    if (run->id == 0) {
        return run_display_name(arena, run);
    }
    const char *what = code_describe(arena, &run->code);
    if (run->side_name) {
        what = run->side_name;
    } else if (run->role == ROLE_VERSUS && run->definition) {
        what = definition_command_line(arena, run->definition);
    } else if (run->source_name) {
        what = text_printf(arena, "imported from %s", run->source_name);
    }
    return text_printf(arena, "%s  %s  %s%s%s%s", run_display_name(arena, run), run->benchmark,
                       what, run->label ? text_printf(arena, "  [%s]", run->label) : "",
                       run->role == ROLE_CONTROL ? ", as the control" : "",
                       run->status == RUN_COMPLETE
                           ? ""
                           : text_printf(arena, ", %s", run_status_names[run->status]));
}

static const char *rounds_phrase(Arena *arena, size_t rounds) {
    return text_printf(arena, "%s round%s", format_count((double)rounds).text, text_plural(rounds));
}

void comparison_heading(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    doc_line(page, TONE_STRONG, "before  %s", side_phrase(arena, comparison->before));
    doc_line(page, TONE_STRONG, "after   %s%s%s", side_phrase(arena, comparison->after),
             comparison->controlled ? ", interleaved, " : "",
             comparison->controlled ? rounds_phrase(arena, comparison->rounds) : "");
}

const char *comparison_pairing_phrase(Arena *arena, const Comparison *comparison) {
    const Run *before = comparison->before;
    const char *name = run_display_name(arena, before);
    if (!comparison->controlled) {
        return text_printf(arena, ", against %s", name);
    }
    const char *origin = "";
    if (before->side_name && before->role != ROLE_CONTROL) {
        origin = text_printf(arena, " (%s)", before->side_name);
    } else if (before->repeats_id != 0) {
        origin = text_printf(arena, " (the code of %s, rebuilt)",
                             format_id('r', before->repeats_id).text);
    } else if (before->role == ROLE_CONTROL && before->code.commit) {
        origin = text_printf(arena, " (at %.7s)", before->code.commit);
    }
    return text_printf(arena, ", interleaved with %s%s, %s", name, origin,
                       rounds_phrase(arena, comparison->rounds));
}

static void add_keys(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    doc_field(page, "before", NULL, cell_id(arena, 'r', before->id));
    doc_field(page, "after", NULL, cell_id(arena, 'r', after->id));
    doc_field(page, "before_file", NULL, cell_text(before->source_name));
    doc_field(page, "after_file", NULL, cell_text(after->source_name));
    doc_field(page, "controlled", NULL, cell_boolean(comparison->controlled));
    estimate_fields(page, "speedup", comparison->speedup);
    doc_field(page, "verdict", NULL, cell_verdict(comparison->metric, comparison->verdict));
    doc_field(page, "outcome", NULL, cell_outcome(comparison->outcome));
    doc_field(page, "withheld", NULL,
              cell_text(withheld_phrase(arena, comparison->metric, &comparison->withheld)));
    doc_field(page, "expect", NULL, cell_speedup(comparison->expect));
    doc_field(page, "attempt", NULL, cell_count((double)after->attempt));
    doc_field(page, "alpha", NULL, cell_number(comparison->alpha));
    doc_field(page, "threshold", NULL, cell_fraction(comparison->threshold));
    doc_field(page, "rounds", NULL,
              cell_count(comparison->controlled ? (double)comparison->rounds : NAN));
    doc_field(page, "time_sliced", NULL, cell_boolean(comparison->time_sliced));
    doc_field(page, "rounds_needed", NULL, cell_count(comparison_rounds_needed(comparison)));
    doc_field(page, "total_ratio", NULL, cell_speedup(comparison->total_ratio));
    if (comparison->controlled) {
        doc_field(page, "drift", NULL, cell_missing());
    } else {
        doc_field(page, "drift.factor", NULL, cell_factor(comparison->drift.factor));
        doc_field(page, "drift.source", NULL,
                  cell_text(drift_source_names[comparison->drift.source]));
    }
}

static void fill_program_row(const void *context, size_t row, Cell *cells) {
    const CaseComparison *item = &((const Comparison *)context)->cases.items[row];
    *cells++ = cell_text(item->name);
    *cells++ = cell_of_metric(item->metric, item->before_summary.median);
    *cells++ = cell_of_metric(item->metric, item->after_summary.median);
    *cells++ = cell_speedup(item->speedup.value);
    *cells++ = cell_factor(item->speedup.low);
    *cells++ = cell_factor(item->speedup.high);
    *cells++ = cell_number(item->p);
    *cells++ = cell_verdict(item->metric, item->verdict);
    *cells++ = cell_count(item->before_summary.n);
    *cells++ = cell_count(item->after_summary.n);
    *cells = cell_text(left_out_phrase(item->left_out));
}

static Node *add_program_table(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    const char *before = metric_key(arena, comparison->metric, "before");
    const char *after = metric_key(arena, comparison->metric, "after");
    const Column columns[] = {
        {"name"}, {before},    {after},      {"speedup"}, {"low"},      {"high"},
        {"p"},    {"verdict"}, {"before_n"}, {"after_n"}, {"left_out"},
    };
    Node *table = doc_table(page, "cases", columns, COUNT_OF(columns));
    doc_rows_from(table, comparison->cases.count, fill_program_row, comparison);
    return doc_only_for(table, AUDIENCE_JSON);
}

static Cell p_cell(Arena *arena, double p) {
    if (isnan(p)) {
        return cell_missing();
    }
    return cell_text(p < 0.0005 ? "<0.001" : text_printf(arena, "%.3f", p));
}

static void add_people_row(Node *table, Cell name, const CaseComparison *item) {
    Arena *arena = doc_arena(table);
    Cell blank = cell_text("");
    Cell verdict = item->left_out ? cell_toned(cell_text("left out"), TONE_FAINT)
                                  : cell_verdict(item->metric, item->verdict);
    doc_row(table,
            (Cell[]){
                name,
                item->before ? cell_of_metric(item->metric, item->before_summary.median) : blank,
                item->after ? cell_of_metric(item->metric, item->after_summary.median) : blank,
                cell_toned(cell_estimate(arena, item->metric, item->speedup), name.tone),
                cell_speedup_interval(arena, item->metric, item->speedup),
                verdict,
                cell_text(change_phrase(arena, item->metric, item->speedup.value)),
                p_cell(arena, item->p),
            });
}

static void add_people_table(Node *page, const Comparison *comparison) {
    const Column columns[] = {
        {NULL, "case"},
        {NULL, "before", true},
        {NULL, "after", true},
        {NULL, metric_is_time(comparison->metric) ? "speedup" : "gain", true},
        {NULL, "interval", true, true},
        {NULL, "verdict"},
        {NULL, "change", true, true},
        {NULL, "p", true, true},
    };
    if (!doc_wants(page, AUDIENCE_PEOPLE) || comparison->cases.count == 0) {
        return;
    }
    judged_metric_line(page, comparison->after, comparison->metric);
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    EACH (item, &comparison->cases) {
        add_people_row(table, cell_text(item->name), item);
    }
    if (comparison->counted > 1) {
        CaseComparison overall = {.metric = comparison->metric,
                                  .speedup = comparison->speedup,
                                  .verdict = comparison->verdict,
                                  .p = NAN};
        add_people_row(table, cell_toned(cell_text("overall (geometric)"), TONE_STRONG), &overall);
    }
}

static const char *resource_phrase(Arena *arena, const Metric *metric, const Overall *change) {
    if (!verdict_is_change(change->verdict)) {
        return change->verdict == VERDICT_SAME ? "the same" : "no clear change";
    }
    return amount_phrase(arena, metric, change->speedup.value);
}

/* A speedup that was bought with memory or with more cores should show. */
static void add_resources(Node *page, const Comparison *comparison) {
    static const struct {
        const char *key;
        const Metric *metric;
    } resources[] = {
        {NULL, &built_in_metrics[METRIC_WALL]},
        {"cpu_time", &built_in_metrics[METRIC_CPU]},
        {"max_rss", &built_in_metrics[METRIC_MAX_RSS]},
    };
    Arena *arena = doc_arena(page);
    StringList sentences = {0};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        const Metric *metric = resources[i].metric;
        bool is_judged = metric == comparison->metric;
        if (is_judged && !resources[i].key) {
            continue;
        }
        Overall change = comparison_in_metric(comparison, metric);
        if (resources[i].key) {
            estimate_fields(doc_group(page, resources[i].key, NULL), "ratio", change.speedup);
        }
        /* Wall time that was measured apart says nothing without its allowance for drift. */
        if (!isnan(change.speedup.low) && !is_judged &&
            (resources[i].key || comparison->controlled)) {
            LIST_ADD(arena, &sentences,
                     text_printf(arena, "%s: %s.", metric_label_first(arena, metric),
                                 resource_phrase(arena, metric, &change)));
        }
    }
    if (sentences.count > 0) {
        doc_line(page, TONE_PLAIN, "%s", strings_join(arena, &sentences, " "));
    }
}

static void pass_on_warnings(Node *page, const Comparison *comparison) {
    static const char *const about_its_own_pairing[] = {"no-control", "output-changed", NULL};
    warnings_section(page, &comparison->after->warnings);
    EACH (warning, &comparison->before->warnings) {
        if (comparison->controlled || !text_is_one_of(warning->code, about_its_own_pairing)) {
            doc_warn(page, warning->code, "%s", warning->message);
        }
    }
    WarningList of_pair = comparison_warnings(doc_arena(page), comparison);
    warnings_section(page, &of_pair);
}

Node *comparison_section(Node *page, const Comparison *comparison, PageDetail detail) {
    pass_on_warnings(page, comparison);
    add_keys(page, comparison);
    Node *cases = add_program_table(page, comparison);
    add_people_table(page, comparison);
    comparison_outcome_lines(page, comparison);
    layout_section(page, comparison);
    comparison_advice_lines(page, comparison, detail == PAGE_BRIEF);
    add_resources(page, comparison);
    metrics_section(page, comparison, true);
    bool is_of_wall = metric_is(comparison->metric, METRIC_WALL);
    if (detail == PAGE_BRIEF && is_of_wall) {
        causes_line(doc_group_for(page, AUDIENCE_TEXT | AUDIENCE_MARKDOWN), comparison);
    }
    comparison_charts(page, comparison, MOST_CHARTED_CASES);
    Node *details = page_details(page, detail);
    if (details) {
        means_section(details, comparison);
        if (is_of_wall) {
            throughput_section(details, comparison);
            causes_section(details, comparison);
        }
        counters_comparison_section(details, comparison);
    }
    regions_comparison_section(page, comparison, detail == PAGE_BRIEF ? least_brief_share : 0);
    return cases;
}

void comparison_parts_section(Node *page, const Comparison *comparison, const PartList *parts) {
    if (comparison->outcome != OUTCOME_NONE && metric_is(comparison->metric, METRIC_WALL)) {
        Step step = step_of(doc_arena(page), comparison);
        parts_implied_section(page, parts, &step.cases,
                              comparison_allowing_drift(comparison, comparison->speedup));
    }
}
