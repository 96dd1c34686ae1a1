#include "pages/comparison_sentences.h"

#include "pages/layout_section.h"
#include "pages/next_steps.h"
#include "pages/wording.h"

enum {
    MOST_NAMED = 6,
};

const char *comparison_output_sentence(const Comparison *comparison) {
    if (comparison->output_changed) {
        return "The output changed.";
    }
    size_t same = 0;
    size_t uncheckable = 0;
    EACH (item, &comparison->cases) {
        same += item->after->output == OUTPUT_SAME;
        uncheckable += item->after->output == OUTPUT_UNCHECKABLE;
    }
    /* A run is checked against its control, or without one, its experiment's "before". */
    bool checked_against_before = comparison->controlled
                                      ? run_is_control_of(comparison->before, comparison->after)
                                      : comparison->outcome != OUTCOME_NONE;
    if (!checked_against_before || same + uncheckable == 0) {
        return "";
    }
    if (uncheckable == 0) {
        return "Output unchanged.";
    }
    return same > 0 ? "Output unchanged where it is checkable."
                    : "Output uncheckable: it varies by itself, or there was no warm-up.";
}

static void add_attempts_line(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    StringList others = {0};
    EACH (attempt, &comparison->other_attempts) {
        LIST_ADD(arena, &others,
                 text_printf(arena, "%s %s%s", format_id('r', attempt->run_id).text,
                             outcome_names[attempt->outcome],
                             attempt->forgotten ? " (forgotten)" : ""));
    }
    int64_t attempt = comparison->after->attempt;
    if (others.count > 0) {
        doc_line(page, TONE_PLAIN, "This is attempt %s at the same code%s. Other attempts: %s.",
                 format_count((double)attempt).text,
                 attempt > 1 && comparison->controlled ? ", so it is judged more strictly" : "",
                 strings_summarise(arena, &others, 8));
    }
}

static const char *limits_remark(const Comparison *comparison) {
    LimitState state = limits_state(&comparison->limits);
    if (state == LIMIT_EXCEEDED) {
        return comparison->verdict == VERDICT_FASTER ? ", but a limit is exceeded"
                                                     : ", and a limit is exceeded";
    }
    return state == LIMIT_UNDECIDED ? ", though a limit is undecided" : "";
}

/* One who judges or limits the size of a result expects its bytes to change. */
static void advise_on_changed_result(Node *page, const Comparison *comparison) {
    bool has_size = metric_is_result_size(comparison->metric);
    EACH (limit, &comparison->limits) {
        has_size |= metric_is_result_size(limit->metric);
    }
    if (has_size && comparison->output_changed) {
        doc_line(page, TONE_PLAIN,
                 "If the result is meant to change, check it with --verify, and add "
                 "--no-output-check.");
    }
}

void comparison_outcome_lines(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    Formatted experiment = format_id('e', comparison->after->experiment_id);
    const char *output = comparison_output_sentence(comparison);
    if (comparison->outcome == OUTCOME_NONE) {
        const char *untested = untested_phrase(comparison_why_untested(comparison));
        if (untested && comparison->after->experiment_id != 0) {
            doc_line(page, TONE_DOUBTFUL, "%s is not tested by this run: %s.", experiment.text,
                     untested);
        } else if (*output) {
            doc_line(page, comparison->output_changed ? TONE_BAD : TONE_PLAIN, "%s", output);
        }
        return;
    }
    const char *predicted =
        isnan(comparison->expect)
            ? ""
            : text_printf(arena, "predicted %s, ", cell_prediction(arena, comparison->expect).text);
    const char *result =
        result_phrase(arena, comparison->metric, comparison->speedup, comparison->verdict);
    const char *measured =
        result ? text_printf(arena, "measured %s%s", result, limits_remark(comparison))
               : "no case to judge";
    bool rounding_hides_gap = comparison->outcome == OUTCOME_PARTIAL &&
                              text_equal(format_factor(comparison->speedup.high).text,
                                         cell_prediction(arena, comparison->expect).text);
    doc_line(page, outcome_tone(comparison->outcome), "%s %s: %s%s%s.%s%s", experiment.text,
             outcome_names[comparison->outcome], predicted, measured,
             rounding_hides_gap ? ", just short" : "", *output ? " " : "", output);
    if (comparison->withheld.reason) {
        doc_line(page, TONE_DOUBTFUL, "That settles nothing: %s.",
                 withheld_phrase(arena, comparison->metric, &comparison->withheld));
    }
    add_attempts_line(page, comparison);
}

/* Only where a reader can see it in the figures as shown. */
static bool medians_contradict(Arena *arena, const CaseComparison *item) {
    double before = item->before_summary.median;
    double after = item->after_summary.median;
    double gain = item->metric->better == BETTER_HIGHER ? after - before : before - after;
    return !item->left_out && gain * (item->speedup.value - 1) < 0 &&
           !text_equal(value_phrase(arena, item->metric, before),
                       value_phrase(arena, item->metric, after)) &&
           !text_equal(factor_either_way(item->speedup).text, format_factor(1).text);
}

void comparison_medians_line(Node *page, const Comparison *comparison) {
    Arena *arena = doc_arena(page);
    StringList names = {0};
    EACH (item, &comparison->cases) {
        if (medians_contradict(arena, item)) {
            LIST_ADD(arena, &names, item->name);
        }
    }
    bool several = comparison->cases.count > 1;
    if (comparison->time_sliced && comparison->counted > 0) {
        size_t plain = case_counted_samples(comparison->cases.items[0].after);
        doc_line(page, TONE_FAINT,
                 "The speedup is of %s sliced round%s. The medians are of %s plain one%s between "
                 "them%s.",
                 format_count((double)comparison->rounds).text, text_plural(comparison->rounds),
                 format_count((double)plain).text, text_plural(plain),
                 names.count > 0 ? ", whose noise can make them point the other way" : "");
    } else if (names.count > 0) {
        doc_line(page, TONE_FAINT,
                 "The two medians%s%s point the other way: they may come from different rounds, "
                 "while the %s compares the sides within each round.",
                 several ? " of " : "", several ? strings_summarise(arena, &names, MOST_NAMED) : "",
                 metric_is_time(comparison->metric) ? "speedup" : "gain");
    }
}

void comparison_advice_lines(Node *page, const Comparison *comparison, bool is_fresh) {
    comparison_medians_line(page, comparison);
    if (comparison->before_failures > 0 || comparison->after_failures > 0) {
        doc_line(page, TONE_DOUBTFUL, "Failed executions are in no figure: %zu before, %zu after.",
                 comparison->before_failures, comparison->after_failures);
    }
    if (comparison->recorded_parameters) {
        doc_line(
            page, TONE_DOUBTFUL,
            "Both sides got today's parameters, though %s had %s. To compare two values, write "
            "them in the command, or use `benchbook versus`.",
            format_id('r', comparison->before->repeats_id).text, comparison->recorded_parameters);
    }
    advise_on_changed_result(page, comparison);
    next_step_lines(page, comparison, is_fresh);
}

void noise_warn(Arena *arena, WarningList *warnings, const Noise *noise) {
    if (!noise->run) {
        return;
    }
    bool several = noise->run->cases.count > 1;
    warnings_add(arena, warnings, "noisy",
                 "the middle half of the times of %s%s%s spans %s of their median; "
                 "`benchbook doctor` looks for a cause",
                 several ? noise->case_name : "", several ? " in " : "",
                 run_display_name(arena, noise->run), format_percent(noise->spread).text);
}

void two_modes_warn(Arena *arena, WarningList *warnings, const TwoModes *found) {
    if (found->cases == 0) {
        return;
    }
    bool several = found->run->cases.count > 1;
    const char *subject = text_printf(arena, "the times of %s%s%s", several ? found->case_name : "",
                                      several ? " in " : "", run_display_name(arena, found->run));
    const char *others = found->cases == 1
                             ? ""
                             : text_printf(arena, ", and %zu more case%s likewise",
                                           found->cases - 1, text_plural(found->cases - 1));
    const Modes *modes = &found->modes;
    if (modes->kind == MODES_SHIFT) {
        warnings_add(arena, warnings, "two-modes",
                     "%s shift from about %s to about %s during the run%s; the machine changed, or "
                     "executions leave state behind, which --warmup or --prepare can settle",
                     subject, format_duration(modes->first).text,
                     format_duration(modes->second).text, others);
    } else {
        warnings_add(arena, warnings, "two-modes",
                     "%s fall into two groups, %s near %s and the rest near %s%s; executions may "
                     "differ in their work, or the machine in its speed, and a median hides that",
                     subject, format_percent(modes->share).text, format_duration(modes->first).text,
                     format_duration(modes->second).text, others);
    }
}

static void warn_of_modes(Arena *arena, WarningList *warnings, const Comparison *comparison) {
    const Run *sides[] = {comparison->after, comparison->before};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        TwoModes found = two_modes_of(sides[i], comparison->metric,
                                      comparison->controlled ? sides[1 - i] : NULL);
        two_modes_warn(arena, warnings, &found);
    }
}

const char *tail_message(Arena *arena, double speedup, double total_ratio, const char *side) {
    return text_printf(arena,
                       "a typical round gives %s, but the total time gives %s: a few slow "
                       "executions weigh on %s",
                       format_speedup(speedup).text, format_speedup(total_ratio).text, side);
}

static void warn_of_lone_cases(Arena *arena, WarningList *warnings, const Run *run,
                               const StringList *names) {
    if (names->count > 0) {
        warnings_add(arena, warnings, "cases-differ", "left out, because only %s has %s: %s",
                     run_display_name(arena, run), names->count == 1 ? "it" : "them",
                     strings_summarise(arena, names, MOST_NAMED));
    }
}

/* `pair` is "r1 and r2". */
static void warn_of_cases(Arena *arena, WarningList *warnings, const Comparison *comparison,
                          const char *pair) {
    warn_of_lone_cases(arena, warnings, comparison->before, &comparison->only_before);
    warn_of_lone_cases(arena, warnings, comparison->after, &comparison->only_after);
    StringList with_new_input = {0};
    StringList without_values = {0};
    EACH (item, &comparison->cases) {
        if (item->left_out == LEFT_OUT_INPUT_CHANGED) {
            LIST_ADD(arena, &with_new_input, item->name);
        } else if (item->left_out) {
            LIST_ADD(arena, &without_values,
                     text_printf(arena, "%s (%s)", item->name, left_out_phrase(item->left_out)));
        }
        if (!text_equal(item->before->name, item->after->name) &&
            !text_equal(case_qualified_name(arena, item->before),
                        case_qualified_name(arena, item->after))) {
            warnings_add(arena, warnings, "cases-differ",
                         "each side has one command, so %s is compared with %s", item->before->name,
                         item->after->name);
        }
    }
    if (with_new_input.count > 0) {
        warnings_add(arena, warnings, "input-changed",
                     "the input changed between %s, so there is no verdict for %s", pair,
                     strings_summarise(arena, &with_new_input, MOST_NAMED));
    }
    if (without_values.count > 0) {
        warnings_add(arena, warnings, "cases-differ", "left out: %s",
                     strings_summarise(arena, &without_values, MOST_NAMED));
    }
}

WarningList comparison_warnings(Arena *arena, const Comparison *comparison) {
    WarningList warnings = {0};
    const char *after = run_display_name(arena, comparison->after);
    const char *pair =
        text_printf(arena, "%s and %s", run_display_name(arena, comparison->before), after);
    warn_of_cases(arena, &warnings, comparison, pair);
    if (comparison->definition_changes.count > 0) {
        warnings_add(arena, &warnings, "definition-changed",
                     "the definition changed between %s: %s", pair,
                     strings_join(arena, &comparison->definition_changes, ", "));
    }
    if (comparison->same_as) {
        warnings_add(arena, &warnings, "nothing-changed",
                     "%s has the same code, definition and executable as %s", after,
                     run_display_name(arena, comparison->same_as));
    }
    StringList changes = {0};
    EACH (change, &comparison->machine_changes) {
        LIST_ADD(
            arena, &changes,
            text_printf(arena, "%s (%s, then %s)", change->fact, change->before, change->after));
    }
    if (changes.count > 0) {
        warnings_add(arena, &warnings, "machine-changed", "the machine changed between %s: %s",
                     pair, strings_join(arena, &changes, ", "));
    }
    layout_warn(arena, &warnings, comparison);
    if (comparison->tail) {
        warnings_add(arena, &warnings, "tail", "%s",
                     tail_message(arena, comparison->speedup.value, comparison->total_ratio,
                                  run_display_name(arena, comparison_tail_side(comparison))));
    }
    EACH (limit, &comparison->limits) {
        if (limit->state == LIMIT_EXCEEDED) {
            warnings_add(arena, &warnings, "limit-exceeded", "%s exceeds --limit %s=%g%%", after,
                         limit->metric->name, limit->limit * 100);
        }
    }
    noise_warn(arena, &warnings, &comparison->noise);
    warn_of_modes(arena, &warnings, comparison);
    return warnings;
}
