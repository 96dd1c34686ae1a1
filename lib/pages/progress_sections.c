#include "pages/progress_sections.h"

#include "base/buffer.h"
#include "pages/charts.h"
#include "pages/comparison_sentences.h"
#include "pages/goal_section.h"
#include "pages/metric_sections.h"
#include "pages/run_cases.h"
#include "pages/status_page.h"
#include "pages/wording.h"

static const char *headline_as_measured(Arena *arena, const Standing *standing) {
    const Progress *progress = &standing->progress;
    const char *name = standing->benchmark;
    if (!progress->current || !progress->baseline) {
        return text_printf(arena, "%s has no complete run of its current code", name);
    }
    if (progress->unchanged) {
        return text_printf(arena, "%s is still at its baseline", name);
    }
    const Metric *metric = progress->metric;
    bool is_wall = metric_is(metric, METRIC_WALL);
    const char *subject = is_wall ? name : text_printf(arena, "%s: %s", name, metric_label(metric));
    const char *than = is_wall ? "than its baseline" : "than at its baseline";
    bool is_gain = progress->verdict == VERDICT_FASTER || progress->verdict == VERDICT_LOOKS_FASTER;
    const char *how = verdict_word(metric, is_gain ? VERDICT_FASTER : VERDICT_SLOWER);
    if (!isnan(progress->speedup.value)) {
        how = text_printf(arena, "%s %s", factor_either_way(progress->speedup).text, how);
    }
    switch (progress->verdict) {
    case VERDICT_FASTER:
    case VERDICT_SLOWER:
        return text_printf(arena, "%s is %s %s", subject, how, than);
    case VERDICT_LOOKS_FASTER:
    case VERDICT_LOOKS_SLOWER:
        return text_printf(arena, "%s looks %s %s, but that is unconfirmed", subject, how, than);
    case VERDICT_SAME:
        return text_printf(arena, "%s is %s its baseline, to within %g%%", subject,
                           is_wall ? "as fast as" : "as at", progress->threshold * 100);
    case VERDICT_INCONCLUSIVE:
        return text_printf(arena, "%s shows no clear change from its baseline", subject);
    default:
        return text_printf(arena, "%s cannot be compared with its baseline", subject);
    }
}

const char *progress_headline(Arena *arena, const Standing *standing) {
    const char *headline = headline_as_measured(arena, standing);
    return standing->progress.current && standing_is_stale(standing)
               ? text_printf(arena, "%s, as last measured", headline)
               : headline;
}

static Tone tone_of(const Progress *progress) {
    return progress->unchanged                   ? TONE_PLAIN
           : progress->verdict == VERDICT_FASTER ? TONE_GOOD
           : progress->verdict == VERDICT_SLOWER ? TONE_BAD
                                                 : TONE_DOUBTFUL;
}

static void write_side(Node *page, const Standing *standing, bool is_baseline) {
    const Progress *progress = &standing->progress;
    const char *now = standing_is_stale(standing) ? "Last measured" : "Now";
    Arena *arena = doc_arena(page);
    const Run *run = is_baseline ? progress->baseline : progress->current;
    doc_field(page, is_baseline ? "baseline" : "current", NULL,
              cell_id(arena, 'r', run ? run->id : 0));
    if (!run || (!is_baseline && run == progress->baseline)) {
        return;
    }
    size_t cases = 0;
    const Run *timed = progress_side(progress, is_baseline);
    double total = progress_total(progress, timed, &cases);
    SCOPED_BUFFER(caption);
    if (cases > 1) {
        buffer_printf(
            &caption,
            metric_is_time(progress->metric) ? "for %zu cases; " : "the sum of %zu cases; ", cases);
    }
    buffer_add_text(&caption, format_id('r', timed->id).text);
    if (timed->id != run->id) {
        buffer_printf(&caption, ", the code of %s", format_id('r', run->id).text);
    }
    Code code = run->code;
    code.branch = NULL;
    if (code.commit || code.tree) {
        buffer_printf(&caption, " at %s", code_describe(arena, &code));
    }
    if (timed->started_at && !doc_wants(page, AUDIENCE_HTML)) {
        buffer_printf(&caption, ", %.10s", timed->started_at);
    }
    doc_tile(page, NULL, is_baseline ? "Baseline" : now, cell_of_metric(progress->metric, total),
             buffer_copy(arena, &caption));
}

static void write_speedup(Node *page, const Progress *progress) {
    Arena *arena = doc_arena(page);
    Estimate speedup = progress->speedup;
    estimate_fields(page, "speedup", speedup);
    doc_field(page, "basis", NULL, cell_text(basis_names[progress->basis]));
    doc_field(page, "verdict", NULL, cell_text(verdict_word(progress->metric, progress->verdict)));
    doc_field(page, "drift", NULL,
              cell_factor(progress->basis == BASIS_APART ? progress->drift.factor : NAN));
    Node *steps = doc_list(page, "steps");
    EACH (step, &progress->steps) {
        doc_field(steps, NULL, NULL, cell_id(arena, 'r', step->after_id));
    }
    if (progress->basis == BASIS_NONE || progress->unchanged || isnan(speedup.value)) {
        return;
    }
    const char *interval =
        isnan(speedup.low)
            ? "no interval"
            : text_printf(arena,
                          speedup.low == speedup.high && metric_is_counted(progress->metric)
                              ? "%s"
                              : "interval %s",
                          cell_speedup_interval(arena, progress->metric, speedup).text);
    const char *caption = text_printf(
        arena, "%s; %s; %s", change_phrase(arena, progress->metric, speedup.value), interval,
        progress->basis == BASIS_APART ? "measured apart" : basis_names[progress->basis]);
    static const char *const titles[2][2] = {{"Gain", "Typical gain"},
                                             {"Speedup", "Typical speedup"}};
    doc_tile(page, NULL, titles[metric_is_time(progress->metric)][progress->cases.count > 1],
             cell_toned(cell_estimate(arena, progress->metric, speedup), tone_of(progress)),
             caption);
}

static void explain_basis(Node *page, const Standing *standing) {
    const Progress *progress = &standing->progress;
    Arena *arena = doc_arena(page);
    const char *command = progress_can_be_confirmed(progress)
                              ? against_baseline_command(arena, progress->current->benchmark)
                              : NULL;
    doc_field(page, "confirm", NULL, cell_text(command));
    if (progress->basis == BASIS_NONE) {
        return;
    }
    if (progress->unchanged) {
        doc_line(page, TONE_FAINT, "The code has not changed, so any difference in time is noise.");
    } else if (progress->basis == BASIS_CONTROLLED) {
        doc_line(page, TONE_FAINT,
                 "Controlled: the baseline's code was rebuilt and timed in turn with today's (%s).",
                 format_id('r', progress->steps.items[0].after_id).text);
    } else if (progress->basis == BASIS_CHAINED) {
        doc_line(page, TONE_FAINT,
                 "Chained: the product of %zu steps, each timed in turn with the code before it.%s",
                 progress->steps.count,
                 metric_drifts(progress->metric)
                     ? " Its two ends were measured apart, so their ratio may differ."
                     : "");
    } else if (progress->comparison->exact || !metric_drifts(progress->metric)) {
        doc_line(page, TONE_FAINT,
                 "Measured apart, but the machine's speed does not move this figure.");
    } else {
        doc_line(page, TONE_DOUBTFUL,
                 "Measured apart: the machine alone may account for a factor of %s either way.%s",
                 format_factor(progress->drift.factor).text,
                 command ? "" : " The baseline's code is not on record, so it cannot be rebuilt.");
    }
    bool said = false;
    EACH (status, &standing->goals) {
        said = said || status->to_confirm;
    }
    if (command && !said) {
        doc_line(page, TONE_FAINT, "To confirm it: %s", command);
    }
}

static void write_goal_tile(Node *page, const GoalStatusList *goals) {
    Arena *arena = doc_arena(page);
    Cell state = goals_cell(arena, goals);
    if (goals->count > 1) {
        doc_tile(page, NULL, "Goals", state, NULL);
        return;
    }
    Cell target = cell_text(goal_target_shown(arena, &goals->items[0].goal));
    doc_tile(page, NULL, "Goal", cell_toned(target, state.tone), state.text);
}

static void warn_of_chain(Node *page, const Progress *progress) {
    Arena *arena = doc_arena(page);
    EACH (step, &progress->steps) {
        if (step->tail_id != 0) {
            const char *tail = tail_message(arena, step->speedup.value, step->total_ratio,
                                            format_id('r', step->tail_id).text);
            doc_warn(page, "tail", "in one step of the chain, %s", tail);
        }
        if (step->output_changed) {
            doc_warn(page, "output-changed", "the output of %s differs from that of its control",
                     format_id('r', step->after_id).text);
        }
    }
    const StringList *others = &progress->cases_left_out;
    if (others->count > 0) {
        doc_warn(page, "cases-differ",
                 "not every step measured %s, so the chained speedup leaves %s out",
                 strings_summarise(arena, others, 5), others->count == 1 ? "it" : "them");
    }
}

static void write_machine(Node *page, const Progress *progress) {
    const Run *run = progress->current;
    const char *hardware = run ? hardware_phrase(doc_arena(page), &run->machine) : "";
    if (*hardware) {
        const char *kernel = run->machine.kernel;
        doc_line(page, TONE_FAINT, "Machine: %s%s%s.", hardware, kernel ? "; " : "",
                 kernel ? kernel : "");
    }
}

static void write_toolchain(Node *page, const Progress *progress) {
    Arena *arena = doc_arena(page);
    const char *now = progress->current ? toolchain_phrase(arena, progress->current) : "";
    const char *then = progress->baseline ? toolchain_phrase(arena, progress->baseline) : "";
    if (*now) {
        bool has_changed = *then && !text_equal(then, now);
        doc_line(page, TONE_FAINT, "Toolchain: %s%s%s.", now,
                 has_changed ? "; the baseline had " : "", has_changed ? then : "");
    }
}

/* A chain has no samples of its own, so its two ends are compared. */
static void write_costs(Node *page, const Progress *progress) {
    SCOPED_ARENA(scratch);
    const Comparison *comparison = progress->comparison;
    if (progress->unchanged || progress->basis == BASIS_NONE || !doc_wants(page, AUDIENCE_PEOPLE)) {
        return;
    }
    if (!comparison) {
        comparison = comparison_new(&scratch, progress->baseline, progress->current,
                                    progress->metric, drift_default());
    }
    MetricChangeList costs = comparison_costs(&scratch, comparison);
    costs_lines(page, &costs);
}

void progress_section(Node *page, const Standing *standing) {
    const Progress *progress = &standing->progress;
    const GoalStatusList *goals = &standing->goals;
    doc_field(page, "benchmark", NULL, cell_text(standing->benchmark));
    doc_field(page, "metric", NULL, cell_text(progress->metric->name));
    write_side(page, standing, true);
    write_side(page, standing, false);
    write_speedup(page, progress);
    if (goals->count > 0 && doc_wants(page, AUDIENCE_HTML)) {
        write_goal_tile(page, goals);
    }
    doc_line(page, TONE_PLAIN, "%s", "");
    work_tree_section(page, &standing->work_tree, progress->current ? progress->current->id : 0);
    if (progress->current) {
        judged_metric_line(page, progress->current, progress->metric);
    }
    write_costs(page, progress);
    goals_section(page, goals);
    explain_basis(page, standing);
    write_machine(page, progress);
    write_toolchain(page, progress);
    if (progress->basis == BASIS_CHAINED) {
        warn_of_chain(page, progress);
    }
    if (progress->tried) {
        WarningList warnings = comparison_warnings(doc_arena(page), progress->tried);
        warnings_section(page, &warnings);
    }
}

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
                   .x = gain_axis(arena, progress->metric)};
    LIST_ADD(arena, &chart.series, series);
    LIST_ADD(arena, &chart.rules, (ChartRule){"no change", 1, TONE_FAINT});
    doc_chart(page, &chart);
}

Node *progress_cases_section(Node *page, const Progress *progress) {
    Arena *arena = doc_arena(page);
    const Metric *metric = progress->metric;
    bool is_time = metric_is_time(metric);
    bool is_wall = metric_is(metric, METRIC_WALL);
    const Column columns[] = {
        {"name", "case"},
        {metric_key(arena, metric, "baseline"), "baseline", .optional = true},
        {metric_key(arena, metric, "current"), "now"},
        {"speedup", is_time ? "speedup" : "gain", .optional = true},
        {NULL, "interval", true, true},
        {"low"},
        {"high"},
        {"baseline_response"},
        {"response"},
        {NULL, is_wall ? "feels" : NULL},
    };
    const char *title = is_wall ? "Times" : metric_label_first(arena, metric);
    Node *section = doc_group(page, NULL, progress->current ? title : NULL);
    Node *table = doc_table(section, "cases", columns, COUNT_OF(columns));
    CaseMediansList rows =
        progress->current ? progress_case_medians(arena, progress) : (CaseMediansList){0};
    double longest = NAN;
    EACH (row, &rows) {
        Response was = response_of(is_wall ? row->baseline : NAN);
        Response is = response_of(is_wall ? row->current : NAN);
        doc_row(table, (Cell[]){cell_text(row->name), cell_of_metric(metric, row->baseline),
                                cell_of_metric(metric, row->current),
                                cell_estimate(arena, metric, row->speedup),
                                cell_speedup_interval(arena, metric, row->speedup),
                                cell_factor(row->speedup.low), cell_factor(row->speedup.high),
                                cell_text(responses[was]), cell_text(responses[is]),
                                how_it_feels(arena, was, is)});
        longest = fmax(longest, row->current);
    }
    if (progress->basis == BASIS_CHAINED && is_time) {
        doc_line(section, TONE_FAINT,
                 "The two times date from different moments, so their ratio may differ from the "
                 "speedup.");
    }
    if (progress->comparison) {
        comparison_medians_line(section, progress->comparison);
    }
    if (is_wall && longest < INSTANT_NS) {
        doc_line(section, TONE_FAINT,
                 "Someone who waits for one execution will not feel more speed.");
    }
    return table;
}
