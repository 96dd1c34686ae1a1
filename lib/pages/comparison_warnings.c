/* What a reader should know before trusting a comparison. */
#include "analysis/comparison_steps.h"

#include "base/format.h"

enum {
    MOST_NAMED = 6,
    FEWEST_FOR_NOISE = 10,
};

/* Of the median, for the middle half of the times. */
static const double noisy_spread = 0.25;

void case_check_noise(Arena *arena, WarningList *warnings, const Run *run, const char *name,
                      const Summary *wall) {
    double spread = (wall->third_quartile - wall->first_quartile) / wall->median;
    if (wall->n < FEWEST_FOR_NOISE || !isfinite(spread) || spread <= noisy_spread ||
        warnings_have(warnings, "noisy")) {
        return;
    }
    warnings_add(arena, warnings, "noisy",
                 "the middle half of the times of %s%s%s spans %s of their median; "
                 "`benchbook doctor` looks for a cause",
                 run->cases.count > 1 ? name : "", run->cases.count > 1 ? " in " : "",
                 run_display_name(arena, run), format_percent(spread).text);
}

/* A control cancels noise, so there it matters only when it kept the result from being clear. */
static void check_noise(Arena *arena, Comparison *comparison) {
    if (comparison->controlled && verdict_is_decided(comparison->verdict)) {
        return;
    }
    WarningList *warnings = &comparison->warnings;
    EACH (item, &comparison->cases) {
        case_check_noise(arena, warnings, comparison->after, item->name, &item->after_wall);
        case_check_noise(arena, warnings, comparison->before, item->name, &item->before_wall);
    }
}

static void warn_of_lone_cases(Arena *arena, Comparison *comparison, const Run *run,
                               const StringList *names) {
    if (names->count > 0) {
        warnings_add(arena, &comparison->warnings, "cases-differ",
                     "left out, because only %s has %s: %s", run_display_name(arena, run),
                     names->count == 1 ? "it" : "them",
                     strings_summarise(arena, names, MOST_NAMED));
    }
}

static void check_cases(Arena *arena, Comparison *comparison) {
    warn_of_lone_cases(arena, comparison, comparison->before, &comparison->only_before);
    warn_of_lone_cases(arena, comparison, comparison->after, &comparison->only_after);
    StringList with_new_input = {0};
    StringList without_times = {0};
    EACH (item, &comparison->cases) {
        if (item->left_out == left_out_for_its_input) {
            LIST_ADD(arena, &with_new_input, item->name);
        } else if (item->left_out) {
            LIST_ADD(arena, &without_times,
                     text_printf(arena, "%s (%s)", item->name, item->left_out));
        }
        if (!text_equal(item->before->name, item->after->name)) {
            warnings_add(arena, &comparison->warnings, "cases-differ",
                         "each side has one command, so %s is compared with %s", item->before->name,
                         item->after->name);
        }
    }
    if (with_new_input.count > 0) {
        warnings_add(arena, &comparison->warnings, "input-changed",
                     "the input changed between %s and %s, so there is no verdict for %s",
                     run_display_name(arena, comparison->before),
                     run_display_name(arena, comparison->after),
                     strings_summarise(arena, &with_new_input, MOST_NAMED));
    }
    if (without_times.count > 0) {
        warnings_add(arena, &comparison->warnings, "cases-differ", "left out: %s",
                     strings_summarise(arena, &without_times, MOST_NAMED));
    }
}

static void warn_of_changes(Arena *arena, Comparison *comparison, const char *code,
                            const char *what, StringList changes) {
    if (changes.count > 0) {
        warnings_add(arena, &comparison->warnings, code, "the %s changed between %s and %s: %s",
                     what, run_display_name(arena, comparison->before),
                     run_display_name(arena, comparison->after),
                     strings_join(arena, &changes, ", "));
    }
}

/* The run that has a control holds the result of checking against it, and the warning. */
static bool output_changed(const Comparison *comparison) {
    bool after_checked = comparison->after->control_id == comparison->before->id;
    bool before_checked = comparison->before->control_id == comparison->after->id;
    EACH (item, &comparison->cases) {
        if ((after_checked && item->after->output == OUTPUT_CHANGED) ||
            (before_checked && item->before->output == OUTPUT_CHANGED)) {
            return true;
        }
    }
    return warnings_have(&comparison->after->warnings, "output-changed") &&
           (after_checked || comparison->after->control_id == 0);
}

void comparison_check_unchanged(Arena *arena, Comparison *comparison, const Run *original) {
    if (comparison->nothing_changed || !runs_are_identical(original, comparison->after)) {
        return;
    }
    comparison->nothing_changed = true;
    warnings_add(arena, &comparison->warnings, "nothing-changed",
                 "%s has the same code, definition and executable as %s",
                 run_display_name(arena, comparison->after), run_display_name(arena, original));
}

void comparison_add_warnings(Arena *arena, Comparison *comparison) {
    const Run *before = comparison->before;
    const Run *after = comparison->after;
    check_cases(arena, comparison);
    /* The commands of a `versus` are meant to differ, or to be the same. */
    if (before->definition && after->definition && after->role != ROLE_VERSUS) {
        warn_of_changes(arena, comparison, "definition-changed", "definition",
                        definition_changes(arena, before->definition, after->definition));
        comparison_check_unchanged(arena, comparison, before);
        /* Measuring saw the command open none of the edits; a clear difference overrules that. */
        comparison->nothing_changed |= after->control_id == before->id &&
                                       warnings_have(&after->warnings, "nothing-changed") &&
                                       !verdict_is_change(comparison->verdict);
        comparison->not_rebuilt = warnings_have(&after->warnings, "stale-executable") &&
                                  after->executable.sha256 &&
                                  text_equal(before->executable.sha256, after->executable.sha256) &&
                                  definition_equal(before->definition, after->definition);
    }
    warn_of_changes(arena, comparison, "machine-changed", "machine",
                    machine_changes(arena, &before->machine, &after->machine));
    comparison->output_changed = output_changed(comparison);
    if (comparison->tail) {
        warnings_add(arena, &comparison->warnings, "tail",
                     "a typical round gives %s, but the total time gives %s: a few slow "
                     "executions weigh on %s",
                     format_speedup(comparison->speedup.value).text,
                     format_speedup(comparison->total_ratio).text,
                     run_display_name(arena, comparison->total_ratio < comparison->speedup.value
                                                 ? after
                                                 : before));
    }
    check_noise(arena, comparison);
}
