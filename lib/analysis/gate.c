#include "analysis/gate.h"

#include "base/format.h"

GateResult gate_judge_case(const Gate *gate, const Comparison *comparison,
                           const CaseComparison *item) {
    Estimate speedup = comparison_allowing_drift(comparison, item->speedup);
    double limit = 1 / (1 + gate->max_slowdown);
    if (item->left_out || isnan(speedup.low) || isnan(speedup.high)) {
        return GATE_UNJUDGED;
    }
    return speedup.high < limit ? GATE_FAILED : speedup.low >= limit ? GATE_PASSED : GATE_UNDECIDED;
}

static void note(Arena *arena, GateEntry *entry, GateResult result, const char *reason) {
    entry->result = result > entry->result ? result : entry->result;
    LIST_ADD(arena, &entry->reasons, reason);
}

static const char *why_undecided(const Comparison *comparison) {
    if (comparison->controlled) {
        return "too close to the limit to call; a longer --budget may settle it";
    }
    return comparison->after->definition
               ? "measured apart, so drift hides the answer; --against settles it"
               : "measured apart, so drift hides the answer; on a steady machine, give --drift";
}

static void judge_cases(Arena *arena, const Gate *gate, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    StringList names[GATE_FAILED + 1] = {0};
    StringList broken = {0};
    EACH (item, &comparison->cases) {
        if (isnan(item->after_wall.median) && case_failures(item->after) > 0) {
            LIST_ADD(arena, &broken, item->name);
        } else if (!item->left_out) {
            LIST_ADD(arena, &names[gate_judge_case(gate, comparison, item)], item->name);
        }
    }
    const char *const findings[] = {
        [GATE_UNDECIDED] = why_undecided(comparison),
        [GATE_UNJUDGED] = "too few samples for an interval; measure with a larger -n, or without",
        [GATE_FAILED] = text_printf(arena, "more than %g%% slower", gate->max_slowdown * 100),
    };
    for (GateResult result = GATE_FAILED; result > GATE_PASSED; result--) {
        if (names[result].count > 0) {
            const char *which = strings_summarise(arena, &names[result], 6);
            note(arena, entry, result,
                 comparison->cases.count > 1 ? text_printf(arena, "%s: %s", which, findings[result])
                                             : findings[result]);
        }
    }
    if (broken.count > 0) {
        note(arena, entry, GATE_UNJUDGED,
             text_printf(arena, "every execution of %s failed",
                         strings_summarise(arena, &broken, 6)));
    }
    if (comparison->counted == 0) {
        note(arena, entry, GATE_UNJUDGED, "the two runs have no case that can be compared");
    }
    if (comparison->not_rebuilt) {
        note(arena, entry, GATE_UNJUDGED, "both sides ran one stale executable; give --build");
    }
    if (comparison->output_changed) {
        note(arena, entry, GATE_FAILED, "the output changed");
    }
}

static void judge_goal(Arena *arena, GateEntry *entry, const GoalStatus *status) {
    const char *goal = goal_describe(arena, &status->goal);
    if (status->state == GOAL_NOT_MET) {
        note(arena, entry, GATE_FAILED, text_printf(arena, "the goal %s is missed", goal));
    } else if (status->state != GOAL_MET) {
        bool close = status->state == GOAL_TOO_CLOSE;
        note(arena, entry, close ? GATE_UNDECIDED : GATE_UNJUDGED,
             text_printf(arena, "the goal %s %s", goal,
                         close ? "is too close to call" : "cannot be judged"));
    }
}

void gate_add(Arena *arena, Gate *gate, GateEntry entry) {
    if (entry.problem) {
        note(arena, &entry, GATE_UNJUDGED, entry.problem);
    }
    if (entry.comparison) {
        judge_cases(arena, gate, &entry);
    }
    EACH (status, &entry.goals) {
        judge_goal(arena, &entry, status);
    }
    gate->result = entry.result > gate->result ? entry.result : gate->result;
    LIST_ADD(arena, &gate->entries, entry);
}
