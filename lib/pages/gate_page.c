#include "pages/gate_page.h"

#include "pages/comparison_sentences.h"
#include "pages/goal_section.h"
#include "pages/metric_sections.h"
#include "pages/wording.h"

static const char *const result_names[] = {"passed", "undecided", "unjudged", "failed"};
static const char *const case_results[] = {"within", "undecided", "unjudged"};
static const Tone result_tones[] = {TONE_GOOD, TONE_DOUBTFUL, TONE_DOUBTFUL, TONE_BAD};

static const char *finding(Arena *arena, const Gate *gate, const Comparison *comparison,
                           GateResult result) {
    if (result == GATE_FAILED) {
        const Metric *metric = comparison->metric;
        bool is_wall = metric_is(metric, METRIC_WALL);
        return text_printf(arena, "more than %g%% %s%s%s", gate->max_slowdown * 100,
                           verdict_word(metric, VERDICT_SLOWER), is_wall ? "" : " in ",
                           is_wall ? "" : metric_label(metric));
    }
    if (result == GATE_UNJUDGED) {
        return "too few samples for an interval; measure with a larger -n, or without";
    }
    if (comparison->controlled) {
        return "too close to the limit to call; a longer --budget may settle it";
    }
    return comparison->after->definition
               ? "measured apart, so drift hides the answer; --against settles it"
               : "measured apart, so drift hides the answer; on a steady machine, give --drift";
}

static const char *reason_text(Arena *arena, const Gate *gate, const GateEntry *entry,
                               const GateReason *reason) {
    static const char *const plain[] = {
        [REASON_NO_CASE] = "the two runs have no case that can be compared",
        [REASON_CODE_CHANGED] = "the code changed while it was being measured",
        [REASON_SELF_TIMED] =
            "the command times itself, so its wall time says little; give --harness",
        [REASON_NOT_REBUILT] = "both sides ran one stale executable; give --build",
        [REASON_OUTPUT_CHANGED] = "the output changed",
    };
    static const char *const of_goals[] = {[GATE_UNDECIDED] = "is too close to call",
                                           [GATE_UNJUDGED] = "cannot be judged",
                                           [GATE_FAILED] = "is missed"};
    const char *which = strings_summarise(arena, &reason->cases, 6);
    switch (reason->kind) {
    case REASON_PROBLEM:
        return entry->problem;
    case REASON_CASES: {
        const char *found = finding(arena, gate, entry->comparison, reason->result);
        return entry->comparison->cases.count > 1 ? text_printf(arena, "%s: %s", which, found)
                                                  : found;
    }
    case REASON_CASES_BROKEN:
        return text_printf(arena, "every execution of %s failed", which);
    case REASON_UNFAITHFUL:
        return text_printf(arena, "the sides are not the programs that they stand for (%s)",
                           entry->comparison->unfaithful);
    case REASON_LIMIT:
        return limit_phrase(arena, reason->limit, false);
    case REASON_GOAL:
        return text_printf(arena, "the goal %s %s", goal_describe(arena, reason->goal),
                           of_goals[reason->result]);
    default:
        return plain[reason->kind];
    }
}

StringList gate_reasons(Arena *arena, const Gate *gate, const GateEntry *entry) {
    StringList texts = {0};
    EACH (reason, &entry->reasons) {
        LIST_ADD(arena, &texts, reason_text(arena, gate, entry, reason));
    }
    return texts;
}

static bool is_all_of_time(const Gate *gate) {
    bool is_time = true;
    EACH (entry, &gate->entries) {
        is_time &= !entry->comparison || metric_is_time(entry->comparison->metric);
    }
    return is_time;
}

static void write_verdict(Node *page, const Gate *gate) {
    static const char *const headlines[] = {
        [GATE_PASSED] = "Benchmark check passed",
        [GATE_UNDECIDED] = "Benchmark check passed, with doubts",
        [GATE_UNJUDGED] = "Benchmark check could not be completed",
        [GATE_FAILED] = "Benchmark check failed",
    };
    doc_set_title(page, headlines[gate->result]);
    doc_line(doc_group_for(page, AUDIENCE_TEXT), TONE_STRONG, "%s", headlines[gate->result]);
    bool compared = false;
    EACH (entry, &gate->entries) {
        compared = compared || entry->comparison;
        EACH (reason, &entry->reasons) {
            doc_line(page, result_tones[entry->result], "%s: %s", entry->name,
                     reason_text(doc_arena(page), gate, entry, reason));
        }
    }
    if (gate->result == GATE_PASSED && compared) {
        doc_line(page, TONE_GOOD, "No case is more than %g%% %s.", gate->max_slowdown * 100,
                 is_all_of_time(gate) ? "slower" : "worse");
    }
    doc_field(page, "passed", NULL, cell_boolean(gate->result < GATE_UNJUDGED));
    doc_field(page, "result", NULL, cell_text(result_names[gate->result]));
    doc_field(page, "max_slowdown", NULL, cell_fraction(gate->max_slowdown));
}

static void write_case(Node *table, const Gate *gate, const GateEntry *entry,
                       const CaseComparison *item) {
    GateResult result = gate_judge_case(gate, entry->comparison, item);
    Estimate speedup = item->speedup;
    const Metric *metric = item->metric;
    const char *word =
        result == GATE_FAILED ? verdict_word(metric, VERDICT_SLOWER) : case_results[result];
    doc_row(table, (Cell[]){cell_text(entry->name), cell_text(item->name),
                            cell_of_metric(item->metric, item->before_summary.median),
                            cell_of_metric(item->metric, item->after_summary.median),
                            cell_speedup_in(metric, speedup.value),
                            cell_speedup_interval(doc_arena(table), metric, speedup),
                            cell_factor(speedup.low), cell_factor(speedup.high),
                            cell_text(verdict_word(metric, item->verdict)),
                            cell_toned(cell_text(word), result_tones[result])});
}

static void write_cases(Node *page, const Gate *gate) {
    bool is_time = is_all_of_time(gate);
    const Column columns[] = {
        {"benchmark", "benchmark"},
        {"name", "case"},
        {is_time ? "before_ns" : "before", "before"},
        {is_time ? "after_ns" : "after", "after"},
        {"speedup", is_time ? "speedup" : "gain"},
        {NULL, "interval", .right_aligned = true},
        {"low"},
        {"high"},
        {"verdict"},
        {"result", "against the limit"},
    };
    Node *table = doc_table(page, "cases", columns, COUNT_OF(columns));
    size_t rows = 0;
    EACH (entry, &gate->entries) {
        for (size_t i = 0; entry->comparison && i < entry->comparison->cases.count; i++, rows++) {
            write_case(table, gate, entry, &entry->comparison->cases.items[i]);
        }
        /* CSV has no other place to say so. */
        if (entry->problem && !entry->comparison && doc_wants(page, 0)) {
            Cell cells[COUNT_OF(columns)] = {cell_text(entry->name)};
            cells[COUNT_OF(columns) - 1] = cell_text(case_results[GATE_UNJUDGED]);
            doc_row(table, cells);
        }
    }
    doc_choose_csv(rows > 0 ? table : doc_only_for(table, AUDIENCE_JSON));
}

static const char *run_phrase(Arena *arena, const Run *run) {
    const char *name = run_display_name(arena, run);
    if (run->code.commit || run->code.tree) {
        return text_printf(arena, "%s at %s", name, code_describe(arena, &run->code));
    }
    return run->source_name ? text_printf(arena, "%s from %s", name, run->source_name) : name;
}

static void describe_runs(Node *group, const GateEntry *entry) {
    Arena *arena = doc_arena(group);
    const Comparison *comparison = entry->comparison;
    const char *after = run_phrase(arena, entry->run);
    if (!comparison) {
        doc_line(group, TONE_FAINT, "%s: %s", entry->name, after);
        return;
    }
    const char *how = comparison->controlled
                          ? text_printf(arena, "interleaved for %zu round%s", comparison->rounds,
                                        text_plural(comparison->rounds))
                          : "measured apart, so judged with an allowance for drift";
    doc_line(group, TONE_FAINT, "%s: %s against %s, %s", entry->name, after,
             run_phrase(arena, comparison->before), how);
}

static void write_entry(Node *group, const Gate *gate, const GateEntry *entry) {
    Arena *arena = doc_arena(group);
    const Comparison *comparison = entry->comparison;
    doc_field(group, "name", NULL, cell_text(entry->name));
    doc_field(group, "result", NULL, cell_text(result_names[entry->result]));
    StringList reasons = gate_reasons(arena, gate, entry);
    doc_texts(group, "reasons", &reasons);
    doc_field(group, "before", NULL, cell_id(arena, 'r', comparison ? comparison->before->id : 0));
    doc_field(group, "after", NULL, cell_id(arena, 'r', entry->run ? entry->run->id : 0));
    doc_field(group, "controlled", NULL,
              comparison ? cell_boolean(comparison->controlled) : cell_missing());
    doc_field(group, "output_changed", NULL,
              comparison ? cell_boolean(comparison->output_changed) : cell_missing());
    if (entry->run) {
        describe_runs(group, entry);
    }
    if (comparison) {
        judged_metric_line(group, comparison->after, comparison->metric);
        metrics_section(group, comparison, LIMIT_KEPT);
    }
    goals_section(group, &entry->goals);
}

static void write_warnings(Node *page, const Gate *gate, const GateEntry *entry,
                           const WarningList *warnings) {
    EACH (warning, warnings) {
        doc_warn(page, warning->code, "%s",
                 gate->entries.count > 1
                     ? text_printf(doc_arena(page), "%s: %s", entry->name, warning->message)
                     : warning->message);
    }
}

void gate_page(Node *page, const Gate *gate) {
    write_verdict(page, gate);
    write_cases(page, gate);
    Node *list = doc_list(page, "benchmarks");
    EACH (entry, &gate->entries) {
        write_entry(doc_group(list, NULL, NULL), gate, entry);
        if (entry->run) {
            write_warnings(page, gate, entry, &entry->run->warnings);
        }
        if (entry->comparison) {
            WarningList of_pair = comparison_warnings(doc_arena(page), entry->comparison);
            write_warnings(page, gate, entry, &of_pair);
        }
    }
}
