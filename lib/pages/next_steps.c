#include "pages/next_steps.h"

#include "analysis/remedies.h"
#include "base/words.h"
#include "measure/cachegrind.h"
#include "pages/wording.h"
#include "stats/unpaired.h"

#include <ctype.h>
#include <string.h>

#define MEASURE_AGAIN "measure again with"

static const double longest_advised_ns = 30 * 60e9;
static const double most_rounds_advised = 1e6;
static const double widest_threshold_advised = 0.1;

/* "40 seconds", "3 minutes": a forecast is worth no more digits. */
static const char *rough_time(Arena *arena, double ns) {
    static const struct {
        const char *name;
        double seconds;
        double most;
    } units[] = {
        {"second", 1, 55}, {"minute", 60, 115}, {"hour", 3600, 47}, {"day", 86400, INFINITY}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && ns / 1e9 / units[i].seconds > units[i].most) {
        i++;
    }
    double count = fmax(1, round(ns / 1e9 / units[i].seconds));
    count = count > 20 ? round(count / 5) * 5 : count;
    return text_printf(arena, "%s %s%s", format_count(count).text, units[i].name,
                       count > 1 ? "s" : "");
}

static bool can_be_rebuilt(const Run *run) {
    return run->id != 0 && run->definition && run->code.snapshot && run->role != ROLE_VERSUS &&
           !run->side_name && !warnings_have(&run->warnings, "no-control");
}

/* NULL where the code of either side is not on record. */
static const char *repeating_command(Arena *arena, const Comparison *comparison) {
    const Run *after = comparison->after;
    if (!can_be_rebuilt(comparison->before) || !can_be_rebuilt(after)) {
        return NULL;
    }
    const char *run = text_printf(arena, "benchbook run %s", words_quote(arena, after->benchmark));
    if (comparison->controlled && comparison->experiment_is_open) {
        return run;
    }
    return text_printf(arena, "%s --at %s --against %s", run, format_id('r', after->id).text,
                       format_id('r', comparison->before->id).text);
}

/* `command` may be NULL. */
static const char *instruction(Arena *arena, const char *command, const char *options) {
    return text_printf(arena, "%s %s", command ? command : MEASURE_AGAIN, options);
}

static const char *remedy_clause(Arena *arena, const Comparison *comparison, Remedy remedy,
                                 const char *command) {
    const char *time = rough_time(arena, remedy.ns);
    const char *count = isnan(remedy.rounds) ? "" : text_printf(arena, " -n %.0f", remedy.rounds);
    switch (remedy.kind) {
    case REMEDY_INSTRUCTIONS:
        return text_printf(
            arena, "counting instructions, which ignores caches, would take about %s: %s", time,
            instruction(arena, command,
                        text_printf(arena, "--judge instructions%s%s",
                                    comparison_tried_slices(comparison) ? " --no-time-slice" : "",
                                    count)));
    case REMEDY_TIME_SLICE:
        return text_printf(
            arena, "time slices should settle it in about %s: %s", time,
            instruction(arena, command, text_printf(arena, "--time-slice%s", count)));
    default:
        return text_printf(
            arena,
            isnan(comparison->speedup.low) ? "an interval takes %s rounds (%s): %s"
                                           : "about %s rounds (%s) would settle it: %s",
            format_count(remedy.rounds).text, time, instruction(arena, command, count + 1));
    }
}

static bool is_affordable(Remedy remedy) {
    return remedy.ns <= longest_advised_ns && !(remedy.rounds > most_rounds_advised);
}

/* One clause for the metric that was asked for, and one more if counting is cheaper. */
static StringList settling_clauses(Arena *arena, const Comparison *comparison, double rounds,
                                   const char *command) {
    Remedies remedies = remedies_for(comparison, rounds, cachegrind_program(arena) != NULL);
    const char *plain_time = rough_time(arena, remedies.more_rounds.ns);
    StringList clauses = {0};
    if (comparison->after->id == 0 || !comparison->after->definition) {
        LIST_ADD(
            arena, &clauses,
            text_printf(arena,
                        "it would take about %s rounds (%s) to settle it, where it was measured",
                        format_count(rounds).text, plain_time));
        return clauses;
    }
    /* However long the fewest rounds take, nothing is quicker. */
    if (!is_affordable(remedies.same_metric) && !isnan(comparison->speedup.low)) {
        LIST_ADD(arena, &clauses,
                 text_printf(arena, "more rounds are no way to settle it: they would take about %s",
                             plain_time));
    } else {
        const char *clause = remedy_clause(arena, comparison, remedies.same_metric, command);
        LIST_ADD(arena, &clauses,
                 remedies.same_metric.kind == REMEDY_ROUNDS
                     ? clause
                     : text_printf(arena, "more rounds would take about %s, but %s", plain_time,
                                   clause));
    }
    if (remedies.cheapest.kind == REMEDY_INSTRUCTIONS && is_affordable(remedies.cheapest)) {
        LIST_ADD(arena, &clauses, remedy_clause(arena, comparison, remedies.cheapest, command));
    } else if (!is_affordable(remedies.cheapest) && !isnan(comparison->speedup.low)) {
        LIST_ADD(arena, &clauses,
                 "try a quieter machine (`benchbook doctor` looks for noise), or a smaller input");
    }
    return clauses;
}

/* What is to be pasted gets a line of its own, and no full stop. */
static void write_clause(Node *page, Tone tone, const char *clause) {
    const char *colon = strstr(clause, ": benchbook ");
    colon = colon ? colon : strstr(clause, ": " MEASURE_AGAIN);
    if (colon) {
        doc_line(page, tone, "%c%.*s\n %s", toupper(*clause), (int)(colon - clause), clause + 1,
                 colon + 1);
    } else {
        doc_line(page, tone, "%c%s.", toupper(*clause), clause + 1);
    }
}

/* What an open result does show, which may be all that its reader needs. */
static void say_what_is_known(Node *page, const Comparison *comparison, double rounds) {
    Estimate speedup = comparison->speedup;
    double bound = ceil((fmax(speedup.high, 1 / speedup.low) - 1) * 100);
    if (comparison->verdict == VERDICT_FASTER) {
        doc_line(page, TONE_PLAIN,
                 "The gain is real. Only whether it reaches the prediction is open.");
    } else if (isnan(comparison->expect) && bound <= widest_threshold_advised * 100 &&
               !is_affordable(remedies_for(comparison, rounds, false).same_metric)) {
        doc_line(page, TONE_PLAIN,
                 "Any change is under %.0f%%. If that is too small to matter, --threshold %.0f%% "
                 "says so.",
                 bound, bound);
    }
}

static void advise_controlled(Node *page, const Comparison *comparison, bool is_fresh) {
    Arena *arena = doc_arena(page);
    const char *command = is_fresh ? NULL : repeating_command(arena, comparison);
    double rounds = comparison_rounds_needed(comparison);
    if (!isnan(rounds)) {
        say_what_is_known(page, comparison, rounds);
        StringList clauses = settling_clauses(arena, comparison, rounds, command);
        EACH (clause, &clauses) {
            write_clause(page, TONE_PLAIN, *clause);
        }
    }
    if (comparison_may_be_layout_luck(comparison) && comparison->after->id != 0) {
        doc_line(page, TONE_FAINT,
                 "So small a change can be luck in where the code lies in memory; --layouts rules "
                 "that out.");
    }
}

static const char *allowance_phrase(Arena *arena, const Drift *drift) {
    const char *source = drift->source == DRIFT_GIVEN ? "as given" : "the default";
    if (drift->source == DRIFT_LEARNED) {
        source = text_printf(arena, "learned from %zu repeats", drift->runs);
    }
    return text_printf(arena, "%s (%s)", format_factor(drift->factor).text, source);
}

/* One that --harness can drive; "go" covers Google Benchmark too. */
static bool is_from_harness(const Run *run) {
    bool found = false;
    for (const char *const *name = WORDS("go", "pytest", "criterion", "cargo", "jmh", "catch2");
         *name && run->source_format; name++) {
        found |= text_starts_with(run->source_format, *name);
    }
    return found;
}

static const char *side_by_side_clause(Arena *arena, const Comparison *comparison) {
    const Run *after = comparison->after;
    if (after->streams.count > 0) {
        return "to settle it, see how far two watches of the unchanged system differ, and give "
               "that as --drift";
    }
    if (after->code.snapshot && warnings_have(&after->warnings, "no-control")) {
        return "to settle it, mend what the warning about the control names, and measure again";
    }
    const char *command = repeating_command(arena, comparison);
    if (command) {
        return text_printf(arena, "to settle it, measure them side by side (up to %s): %s",
                           rough_time(arena, comparison_control_ns(comparison)), command);
    }
    return text_printf(arena, "to settle it, measure them side by side: %s",
                       is_from_harness(after)
                           ? "benchbook versus --harness auto 'OLD COMMAND' 'NEW COMMAND'"
                           : "benchbook versus 'OLD COMMAND' 'NEW COMMAND'");
}

static void advise_apart(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    bool open = !verdict_is_decided(comparison->verdict) ||
                (comparison->outcome == OUTCOME_INCONCLUSIVE && !comparison->withheld.reason);
    bool any_interval = false;
    EACH (item, &comparison->cases) {
        any_interval |= !isnan(item->gain.low);
        open |= !item->left_out && !verdict_is_decided(item->verdict);
    }
    if (any_interval && metric_drifts(comparison->metric) && !comparison->exact) {
        doc_line(page, TONE_FAINT,
                 "Measured apart, so a verdict must hold even if the machine drifted by %s.",
                 allowance_phrase(arena, &comparison->drift));
    }
    if (isnan(comparison->gain.low)) {
        doc_line(page, TONE_FAINT, "An interval needs %d samples above zero on each side.",
                 UNPAIRED_FEWEST);
    }
    if (open && !comparison_why_untested(comparison)) {
        write_clause(page, TONE_PLAIN, side_by_side_clause(arena, comparison));
    }
}

void next_step_lines(Node *page, const Comparison *comparison, bool is_fresh) {
    if (comparison->counted == 0 || !doc_wants(page, AUDIENCE_PEOPLE)) {
        return;
    }
    if (!comparison->controlled) {
        advise_apart(page, comparison);
    } else if (!comparison_why_untested(comparison)) {
        advise_controlled(page, comparison, is_fresh);
    }
}

const char *undecided_advice(Arena *arena, const Comparison *comparison, const GateRules *rules) {
    const Run *after = comparison->after;
    double rounds = NAN;
    EACH (item, &comparison->cases) {
        double limit = gate_limit_of(rules, after->benchmark, item->name);
        if (isfinite(limit) && !gate_acceptance_of(rules, after->benchmark, item->name)) {
            rounds = fmax(rounds, case_rounds_needed(comparison, item, limit));
        }
    }
    if (isnan(rounds)) {
        return "a longer --budget may settle it";
    }
    StringList clauses = settling_clauses(arena, comparison, rounds, NULL);
    return strings_join(arena, &clauses, "; ");
}
