#include "pages/record_pages.h"

#include "notebook/judging.h"
#include "pages/comparison_sentences.h"
#include "pages/layout_section.h"
#include "pages/run_cases.h"
#include "pages/wording.h"

#include <math.h>

typedef LIST(Comparison *) ComparisonList;

static const char *command_of(Arena *arena, const Run *run) {
    return run->definition ? definition_command_line(arena, run->definition) : run->benchmark;
}

/* `judged` is NULL for the reference. */
static void add_row(Node *table, const Run *run, const Case *item, const Metric *metric,
                    const CaseComparison *judged) {
    Arena *arena = doc_arena(table);
    Summary summary = case_summary(item, metric);
    Estimate speedup = judged ? judged->speedup : estimate_without_interval(NAN);
    doc_row(table, (Cell[]){
                       cell_id(arena, 'r', run->id),
                       cell_text(command_of(arena, run)),
                       cell_text(item->name),
                       cell_of_metric(metric, summary.median),
                       cell_formatted(arena, format_duration_range(summary.min, summary.max)),
                       cell_of_metric(metric, summary.min),
                       cell_of_metric(metric, summary.max),
                       cell_estimate(arena, metric, speedup),
                       cell_factor(speedup.low),
                       cell_factor(speedup.high),
                       cell_speedup_interval(arena, metric, speedup),
                       judged ? cell_verdict(metric, judged->verdict) : cell_missing(),
                       cell_size(case_summary(item, &built_in_metrics[METRIC_MAX_RSS]).median),
                   });
}

static void add_table(Node *page, const ComparisonList *comparisons) {
    const Run *reference = comparisons->items[0]->before;
    const Column columns[] = {
        {"run", "run"},
        {"command", "command"},
        {"case", reference->cases.count > 1 ? "case" : NULL},
        {"median_ns", "median"},
        {NULL, "range", true, true},
        {"min_ns"},
        {"max_ns"},
        {"speedup", "speedup"},
        {"low"},
        {"high"},
        {NULL, "interval", true, true},
        {"verdict", "verdict"},
        {"max_rss_bytes", "peak RSS", true, true},
    };
    Node *table = doc_table(page, NULL, columns, COUNT_OF(columns));
    doc_choose_csv(table);
    for (size_t i = 0; i < reference->cases.count; i++) {
        add_row(table, reference, &reference->cases.items[i], comparisons->items[0]->metric, NULL);
        EACH (comparison, comparisons) {
            if (i < (*comparison)->cases.count) {
                const CaseComparison *item = &(*comparison)->cases.items[i];
                add_row(table, (*comparison)->after, item->after, item->metric, item);
            }
        }
    }
}

static void add_summary(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    const char *const relations[] = {
        [VERDICT_INCONCLUSIVE] = "is not clearly faster or slower than",
        [VERDICT_SAME] = text_printf(arena, "is within %g%% of", comparison->threshold * 100),
        [VERDICT_FASTER] = "beats",
        [VERDICT_SLOWER] = "loses to",
    };
    if (comparison->verdict == VERDICT_NONE || !comparison->controlled) {
        return;
    }
    bool differs = verdict_is_change(comparison->verdict);
    const char *output = comparison_output_sentence(comparison);
    doc_line(page, verdict_tone(comparison->verdict), "%s %s %s%s: %s%s%s.%s%s",
             run_display_name(arena, comparison->after), relations[comparison->verdict],
             run_display_name(arena, comparison->before),
             comparison->counted > 1 ? " in the geometric mean" : "",
             speedup_phrase(arena, comparison->metric, comparison->speedup), differs ? ", " : "",
             differs ? format_time_saved(comparison->speedup.value).text : "", *output ? " " : "",
             output);
    layout_line(page, comparison);
    comparison_advice_lines(page, comparison, true);
}

static void add_run_keys(Node *list, const Run *run) {
    Arena *arena = doc_arena(list);
    Node *object = doc_group(list, NULL, NULL);
    doc_field(object, "id", NULL, cell_id(arena, 'r', run->id));
    doc_field(object, "command", NULL, cell_text(command_of(arena, run)));
    doc_field(object, "status", NULL, cell_text(run_status_names[run->status]));
    run_cases_keys(object, run);
}

static void versus_page(Node *page, const ComparisonList *comparisons) {
    Arena *arena = doc_arena(page);
    const Comparison *first = comparisons->items[0];
    RunStatus status = first->before->status;
    doc_line(page, TONE_STRONG, "%zu commands, interleaved, %s round%s%s%s", comparisons->count + 1,
             format_count((double)first->rounds).text, text_plural(first->rounds),
             status == RUN_COMPLETE ? "" : ", ",
             status == RUN_COMPLETE ? "" : run_status_names[status]);
    add_table(page, comparisons);
    EACH (comparison, comparisons) {
        add_summary(page, *comparison);
    }
    Node *runs = doc_list(page, "runs");
    add_run_keys(runs, first->before);
    Node *list = doc_only_for(doc_list(page, "comparisons"), AUDIENCE_JSON | AUDIENCE_HTML);
    EACH (comparison, comparisons) {
        const Run *after = (*comparison)->after;
        const char *title = text_printf(arena, "%s against %s", command_of(arena, after),
                                        command_of(arena, first->before));
        add_run_keys(runs, after);
        comparison_section(doc_group(list, NULL, title), *comparison, PAGE_BRIEF);
    }
}

int page_versus(Project *project, Node *page, const RunList *runs, Error *error) {
    ComparisonList comparisons = {0};
    for (size_t i = 1; i < runs->count; i++) {
        Comparison *comparison = NULL;
        TRY(judge_pair(project, project->arena, runs->items[0], runs->items[i], &comparison,
                       error));
        LIST_ADD(project->arena, &comparisons, comparison);
    }
    if (comparisons.count > 0) {
        versus_page(page, &comparisons);
    }
    return 0;
}
