#include "pages/advice_section.h"

#include "pages/metric_sections.h"
#include "pages/wording.h"

static const char *output_reason(const Comparison *comparison) {
    if (comparison->output_changed) {
        return "the output changed";
    }
    EACH (item, &comparison->cases) {
        if (item->after->output != OUTPUT_SAME) {
            return "the output was not checked";
        }
    }
    return "the output is unchanged";
}

static StringList reasons_of(Arena *arena, const Comparison *comparison) {
    StringList reasons = {0};
    const char *untested =
        comparison ? untested_phrase(comparison_why_untested(comparison)) : "no run has tested it";
    if (untested || comparison->counted == 0) {
        LIST_ADD(arena, &reasons, untested ? untested : "no case can be compared");
        return reasons;
    }
    const Metric *metric = comparison->metric;
    const char *verdict = verdict_word(metric, comparison->verdict);
    LIST_ADD(arena, &reasons,
             text_printf(arena, "%s: %s", verdict ? verdict : "no verdict",
                         result_phrase(arena, metric, comparison->speedup, comparison->verdict)));
    EACH (item, &comparison->cases) {
        if (item->verdict == VERDICT_SLOWER && comparison->verdict != VERDICT_SLOWER) {
            LIST_ADD(arena, &reasons,
                     text_printf(arena, "%s is %s", item->name,
                                 result_phrase(arena, metric, item->speedup, item->verdict)));
        }
    }
    if (comparison->withheld.reason && comparison->withheld.reason != WITHHELD_OUTPUT_CHANGED) {
        LIST_ADD(arena, &reasons, withheld_phrase(arena, metric, &comparison->withheld));
    }
    EACH (limit, &comparison->limits) {
        LIST_ADD(arena, &reasons, limit_phrase(arena, limit, false));
    }
    LIST_ADD(arena, &reasons, output_reason(comparison));
    return reasons;
}

void advice_keys(Node *page, const Comparison *comparison) {
    doc_field(page, "advice", NULL, cell_text(advice_names[advice_of(comparison)]));
    StringList reasons = reasons_of(doc_arena(page), comparison);
    doc_texts(page, "reasons", &reasons);
}

void advice_line(Node *page, const Comparison *comparison) {
    static const char *const sentences[] = {
        [ADVICE_KEEP] = "keep it: benchbook conclude --keep",
        [ADVICE_DISCARD] = "discard it: benchbook conclude --discard --revert",
        [ADVICE_MEASURE_MORE] = "measure more before you decide.",
        [ADVICE_FIX] = "fix that, and run again.",
    };
    Advice advice = advice_of(comparison);
    const char *sentence = sentences[advice];
    if (advice == ADVICE_DISCARD && !comparison_can_be_reverted(comparison)) {
        sentence = "discard it: benchbook conclude --discard";
    } else if (advice == ADVICE_MEASURE_MORE && comparison->outcome == OUTCOME_REFUTED) {
        sentence = "a smaller gain is not ruled out; to look for one, measure more with -n.";
    }
    doc_line(page, TONE_STRONG, "Advice: %s", sentence);
}
