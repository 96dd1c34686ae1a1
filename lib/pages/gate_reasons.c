#include "pages/gate_reasons.h"

#include "pages/goal_section.h"
#include "pages/metric_sections.h"
#include "pages/next_steps.h"
#include "pages/wording.h"

enum {
    MOST_NAMED = 6
};

const char *gate_subject(Arena *arena, const GateEntry *entry, const GateCase *item) {
    return item && gate_entry_has_several(entry)
               ? text_printf(arena, "%s/%s", entry->name, item->figures.name)
               : entry->name;
}

const char *gate_movement(Arena *arena, const CaseComparison *figures) {
    const Metric *metric = figures->metric;
    return text_printf(arena, "%s, %s → %s",
                       result_phrase(arena, metric, figures->speedup, figures->verdict),
                       value_phrase(arena, metric, figures->before_summary.median),
                       value_phrase(arena, metric, figures->after_summary.median));
}

const char *acceptance_source(Arena *arena, const Acceptance *acceptance) {
    return acceptance->commit ? text_printf(arena, "the trailer of %s", acceptance->commit)
                              : "--accept";
}

static const char *on_one_line(Arena *arena, const char *message) {
    StringList lines = text_split(arena, message, '\n');
    EACH (line, &lines) {
        *line = text_trim(arena, *line);
    }
    return strings_join(arena, &lines, " ");
}

/* The forecast is for all the undecided cases together, so it goes with the first. */
static const char *what_settles(Arena *arena, const GateEntry *entry, const GateCase *item) {
    const Comparison *comparison = entry->comparison;
    if (comparison->controlled) {
        const GateCase *first = entry->cases.items;
        while (first < item &&
               (first->finding != GATE_UNDECIDED || first->result < GATE_UNDECIDED)) {
            first++;
        }
        return first == item ? undecided_advice(arena, comparison, &entry->rules)
                             : text_printf(arena, "settle it as for %s", first->figures.name);
    }
    return comparison->after->definition
               ? "measured apart, so drift hides the answer; --against settles it"
               : "measured apart, so drift hides the answer; on a steady machine, give --drift";
}

static const char *why_unjudged(Arena *arena, const GateEntry *entry,
                                const CaseComparison *figures) {
    if (figures->left_out) {
        return text_printf(arena, "not compared: %s", left_out_phrase(figures->left_out));
    }
    if (case_is_summary(figures->before) || case_is_summary(figures->after)) {
        return "a summary with no spread, or of too few runs, gives no interval; import the "
               "tool's samples, or more repetitions";
    }
    return entry->run->definition
               ? "too few samples for an interval; measure with a larger -n, or without"
               : "too few samples for an interval; import more repetitions";
}

static const char *case_text(Arena *arena, const GateEntry *entry, const GateCase *item) {
    const CaseComparison *figures = &item->figures;
    if (item->finding == GATE_NEW) {
        return figures->before ? "new: it had no time before" : "a new case";
    }
    if (item->finding == GATE_REMOVED || item->finding == GATE_MUTED) {
        return figures->before ? text_printf(arena, "skipped: %s", figures->after->skipped)
                               : "this case is gone";
    }
    if (item->result == GATE_MUTED) {
        return item->finding == GATE_UNJUDGED ? "muted in benchbook.json"
                                              : text_printf(arena, "%s; muted in benchbook.json",
                                                            gate_movement(arena, figures));
    }
    if (item->finding == GATE_UNJUDGED) {
        return why_unjudged(arena, entry, figures);
    }
    const char *movement = gate_movement(arena, figures);
    if (item->finding == GATE_FAILED) {
        return text_printf(arena, "%s; more than %g%% %s", movement, item->limit * 100,
                           verdict_word(figures->metric, VERDICT_SLOWER));
    }
    return text_printf(arena, "%s; too close to the limit of %g%% to call; %s", movement,
                       item->limit * 100, what_settles(arena, entry, item));
}

static const char *new_text(Arena *arena, const GateEntry *entry) {
    StringList figures = {0};
    EACH (item, &entry->cases) {
        if (run_find_case(entry->alone, item->figures.name)) {
            const char *value =
                value_phrase(arena, item->figures.metric, item->figures.after_summary.median);
            LIST_ADD(arena, &figures,
                     gate_entry_has_several(entry)
                         ? text_printf(arena, "%s %s", item->figures.name, value)
                         : value);
        }
    }
    const char *measured = strings_summarise(arena, &figures, MOST_NAMED);
    return entry->base_failure ? text_printf(arena, "new, so measured alone (%s): %s", measured,
                                             on_one_line(arena, entry->base_failure))
                               : text_printf(arena, "new, so measured alone (%s)", measured);
}

/* The message of the first warning with this code, or NULL. */
static const char *warning_of(const GateEntry *entry, const char *code) {
    EACH (warning, &entry->run->warnings) {
        if (text_equal(warning->code, code)) {
            return warning->message;
        }
    }
    return NULL;
}

static const char *finding_text(Arena *arena, const GateEntry *entry, const GateReason *reason,
                                bool in_full) {
    static const char *const plain[] = {
        [REASON_NO_CASE] = "the two runs have no case that can be compared",
        [REASON_REMOVED] = "removed from benchbook.json",
        [REASON_CODE_CHANGED] = "the code changed while it was being measured",
        [REASON_SELF_TIMED] =
            "the command times itself, so its wall time says little; give --harness auto",
        [REASON_NOT_REBUILT] = "both sides ran one stale executable; give --build",
    };
    static const char *const of_goals[] = {[GATE_UNDECIDED] = "is too close to call",
                                           [GATE_UNJUDGED] = "cannot be judged",
                                           [GATE_FAILED] = "is missed"};
    const char *detail = NULL;
    switch (reason->kind) {
    case REASON_PROBLEM:
        return on_one_line(arena, entry->problem);
    case REASON_CASE:
        return case_text(arena, entry, reason->item);
    case REASON_CASE_BROKEN:
        return text_printf(arena, "every execution of %s failed", reason->item->figures.name);
    case REASON_NEW:
        return new_text(arena, entry);
    case REASON_UNFAITHFUL:
        detail = entry->comparison->unfaithful;
        return text_printf(arena, "%s (%s)", warning_of(entry, detail), detail);
    case REASON_OUTPUT_CHANGED:
        detail = in_full ? warning_of(entry, "output-changed") : NULL;
        return detail ? detail : "the output changed";
    case REASON_LIMIT:
        return limit_phrase(arena, reason->limit, false);
    case REASON_GOAL:
        return text_printf(arena, "the goal %s %s", goal_describe(arena, reason->goal),
                           of_goals[reason->result]);
    default:
        return plain[reason->kind];
    }
}

const char *gate_reason_text(Arena *arena, const GateEntry *entry, const GateReason *reason,
                             bool in_full) {
    if (!reason->acceptance) {
        return finding_text(arena, entry, reason, in_full);
    }
    const char *text = reason->kind == REASON_CASE ? gate_movement(arena, &reason->item->figures)
                                                   : finding_text(arena, entry, reason, in_full);
    return text_printf(arena, "%s; accepted by %s", text,
                       acceptance_source(arena, reason->acceptance));
}

static StringList reasons_from(Arena *arena, const GateEntry *entry, GateResult least) {
    StringList texts = {0};
    for (GateResult result = GATE_FAILED; result >= least; result--) {
        EACH (reason, &entry->reasons) {
            if (reason->result != result) {
                continue;
            }
            const char *text = gate_reason_text(arena, entry, reason, false);
            bool names_case = reason->kind == REASON_CASE && gate_entry_has_several(entry);
            LIST_ADD(arena, &texts,
                     names_case ? text_printf(arena, "%s: %s", reason->item->figures.name, text)
                                : text);
        }
    }
    return texts;
}

StringList gate_reasons(Arena *arena, const GateEntry *entry) {
    return reasons_from(arena, entry, GATE_MUTED);
}

const char *gate_why_unjudged(Arena *arena, const GateEntry *entry) {
    StringList texts = reasons_from(arena, entry, GATE_UNJUDGED);
    return texts.count > 1 ? text_printf(arena, "%s; and %zu more", texts.items[0], texts.count - 1)
                           : strings_join(arena, &texts, "");
}
