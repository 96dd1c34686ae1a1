#include "pages/gate_summary.h"

#include "analysis/remedies.h"
#include "pages/gate_reasons.h"
#include "pages/gate_shards.h"
#include "pages/metric_sections.h"
#include "pages/wording.h"

#include <string.h>

enum {
    MOST_LINES = 10,   /* in a section */
    MOST_TRAILERS = 3, /* for one benchmark */
};

typedef struct {
    Node *node;
    size_t lines;
    Map said; /* the entries of a split benchmark may all say one thing */
} GateSection;

static bool is_news(GateSection *section, const char *subject, const char *text) {
    Arena *arena = doc_arena(section->node);
    const char *key = text_printf(arena, "%s\n%s", subject, text);
    bool is_new = !map_find(&section->said, key, NULL);
    map_put(arena, &section->said, key, 0);
    return is_new;
}

static void add_line(GateSection *section, const char *subject, Tone tone, const char *text) {
    if (is_news(section, subject, text) && ++section->lines <= MOST_LINES) {
        doc_field(section->node, NULL, subject, cell_toned(cell_text(text), tone));
    }
}

static void end_section(const GateSection *section) {
    if (section->lines > MOST_LINES) {
        doc_line(section->node, TONE_FAINT, "And %zu more.", section->lines - MOST_LINES);
    }
}

/* How many benchmarks ended in each way. */
typedef struct {
    size_t all;
    size_t results[GATE_FAILED + 1];
    size_t untouched;
    size_t held; /* goals, and cases that were held to a limit or seen to be untouched */
} GateCounts;

static GateCounts count(Arena *arena, const Gate *gate) {
    GateBenchmarkList benchmarks = gate_benchmarks(arena, gate);
    GateCounts counts = {benchmarks.count};
    EACH (benchmark, &benchmarks) {
        counts.results[benchmark->result]++;
        counts.untouched += benchmark->is_untouched && benchmark->result == GATE_PASSED;
    }
    EACH (entry, &gate->entries) {
        counts.held += entry->goals.count;
        EACH (item, &entry->cases) {
            counts.held += item->result == GATE_PASSED || item->result >= GATE_ACCEPTED;
        }
    }
    return counts;
}

static void add_count(Arena *arena, StringList *parts, size_t number, const char *what) {
    if (number > 0) {
        LIST_ADD(arena, parts, text_printf(arena, "%zu %s", number, what));
    }
}

/* What holds for every case of a plain pass; NULL where the limits or the metrics differ. */
static const char *promise_of(Arena *arena, const Gate *gate) {
    const GateCase *first = NULL;
    bool is_time = true;
    EACH (entry, &gate->entries) {
        EACH (item, &entry->cases) {
            first = first ? first : item;
            is_time &= metric_is_time(item->figures.metric);
            if (item->result != GATE_PASSED || item->limit != first->limit || isinf(item->limit)) {
                return NULL;
            }
        }
    }
    return first ? text_printf(arena, " No case is more than %g%% %s.", first->limit * 100,
                               is_time ? "slower" : "worse")
                 : NULL;
}

void gate_verdict_lines(Node *page, const Gate *gate) {
    static const char *const headlines[] = {
        [GATE_PASSED] = "Benchmark check passed",
        [GATE_UNDECIDED] = "Benchmark check passed, with doubts",
        [GATE_UNJUDGED] = "Benchmark check could not be completed",
        [GATE_FAILED] = "Benchmark check failed",
    };
    static const char *const words[] = {"passed",   "muted",     "removed",    "new",
                                        "accepted", "undecided", "not judged", "failed"};
    Arena *arena = doc_arena(page);
    GateCounts counts = count(arena, gate);
    const char *headline = gate->result == GATE_PASSED && counts.held == 0
                               ? "Benchmark check passed, but held nothing to a limit"
                               : headlines[gate->result];
    if (gate->shard.count > 0 && counts.all == 0) {
        headline = "This shard has nothing to check";
    }
    doc_set_title(page, headline);
    doc_line(doc_group_for(page, AUDIENCE_TEXT), TONE_STRONG, "%s", headline);
    StringList parts = {0};
    counts.results[GATE_PASSED] -= counts.untouched;
    for (size_t i = COUNT_OF(words); i-- > 0;) {
        add_count(arena, &parts, counts.results[i], words[i]);
    }
    add_count(arena, &parts, counts.untouched, "not touched by the change");
    const char *promise = gate->result == GATE_PASSED ? promise_of(arena, gate) : NULL;
    doc_line(page, TONE_PLAIN, "%zu benchmark%s%s%s%s%s.%s", counts.all, text_plural(counts.all),
             gate->base ? text_printf(arena, " against %.7s", gate->base) : "",
             gate_shards_phrase(arena, gate), parts.count > 0 ? ": " : "",
             strings_join(arena, &parts, ", "), promise ? promise : "");
    gate_shard_lines(page, gate);
}

/* One build fails in every shard, and only the tools' words below its first line differ. */
static bool repeats_problem(GateSection *section, const GateEntry *entry,
                            const GateReason *reason) {
    return reason->kind == REASON_PROBLEM &&
           !is_news(section, "",
                    text_printf(doc_arena(section->node), "%s\n%.*s", entry->name,
                                (int)strcspn(entry->problem, "\n"), entry->problem));
}

static void add_reasons(GateSection *section, const Gate *gate, GateResult result, Tone tone) {
    Arena *arena = doc_arena(section->node);
    EACH (entry, &gate->entries) {
        EACH (reason, &entry->reasons) {
            /* A removal is among the changes to benchbook.json. */
            if (reason->result == result && reason->kind != REASON_REMOVED &&
                !repeats_problem(section, entry, reason)) {
                add_line(section, gate_subject(arena, entry, reason->item), tone,
                         gate_reason_text(arena, entry, reason, true));
            }
        }
    }
}

static void add_changes(GateSection *section, const Gate *gate, Verdict change) {
    Arena *arena = doc_arena(section->node);
    EACH (entry, &gate->entries) {
        EACH (item, &entry->cases) {
            if (item->change != change || item->result != GATE_PASSED) {
                continue;
            }
            const char *text = gate_movement(arena, &item->figures);
            if (change == VERDICT_SLOWER) {
                text = text_printf(arena, "%s; within its limit of %g%%", text, item->limit * 100);
            }
            add_line(section, gate_subject(arena, entry, item),
                     change == VERDICT_SLOWER ? TONE_DOUBTFUL : TONE_GOOD, text);
        }
    }
}

static void add_side_effects(GateSection *section, const GateEntry *entry) {
    Arena *arena = doc_arena(section->node);
    EACH (region, &entry->slower_regions) {
        const Metric *metric = region->after->metric;
        bool names_case = gate_entry_has_several(entry);
        add_line(section, entry->name, TONE_DOUBTFUL,
                 text_printf(arena, "%s%s%s is %s, %s → %s; it has no limit", metric->name,
                             names_case ? " of " : "", names_case ? region->case_name : "",
                             speedup_phrase(arena, metric, region->speedup),
                             value_phrase(arena, metric, region->before_times.ns),
                             value_phrase(arena, metric, region->after_times.ns)));
    }
    EACH (cost, &entry->costs) {
        add_line(section, entry->name, TONE_DOUBTFUL, cost_sentence(arena, cost));
    }
}

/* The cases that failed, or the benchmark where that is simpler. */
static void add_trailers(Arena *arena, const GateBenchmark *benchmark, StringList *trailers) {
    StringList subjects = {0};
    bool is_whole = false;
    EACH (entry, &benchmark->entries) {
        EACH (reason, &entry->reasons) {
            if (reason->result == GATE_FAILED && reason->kind != REASON_GOAL) {
                LIST_ADD(arena, &subjects, gate_subject(arena, entry, reason->item));
                is_whole |= !reason->item || subjects.count > MOST_TRAILERS;
            }
        }
    }
    for (size_t i = 0; i < (is_whole ? 1 : subjects.count) && trailers->count < MOST_LINES; i++) {
        LIST_ADD(arena, trailers,
                 text_printf(arena, ACCEPT_TRAILER ": %s\n",
                             is_whole ? benchmark->entries.items[0].name : subjects.items[i]));
    }
}

static void say_how_to_accept(Node *section, const Gate *gate) {
    StringList trailers = {0};
    GateBenchmarkList benchmarks = gate_benchmarks(doc_arena(section), gate);
    EACH (benchmark, &benchmarks) {
        add_trailers(doc_arena(section), benchmark, &trailers);
    }
    if (trailers.count > 0) {
        doc_line(section, TONE_FAINT,
                 "If that is intended, give --accept, or end a commit message with:");
        doc_verbatim(section, NULL, strings_join(doc_arena(section), &trailers, ""));
    }
}

static bool may_fail_by_layout_luck(const Gate *gate) {
    EACH (entry, &gate->entries) {
        EACH (item, &entry->cases) {
            if (item->result == GATE_FAILED && entry->comparison &&
                comparison_may_be_layout_luck(entry->comparison)) {
                return true;
            }
        }
    }
    return false;
}

static void write_worse(Node *page, const Gate *gate) {
    GateSection section = {doc_group(page, NULL, "Worse")};
    add_reasons(&section, gate, GATE_FAILED, TONE_BAD);
    add_changes(&section, gate, VERDICT_SLOWER);
    EACH (entry, &gate->entries) {
        add_side_effects(&section, entry);
    }
    end_section(&section);
    say_how_to_accept(section.node, gate);
    if (may_fail_by_layout_luck(gate)) {
        doc_line(section.node, TONE_FAINT,
                 "An edit that only moves code in memory can cost this much; --layouts tells.");
    }
    if (gate->trailers_are_cut && gate->result == GATE_FAILED) {
        doc_line(section.node, TONE_FAINT,
                 "This clone is too shallow to read the trailers of every commit.");
    }
}

static bool accepts_something(const Gate *gate, const Acceptance *acceptance) {
    EACH (entry, &gate->entries) {
        EACH (item, &entry->cases) {
            if (acceptance_covers(acceptance, entry->name, item->figures.name)) {
                return true;
            }
        }
    }
    return false;
}

static void write_let_through(Node *page, const Gate *gate) {
    GateSection section = {doc_group(page, NULL, "Not held to a limit")};
    for (GateResult result = GATE_ACCEPTED; result > GATE_PASSED; result--) {
        add_reasons(&section, gate, result, TONE_PLAIN);
    }
    EACH (entry, &gate->entries) {
        if (entry->comparison && entry->run->definition &&
            definition_get(entry->run->definition, SETTING_NO_OUTPUT_CHECK)) {
            add_line(&section, entry->name, TONE_PLAIN, "the output check is off");
        }
    }
    end_section(&section);
    EACH (acceptance, &gate->rules.accepted) {
        if (gate->result == GATE_FAILED && !gate->shard.count &&
            !accepts_something(gate, acceptance)) {
            doc_line(page, TONE_DOUBTFUL, "'%s', from %s, matches nothing that was checked.",
                     acceptance->pattern, acceptance_source(doc_arena(page), acceptance));
        }
    }
}

static const char *change_text(Arena *arena, const FileChange *change) {
    if (!change->key) {
        return change->kind == FILE_ADDED ? "added" : "removed";
    }
    if (change->kind == FILE_CHANGED) {
        return text_printf(arena, "%s: %s → %s", change->key, change->before, change->after);
    }
    return change->after ? text_printf(arena, "%s added: %s", change->key, change->after)
                         : text_printf(arena, "%s removed: %s", change->key, change->before);
}

/* None is cut short: this is where a branch that loosens its own gate shows. */
static void write_file_changes(Node *page, const Gate *gate) {
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, "Changes to benchbook.json");
    EACH (change, &gate->changes) {
        doc_field(section, NULL, change->benchmark, cell_text(change_text(arena, change)));
    }
    if (gate->base_unreadable) {
        doc_line(section, TONE_DOUBTFUL,
                 "The base ran by today's file, since its own is damaged: %s",
                 gate->base_unreadable);
    }
    GateSection builds = {section};
    EACH (entry, &gate->entries) {
        if (entry->took_todays_build && entry->run != entry->alone &&
            is_news(&builds, entry->name, "")) {
            doc_line(section, TONE_DOUBTFUL,
                     "%s: the base does not build its own way, so today's build made both sides.",
                     entry->name);
        }
    }
}

static void write_doubts(Node *page, const Gate *gate, GateResult result, const char *title) {
    GateSection section = {doc_group(page, NULL, title)};
    add_reasons(&section, gate, result, TONE_DOUBTFUL);
    end_section(&section);
}

void gate_findings_sections(Node *page, const Gate *gate) {
    write_worse(page, gate);
    write_doubts(page, gate, GATE_UNJUDGED, "Not judged");
    write_doubts(page, gate, GATE_UNDECIDED,
                 gate->rules.fails_undecided ? "Undecided, which fails" : "Undecided");
    GateSection better = {doc_group(page, NULL, "Better")};
    add_changes(&better, gate, VERDICT_FASTER);
    end_section(&better);
    write_let_through(page, gate);
    write_file_changes(page, gate);
}
