#include "analysis/gate.h"

static const GateResult results[] = {[LIMIT_KEPT] = GATE_PASSED,
                                     [LIMIT_UNDECIDED] = GATE_UNDECIDED,
                                     [LIMIT_UNJUDGED] = GATE_UNJUDGED,
                                     [LIMIT_EXCEEDED] = GATE_FAILED};

GateResult gate_judge_case(const Gate *gate, const Comparison *comparison,
                           const CaseComparison *item) {
    if (comparison->self_timed) {
        return GATE_UNJUDGED;
    }
    return results[limit_state_of(item, comparison_drift_factor(comparison), gate->max_slowdown)];
}

static void note(Arena *arena, GateEntry *entry, GateReason reason) {
    entry->result = reason.result > entry->result ? reason.result : entry->result;
    LIST_ADD(arena, &entry->reasons, reason);
}

static void judge_cases(Arena *arena, const Gate *gate, GateEntry *entry) {
    const Comparison *comparison = entry->comparison;
    if (comparison->self_timed) {
        note(arena, entry, (GateReason){REASON_SELF_TIMED, GATE_UNJUDGED});
        return;
    }
    StringList names[GATE_FAILED + 1] = {0};
    StringList broken = {0};
    EACH (item, &comparison->cases) {
        if (isnan(item->after_summary.median) && case_failures(item->after) > 0) {
            LIST_ADD(arena, &broken, item->name);
        } else if (!item->left_out) {
            LIST_ADD(arena, &names[gate_judge_case(gate, comparison, item)], item->name);
        }
    }
    for (GateResult result = GATE_FAILED; result > GATE_PASSED; result--) {
        if (names[result].count > 0) {
            note(arena, entry, (GateReason){REASON_CASES, result, names[result]});
        }
    }
    EACH (limit, &comparison->limits) {
        if (limit->state != LIMIT_KEPT) {
            note(arena, entry, (GateReason){REASON_LIMIT, results[limit->state], .limit = limit});
        }
    }
    if (broken.count > 0) {
        note(arena, entry, (GateReason){REASON_CASES_BROKEN, GATE_UNJUDGED, broken});
    }
    if (comparison->counted == 0) {
        note(arena, entry, (GateReason){REASON_NO_CASE, GATE_UNJUDGED});
    }
    if (comparison->code_changed) {
        note(arena, entry, (GateReason){REASON_CODE_CHANGED, GATE_UNJUDGED});
    }
    if (comparison->not_rebuilt) {
        note(arena, entry, (GateReason){REASON_NOT_REBUILT, GATE_UNJUDGED});
    }
    if (comparison->unfaithful) {
        note(arena, entry, (GateReason){REASON_UNFAITHFUL, GATE_UNJUDGED});
    }
    if (comparison->output_changed) {
        note(arena, entry, (GateReason){REASON_OUTPUT_CHANGED, GATE_FAILED});
    }
}

void gate_add(Arena *arena, Gate *gate, GateEntry entry) {
    static const GateResult of_goals[] = {[GOAL_UNJUDGED] = GATE_UNJUDGED,
                                          [GOAL_NOT_MET] = GATE_FAILED,
                                          [GOAL_TOO_CLOSE] = GATE_UNDECIDED};
    if (entry.problem) {
        note(arena, &entry, (GateReason){REASON_PROBLEM, GATE_UNJUDGED});
    }
    if (entry.comparison) {
        judge_cases(arena, gate, &entry);
    } else if (entry.run && warnings_have(&entry.run->warnings, "self-timed")) {
        note(arena, &entry, (GateReason){REASON_SELF_TIMED, GATE_UNJUDGED});
    }
    EACH (status, &entry.goals) {
        if (status->state != GOAL_MET) {
            note(arena, &entry,
                 (GateReason){REASON_GOAL, of_goals[status->state], .goal = &status->goal});
        }
    }
    gate->result = entry.result > gate->result ? entry.result : gate->result;
    LIST_ADD(arena, &gate->entries, entry);
}
