#include "pages/gate_page.h"

#include "pages/comparison_sentences.h"
#include "pages/gate_reasons.h"
#include "pages/gate_shards.h"
#include "pages/gate_summary.h"
#include "pages/goal_section.h"
#include "pages/layout_section.h"
#include "pages/metric_sections.h"
#include "pages/wording.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COMMENT_ROWS = 300 /* GitHub takes no more than 65,536 characters */
};

static const char *const result_names[] = {"passed",   "muted",     "removed",  "new",
                                           "accepted", "undecided", "unjudged", "failed"};

static Cell cell_case_result(const GateCase *item, GateResult result) {
    if (result == GATE_FAILED) {
        return cell_toned(cell_text(verdict_word(item->figures.metric, VERDICT_SLOWER)), TONE_BAD);
    }
    if (result == GATE_PASSED) {
        return cell_toned(cell_text("within"), TONE_GOOD);
    }
    return cell_toned(cell_text(result_names[result]),
                      result < GATE_UNDECIDED ? TONE_PLAIN : TONE_DOUBTFUL);
}

static Node *write_case(Node *table, const GateEntry *entry, const GateCase *item) {
    const CaseComparison *figures = &item->figures;
    Estimate speedup = figures->speedup;
    const Metric *metric = figures->metric;
    Node *row = doc_row(table, (Cell[]){cell_text(entry->name), cell_text(figures->name),
                                        cell_of_metric(metric, figures->before_summary.median),
                                        cell_of_metric(metric, figures->after_summary.median),
                                        cell_estimate(doc_arena(table), metric, speedup),
                                        cell_speedup_interval(doc_arena(table), metric, speedup),
                                        cell_factor(speedup.low), cell_factor(speedup.high),
                                        cell_text(verdict_word(metric, figures->verdict)),
                                        cell_case_result(item, item->result)});
    doc_field(row, "finding", NULL, cell_case_result(item, item->finding));
    doc_field(row, "max_slowdown", NULL, cell_fraction(item->limit));
    return row;
}

typedef struct {
    const GateEntry *entry;
    const GateCase *item; /* NULL for an entry that has none */
} GateRow;

typedef LIST(GateRow) GateRows;

static int compare_rows(const void *left, const void *right) {
    const GateCase *one = ((const GateRow *)left)->item;
    const GateCase *other = ((const GateRow *)right)->item;
    return strverscmp(one ? one->figures.name : "", other ? other->figures.name : "");
}

/* The cases that several shards had go by name, since their own order is lost. */
static GateRows list_rows(Arena *arena, const Gate *gate) {
    GateBenchmarkList benchmarks = gate_benchmarks(arena, gate);
    GateRows rows = {0};
    EACH (benchmark, &benchmarks) {
        size_t first = rows.count;
        EACH (entry, &benchmark->entries) {
            EACH (item, &entry->cases) {
                LIST_ADD(arena, &rows, (GateRow){entry, item});
            }
            if (entry->cases.count == 0) {
                LIST_ADD(arena, &rows, (GateRow){entry});
            }
        }
        if (rows.count > first && benchmark->entries.count > 1) {
            qsort(rows.items + first, rows.count - first, sizeof *rows.items, compare_rows);
        }
    }
    return rows;
}

static void write_cases(Node *page, const Gate *gate) {
    bool is_time = true;
    size_t count = 0;
    EACH (entry, &gate->entries) {
        count += entry->cases.count;
        is_time &= entry->cases.count == 0 || metric_is_time(entry->cases.items[0].figures.metric);
    }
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
    Node *section = doc_folded(doc_group(page, NULL, "Every case"));
    Node *table = doc_table(section, "cases", columns, COUNT_OF(columns));
    size_t rows = 0;
    GateRows listed = list_rows(doc_arena(page), gate);
    EACH (each, &listed) {
        const GateEntry *entry = each->entry;
        if (each->item) {
            Node *row = write_case(table, entry, each->item);
            if (++rows > MOST_COMMENT_ROWS) {
                doc_only_for(row, AUDIENCE_JSON | AUDIENCE_TEXT | AUDIENCE_HTML);
            }
        } else if (entry->result != GATE_PASSED && doc_wants(page, 0)) {
            /* CSV has no other place to say so. */
            Cell cells[COUNT_OF(columns)] = {cell_text(entry->name)};
            cells[COUNT_OF(columns) - 1] = cell_text(result_names[entry->result]);
            doc_row(table, cells);
            count++;
        }
    }
    EACH (shard, &gate->shards) {
        if (shard->state != SHARD_PRESENT && doc_wants(page, 0)) {
            Cell cells[COUNT_OF(columns)] = {0};
            cells[1] = cell_text(text_printf(doc_arena(page), "shard %d", (int)shard->index));
            cells[COUNT_OF(columns) - 1] = cell_text(result_names[GATE_UNJUDGED]);
            doc_row(table, cells);
            count++;
        }
    }
    if (rows > MOST_COMMENT_ROWS) {
        doc_line(doc_group_for(section, AUDIENCE_MARKDOWN), TONE_FAINT,
                 "The other formats have the remaining %zu.", rows - MOST_COMMENT_ROWS);
    }
    doc_choose_csv(count > 0 ? table : doc_only_for(table, AUDIENCE_JSON));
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
    const char *name = entry->shard
                           ? text_printf(arena, "%s, in shard %d", entry->name, (int)entry->shard)
                           : entry->name;
    if (entry->is_untouched) {
        doc_line(group, TONE_FAINT, "%s: not timed, since it opens nothing that differs", name);
        return;
    }
    const char *after = run_phrase(arena, entry->run);
    if (!comparison) {
        doc_line(group, TONE_FAINT, "%s: %s", name, after);
        return;
    }
    const char *output = comparison_output_sentence(comparison);
    const char *how = comparison->controlled
                          ? text_printf(arena, "interleaved for %zu round%s", comparison->rounds,
                                        text_plural(comparison->rounds))
                          : "measured apart, so judged with an allowance for drift";
    doc_line(group, TONE_FAINT, "%s: %s against %s, %s.%s%s", name, after,
             run_phrase(arena, comparison->before), how, *output ? " " : "", output);
}

static void write_regions(Node *group, const GateBenchmark *benchmark) {
    static const Column columns[] = {{"case"}, {"name"}, {"speedup"}, {"low"}, {"high"}};
    Node *table = doc_table(group, "slower_regions", columns, COUNT_OF(columns));
    EACH (entry, &benchmark->entries) {
        EACH (region, &entry->slower_regions) {
            doc_row(table,
                    (Cell[]){cell_text(region->case_name), cell_text(region->after->metric->key),
                             cell_factor(region->speedup.value), cell_factor(region->speedup.low),
                             cell_factor(region->speedup.high)});
        }
    }
}

static void write_runs(Node *group, const GateEntry *entry) {
    Arena *arena = doc_arena(group);
    const Comparison *comparison = entry->comparison;
    bool is_stored = entry->run && !entry->is_untouched;
    doc_field(group, "before", NULL, cell_id(arena, 'r', comparison ? comparison->before->id : 0));
    doc_field(group, "after", NULL, cell_id(arena, 'r', is_stored ? entry->run->id : 0));
    if (entry->shard) {
        doc_field(group, "shard", NULL, cell_count((double)entry->shard));
    }
    if (entry->run) {
        describe_runs(group, entry);
    }
    if (comparison) {
        judged_metric_line(group, comparison->after, comparison->metric);
        comparison_medians_line(group, comparison);
        layout_section(group, comparison);
        metrics_section(group, comparison, false);
    }
    goals_section(group, &entry->goals);
}

/* One that was measured in several shards has no one pair of runs. */
static void write_pieces(Node *group, const GateBenchmark *benchmark) {
    doc_field(group, "before", NULL, cell_missing());
    doc_field(group, "after", NULL, cell_missing());
    doc_field(group, "shard", NULL, cell_missing());
    goals_section(group, &(GoalStatusList){0});
    Node *list = doc_list(group, "pieces");
    EACH (entry, &benchmark->entries) {
        write_runs(doc_group(list, NULL, NULL), entry);
    }
}

static void write_benchmark(Node *group, const GateBenchmark *benchmark) {
    Arena *arena = doc_arena(group);
    StringList reasons = {0};
    const Comparison *compared = NULL;
    bool output_changed = false;
    EACH (entry, &benchmark->entries) {
        StringList own = gate_reasons(arena, entry);
        StringList earlier = reasons;
        EACH (reason, &own) {
            if (!strings_contain(&earlier, *reason)) {
                LIST_ADD(arena, &reasons, *reason);
            }
        }
        compared = entry->comparison ? entry->comparison : compared;
        output_changed |= compared && compared->output_changed;
    }
    doc_field(group, "name", NULL, cell_text(benchmark->entries.items[0].name));
    doc_field(group, "result", NULL, cell_text(result_names[benchmark->result]));
    doc_texts(group, "reasons", &reasons);
    doc_field(group, "controlled", NULL,
              compared ? cell_boolean(compared->controlled) : cell_missing());
    doc_field(group, "output_changed", NULL,
              compared ? cell_boolean(output_changed) : cell_missing());
    doc_field(group, "untouched", NULL, cell_boolean(benchmark->is_untouched));
    write_regions(group, benchmark);
    if (benchmark->entries.count == 1) {
        write_runs(group, benchmark->entries.items);
    } else {
        write_pieces(group, benchmark);
    }
}

static void write_rules(Node *page, const Gate *gate) {
    static const char *const kinds[] = {"added", "changed", "removed"};
    static const Column of_changes[] = {{"benchmark"}, {"change"}, {"key"}, {"before"}, {"after"}};
    static const Column of_accepted[] = {{"pattern"}, {"commit"}};
    Node *table = doc_table(page, "definitions", of_changes, COUNT_OF(of_changes));
    EACH (change, &gate->changes) {
        doc_row(table, (Cell[]){cell_text(change->benchmark), cell_text(kinds[change->kind]),
                                cell_text(change->key), cell_text(change->before),
                                cell_text(change->after)});
    }
    table = doc_table(page, "accepted", of_accepted, COUNT_OF(of_accepted));
    EACH (acceptance, &gate->rules.accepted) {
        doc_row(table, (Cell[]){cell_text(acceptance->pattern), cell_text(acceptance->commit)});
    }
}

/* A warning, once for all the benchmarks that have it. */
typedef struct {
    Warning warning;
    StringList benchmarks;
} SharedWarning;

typedef LIST(SharedWarning) SharedWarnings;

static void share_warnings(Arena *arena, SharedWarnings *all, Map *places, const char *benchmark,
                           const WarningList *warnings) {
    EACH (warning, warnings) {
        const char *key = text_printf(arena, "%s %s", warning->code, warning->message);
        size_t place = all->count;
        if (!map_find(places, key, &place)) {
            map_put(arena, places, key, place);
            LIST_ADD(arena, all, (SharedWarning){*warning});
        }
        if (!strings_contain(&all->items[place].benchmarks, benchmark)) {
            LIST_ADD(arena, &all->items[place].benchmarks, benchmark);
        }
    }
}

/* Only those that put the verdict in doubt, and that no reason tells of, stay in sight. */
static void write_warnings(Node *in_sight, Node *folded, const Gate *gate) {
    const char *const *grave = WORDS("base-moved", "sides-unchecked", "nothing-changed", "tail",
                                     "left-running", "machine-changed", "import-partial");
    Arena *arena = doc_arena(in_sight);
    SharedWarnings all = {0};
    Map places = {0};
    EACH (entry, &gate->entries) {
        if (entry->run) {
            share_warnings(arena, &all, &places, entry->name, &entry->run->warnings);
        }
        if (entry->comparison) {
            WarningList of_pair = comparison_warnings(arena, entry->comparison);
            share_warnings(arena, &all, &places, entry->name, &of_pair);
        }
    }
    doc_leave_warnings_to_page(in_sight);
    EACH (shared, &all) {
        const char *code = shared->warning.code;
        const char *text = shared->warning.message;
        if (gate->entries.count > 1 && !text_equal(code, "base-moved")) {
            text = text_printf(arena, "%s: %s", strings_summarise(arena, &shared->benchmarks, 6),
                               text);
        }
        doc_warn(in_sight, code, "%s", text);
        doc_line(text_is_one_of(code, grave) ? in_sight : folded, TONE_DOUBTFUL, "Warning (%s): %s",
                 code, text);
    }
}

void gate_page(Node *page, const Gate *gate) {
    static const unsigned documents = AUDIENCE_MARKDOWN | AUDIENCE_HTML;
    doc_field(page, "passed", NULL, cell_boolean(gate->result < GATE_UNJUDGED));
    doc_field(page, "result", NULL, cell_text(result_names[gate->result]));
    doc_field(page, "max_slowdown", NULL, cell_fraction(gate->rules.max_slowdown));
    doc_field(page, "base", NULL, cell_text(gate->base));
    gate_verdict_lines(page, gate);
    Node *in_sight = doc_group_for(page, documents);
    gate_findings_sections(page, gate);
    write_cases(page, gate);
    Node *details = doc_folded(doc_group(page, NULL, "How it was measured"));
    gate_shards_table(details, gate);
    Node *list = doc_list(details, "benchmarks");
    GateBenchmarkList benchmarks = gate_benchmarks(doc_arena(page), gate);
    EACH (benchmark, &benchmarks) {
        write_benchmark(doc_group(list, NULL, NULL), benchmark);
    }
    write_rules(page, gate);
    write_warnings(in_sight, doc_group_for(details, documents), gate);
}
