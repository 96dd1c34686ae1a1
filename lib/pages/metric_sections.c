#include "pages/metric_sections.h"

#include "pages/wording.h"

static const char *const limit_names[] = {NULL, "within", "undecided", "unjudged", "exceeded"};
static const Tone limit_tones[] = {TONE_BAD, TONE_PLAIN, TONE_DOUBTFUL, TONE_DOUBTFUL, TONE_BAD};

static const char *direction_of(const Metric *metric) {
    return metric->better == BETTER_HIGHER ? "higher" : "lower";
}

void judged_metric_line(Node *page, const Run *run, const Metric *metric) {
    if (!metric_is(metric, METRIC_WALL)) {
        bool is_simulated = run->simulator && metric_is(metric, METRIC_INSTRUCTIONS);
        doc_line(page, TONE_FAINT, "Judged by %s%s; %s is %sbetter.", metric_label(metric),
                 is_simulated ? ", simulated by cachegrind" : "", direction_of(metric),
                 metric->better == BETTER_UNKNOWN ? "taken to be " : "");
    }
}

/* The size is the executable's, which all the cases share. */
static bool differs_by_case(const MetricChange *change) {
    return change->is_of_several && !metric_is(change->metric, METRIC_SIZE);
}

static const char *subject_of(Arena *arena, const MetricChange *change, bool is_first) {
    const char *label =
        is_first ? metric_label_first(arena, change->metric) : metric_label(change->metric);
    bool names_case = change->worst && differs_by_case(change) && change->state != LIMIT_KEPT;
    return names_case ? text_printf(arena, "%s of %s", label, change->worst->name) : label;
}

/* "3.00× as much (10.0 MiB, then 30.0 MiB)". */
static const char *movement_of(Arena *arena, const CaseComparison *item) {
    const char *values = text_printf(arena, "%s, then %s",
                                     value_phrase(arena, item->metric, item->before_summary.median),
                                     value_phrase(arena, item->metric, item->after_summary.median));
    if (isnan(item->speedup.value)) {
        return values;
    }
    return text_printf(arena, "%s (%s)", amount_phrase(arena, item->metric, item->speedup.value),
                       values);
}

static const char *others_like(Arena *arena, const MetricChange *change) {
    return change->like_worst > 1 && differs_by_case(change)
               ? text_printf(arena, ", the worst of %zu such cases", change->like_worst)
               : "";
}

const char *limit_phrase(Arena *arena, const MetricChange *limit, bool is_first) {
    const char *subject = subject_of(arena, limit, is_first);
    const CaseComparison *worst = limit->worst;
    double percent = limit->limit * 100;
    switch (limit->state) {
    case LIMIT_KEPT:
        return text_printf(arena, "%s is within its limit of %g%%", subject, percent);
    case LIMIT_EXCEEDED:
        return text_printf(arena, "%s is beyond its limit of %g%%: %s%s", subject, percent,
                           movement_of(arena, worst), others_like(arena, limit));
    case LIMIT_UNDECIDED:
        return text_printf(
            arena, "%s is too close to its limit of %g%% to call: %s", subject, percent,
            isnan(worst->speedup.value) ? movement_of(arena, worst)
                                        : speedup_phrase(arena, limit->metric, worst->speedup));
    default:
        return text_printf(arena, "%s cannot be held to its limit of %g%%: %s", subject, percent,
                           worst && !worst->left_out ? "too few samples for an interval"
                                                     : "one side has no values to compare");
    }
}

const char *cost_sentence(Arena *arena, const MetricChange *cost) {
    return text_printf(arena, "Got worse: %s, %s%s.", subject_of(arena, cost, false),
                       movement_of(arena, cost->worst), others_like(arena, cost));
}

static void add_line(Node *page, const MetricChange *change) {
    Arena *arena = doc_arena(page);
    if (change->state != LIMIT_NONE) {
        doc_line(page, limit_tones[change->state], "%s.", limit_phrase(arena, change, true));
    } else if (change->worst) {
        doc_line(page, TONE_BAD, "%s", cost_sentence(arena, change));
    }
}

void costs_lines(Node *page, const MetricChangeList *costs) {
    EACH (cost, costs) {
        add_line(page, cost);
    }
}

static void add_keys(Node *list, const MetricChange *change) {
    static const Column columns[] = {{"name"}, {"before"}, {"after"},  {"speedup"},
                                     {"low"},  {"high"},   {"verdict"}};
    const Metric *metric = change->metric;
    Node *object = doc_group(list, NULL, NULL);
    doc_field(object, "name", NULL, cell_text(metric->name));
    doc_field(object, "unit", NULL, cell_text(metric->unit));
    doc_field(object, "better", NULL, cell_text(direction_of(metric)));
    doc_field(object, "limit", NULL, cell_fraction(change->limit));
    doc_field(object, "result", NULL, cell_text(limit_names[change->state]));
    doc_field(object, "exact", NULL, cell_boolean(change->overall.exact));
    estimate_fields(object, "speedup", change->overall.speedup);
    doc_field(object, "verdict", NULL, cell_verdict(metric, change->overall.verdict));
    Node *table = doc_table(object, "cases", columns, COUNT_OF(columns));
    EACH (item, &change->cases) {
        doc_row(table,
                (Cell[]){cell_text(item->name), cell_number(item->before_summary.median),
                         cell_number(item->after_summary.median), cell_speedup(item->speedup.value),
                         cell_factor(item->speedup.low), cell_factor(item->speedup.high),
                         cell_verdict(metric, item->verdict)});
    }
}

static Verdict verdict_in(const MetricChangeList *changes, BuiltIn metric) {
    EACH (change, changes) {
        if (metric_is(change->metric, metric)) {
            return change->overall.verdict;
        }
    }
    return VERDICT_NONE;
}

static void say_if_counts_mislead(Node *page, const MetricChangeList *changes) {
    Verdict count = verdict_in(changes, METRIC_INSTRUCTIONS);
    Verdict time = verdict_in(changes, METRIC_WALL);
    if (verdict_is_change(count) && verdict_is_change(time) && count != time) {
        doc_line(page, TONE_DOUBTFUL,
                 "Instructions and wall time point opposite ways: a count ignores caches, waiting "
                 "and the kernel.");
    }
}

void metrics_section(Node *page, const Comparison *comparison, bool tells_costs) {
    Arena *arena = doc_arena(page);
    MetricChangeList changes = {0};
    MetricChange judged = {comparison->metric,
                           comparison->cases,
                           {.speedup = comparison->speedup,
                            .exact = comparison->exact,
                            .verdict = comparison->verdict},
                           .limit = NAN};
    LIST_ADD(arena, &changes, judged);
    EACH (limit, &comparison->limits) {
        LIST_ADD(arena, &changes, *limit);
    }
    MetricChangeList others = comparison_other_metrics(arena, comparison);
    EACH (other, &others) {
        LIST_ADD(arena, &changes, *other);
    }
    doc_field(page, "metric", NULL, cell_text(comparison->metric->name));
    Node *list = doc_only_for(doc_list(page, "metrics"), AUDIENCE_JSON);
    for (size_t i = 0; doc_wants(page, AUDIENCE_JSON) && i < changes.count; i++) {
        add_keys(list, &changes.items[i]);
    }
    EACH (change, &changes) {
        if (tells_costs || change->state == LIMIT_KEPT) {
            add_line(page, change);
        }
    }
    say_if_counts_mislead(page, &changes);
}
