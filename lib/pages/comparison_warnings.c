#include "pages/comparison_warnings.h"

#include "pages/wording.h"

enum {
    MOST_NAMED = 6
};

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
        if (!text_equal(item->before->name, item->after->name)) {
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
    if (comparison->tail) {
        warnings_add(arena, &warnings, "tail", "%s",
                     tail_message(arena, comparison->speedup.value, comparison->total_ratio,
                                  run_display_name(arena, comparison_tail_side(comparison))));
    }
    noise_warn(arena, &warnings, &comparison->noise);
    return warnings;
}
