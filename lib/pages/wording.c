#include "pages/wording.h"

#include "base/words.h"

#include <ctype.h>

const char *run_display_name(Arena *arena, const Run *run) {
    if (run->id == 0) {
        return run->source_name ? run->source_name : "the file";
    }
    return text_copy(arena, format_id('r', run->id).text);
}

const char *metric_label(const Metric *metric) {
    static const char *const labels[BUILT_IN_COUNT] = {[METRIC_WALL] = "wall time",
                                                       [METRIC_CPU] = "CPU time",
                                                       [METRIC_MAX_RSS] = "peak RSS",
                                                       [METRIC_SIZE] = "the executable's size"};
    const char *label =
        metric->origin == ORIGIN_BUILT_IN ? labels[metric - built_in_metrics] : NULL;
    return label ? label : metric->name;
}

const char *metric_label_first(Arena *arena, const Metric *metric) {
    char *label = text_copy(arena, metric_label(metric));
    if (metric->origin == ORIGIN_BUILT_IN) {
        *label = (char)toupper(*label);
    }
    return label;
}

const char *metric_key(Arena *arena, const Metric *metric, const char *name) {
    return metric_is_time(metric) ? text_printf(arena, "%s_ns", name) : name;
}

CellKind metric_cell_kind(const Metric *metric) {
    if (!metric->unit) {
        return metric->origin == ORIGIN_BUILT_IN ? CELL_COUNT : CELL_FIGURE;
    }
    if (text_equal(metric->unit, UNIT_NS)) {
        return CELL_DURATION;
    }
    return text_equal(metric->unit, UNIT_BYTES) ? CELL_SIZE : CELL_FIGURE;
}

Cell cell_of_metric(const Metric *metric, double value) {
    return isfinite(value) ? (Cell){metric_cell_kind(metric), .number = value} : cell_missing();
}

const char *value_phrase(Arena *arena, const Metric *metric, double value) {
    Formatted room;
    Cell cell = cell_of_metric(metric, value);
    return text_copy(arena, cell_for_people(&cell, &room));
}

Cell cell_range(Arena *arena, const Metric *metric, const Summary *summary) {
    if (metric_is_time(metric)) {
        return cell_formatted(arena, format_duration_range(summary->min, summary->max));
    }
    if (!(summary->min < summary->max)) {
        return summary_is_exact(summary, metric) ? cell_text("exact") : cell_missing();
    }
    return cell_text(text_printf(arena, "%s to %s", value_phrase(arena, metric, summary->min),
                                 value_phrase(arena, metric, summary->max)));
}

const char *left_out_phrase(LeftOut reason) {
    static const char *const phrases[] = {
        [LEFT_OUT_INPUT_CHANGED] = "its input changed",
        [LEFT_OUT_SKIPPED] = "it was skipped",
        [LEFT_OUT_NO_SAMPLE] = "one side has no successful sample",
        [LEFT_OUT_ZERO] = "its time is zero",
        [LEFT_OUT_SIMULATED] = "only one side's count is simulated",
        [LEFT_OUT_NO_PAIR] = "no round succeeded on both sides",
    };
    return phrases[reason];
}

const char *untested_phrase(Untested reason) {
    static const char *const phrases[] = {
        [UNTESTED_FAILED] = "the run failed",
        [UNTESTED_RUNNING] = "the run is still being measured",
        [UNTESTED_CODE_CHANGED] = "the code changed while it was being measured",
        [UNTESTED_SELF_TIMED] = "the command times itself, and there is no --harness",
        [UNTESTED_NOT_REBUILT] = "the program was not rebuilt",
        [UNTESTED_UNFAITHFUL] = "the sides are not the programs that they stand for",
        [UNTESTED_NOTHING_CHANGED] = "nothing has changed",
    };
    return phrases[reason];
}

const char *withheld_phrase(Arena *arena, const Metric *metric, const Withheld *withheld) {
    switch (withheld->reason) {
    case WITHHELD_OUTPUT_CHANGED:
        return text_printf(arena, "it is %s, but its output changed",
                           verdict_word(metric, VERDICT_FASTER));
    case WITHHELD_LIMIT_UNJUDGED:
        return "a limit could not be judged";
    case WITHHELD_TAIL:
        return text_printf(arena, "a typical round is faster, but the total time is not (%s)",
                           format_speedup(withheld->total_ratio).text);
    case WITHHELD_CONTRADICTED:
        return text_printf(arena, "alone it would be %s, but the same code was %s in %s",
                           outcome_names[withheld->alone],
                           outcome_names[withheld->contradicting.outcome],
                           format_id('r', withheld->contradicting.run_id).text);
    default:
        return NULL;
    }
}

Tone verdict_tone(Verdict verdict) {
    if (verdict_is_change(verdict)) {
        return verdict == VERDICT_FASTER ? TONE_GOOD : TONE_BAD;
    }
    return verdict == VERDICT_SAME || verdict == VERDICT_NONE ? TONE_PLAIN : TONE_DOUBTFUL;
}

Tone outcome_tone(Outcome outcome) {
    if (outcome == OUTCOME_CONFIRMED || outcome == OUTCOME_REFUTED) {
        return outcome == OUTCOME_CONFIRMED ? TONE_GOOD : TONE_BAD;
    }
    return outcome == OUTCOME_NONE ? TONE_PLAIN : TONE_DOUBTFUL;
}

const char *verdict_word(const Metric *metric, Verdict verdict) {
    static const char *const timeless[COUNT_OF(verdict_names)] = {
        [VERDICT_FASTER] = "better",
        [VERDICT_SLOWER] = "worse",
        [VERDICT_LOOKS_FASTER] = "looks-better",
        [VERDICT_LOOKS_SLOWER] = "looks-worse",
    };
    return !metric_is_time(metric) && timeless[verdict] ? timeless[verdict]
                                                        : verdict_names[verdict];
}

Cell cell_verdict(const Metric *metric, Verdict verdict) {
    return cell_toned(cell_text(verdict_word(metric, verdict)), verdict_tone(verdict));
}

const char *outcome_phrase(Outcome outcome, Verdict verdict, const Withheld *withheld) {
    return outcome == OUTCOME_INCONCLUSIVE && verdict == VERDICT_FASTER && !withheld->reason
               ? "a real gain, but inconclusive about the prediction"
               : outcome_names[outcome];
}

Cell cell_outcome(Outcome outcome) {
    return cell_toned(cell_text(outcome_names[outcome]), outcome_tone(outcome));
}

Cell cell_formatted(Arena *arena, Formatted formatted) {
    return text_equal(formatted.text, "-") ? cell_missing()
                                           : cell_text(text_copy(arena, formatted.text));
}

Formatted format_speedup_in(const Metric *metric, double speedup) {
    return metric_is_time(metric) ? format_speedup(speedup) : format_gain(speedup);
}

static Formatted factor_for(double factor, Estimate speedup) {
    return format_fine_factor(
        factor, isnan(speedup.low) ? 1 : fmax(fabs(factor - 1), speedup.high - speedup.low));
}

Formatted factor_either_way(Estimate speedup) {
    return factor_for(fmax(speedup.value, 1 / speedup.value), speedup);
}

/* An interval that holds 1 is no loss, whichever side of 1 its estimate is on. */
static bool reads_as_loss(Estimate speedup) {
    return speedup.value > 0 && speedup.value < 1 && !(speedup.high >= 1) &&
           !text_equal(factor_either_way(speedup).text, format_factor(1).text);
}

const char *estimate_phrase(Arena *arena, const Metric *metric, Estimate speedup) {
    if (!reads_as_loss(speedup)) {
        return text_copy(arena, factor_for(speedup.value > 0 ? speedup.value : NAN, speedup).text);
    }
    return text_printf(arena, "%s %s", factor_either_way(speedup).text,
                       verdict_word(metric, VERDICT_SLOWER));
}

Cell cell_estimate(Arena *arena, const Metric *metric, Estimate speedup) {
    Cell cell = cell_speedup(speedup.value);
    cell.text = cell_is_missing(&cell) ? NULL : estimate_phrase(arena, metric, speedup);
    return cell;
}

Cell cell_prediction(Arena *arena, double expect) {
    Cell cell = cell_speedup(expect);
    /* Finer than a measurement, so that 2.5% is not quoted as 1.02×. */
    cell.text =
        expect > 1 ? text_copy(arena, format_fine_factor(expect, (expect - 1) / 3).text) : NULL;
    return cell;
}

Cell cell_speedup_interval(Arena *arena, const Metric *metric, Estimate speedup) {
    if (metric_is_counted(metric) && speedup.low == speedup.high) {
        return cell_text("exact");
    }
    if (isnan(speedup.low) || !reads_as_loss(speedup)) {
        return cell_formatted(arena, format_interval(speedup.low, speedup.high));
    }
    return cell_text(text_printf(arena, "%s %s",
                                 format_interval(1 / speedup.high, 1 / speedup.low).text,
                                 verdict_word(metric, VERDICT_SLOWER)));
}

const char *speedup_phrase(Arena *arena, const Metric *metric, Estimate speedup) {
    const char *interval = cell_speedup_interval(arena, metric, speedup).text;
    const char *factor = estimate_phrase(arena, metric, speedup);
    return interval ? text_printf(arena, "%s (%s)", factor, interval) : factor;
}

const char *result_phrase(Arena *arena, const Metric *metric, Estimate speedup, Verdict verdict) {
    const char *result = isnan(speedup.value) ? verdict_word(metric, verdict)
                                              : speedup_phrase(arena, metric, speedup);
    return metric_is(metric, METRIC_WALL) || !result
               ? result
               : text_printf(arena, "%s in %s", result, metric_label(metric));
}

const char *change_phrase(Arena *arena, const Metric *metric, double speedup) {
    if (!(isfinite(speedup) && speedup > 0)) {
        return NULL;
    }
    if (metric_is_time(metric) && metric->better != BETTER_HIGHER) {
        return text_copy(arena, format_time_saved(speedup).text);
    }
    return speedup == 1 ? "none" : amount_phrase(arena, metric, speedup);
}

const char *amount_phrase(Arena *arena, const Metric *metric, double speedup) {
    double share = metric->better == BETTER_HIGHER ? speedup : 1 / speedup;
    if (share >= 2) {
        return text_printf(arena, "%s as much", format_factor(share).text);
    }
    return text_printf(arena, "%s %s", format_percent(fabs(1 - share)).text,
                       share < 1 ? "less" : "more");
}

const char *against_baseline_command(Arena *arena, const char *benchmark) {
    return text_printf(arena, "benchbook run %s --against baseline", words_quote(arena, benchmark));
}

void estimate_fields(Node *parent, const char *value_key, Estimate estimate) {
    doc_field(parent, value_key, NULL, cell_speedup(estimate.value));
    doc_field(parent, "low", NULL, cell_factor(estimate.low));
    doc_field(parent, "high", NULL, cell_factor(estimate.high));
}

void baseline_change_line(Node *page, const char *benchmark, int64_t former_id, int64_t id) {
    if (former_id != 0 && id != 0 && former_id != id) {
        doc_line(page, TONE_DOUBTFUL,
                 "The baseline of %s is now %s, not %s; `benchbook baseline REF` moves it.",
                 benchmark, format_id('r', id).text, format_id('r', former_id).text);
    }
}

void notes_section(Node *page, const NoteList *notes) {
    Node *section = doc_group(page, NULL, notes->count > 0 ? "Notes" : NULL);
    Node *list = doc_list(section, "notes");
    EACH (note, notes) {
        Node *object = doc_group(list, NULL, NULL);
        doc_field(object, "written_at", NULL, cell_timestamp(note->written_at));
        doc_field(object, "text", NULL, cell_text(note->text));
        doc_line(section, TONE_PLAIN, "%.10s  %s", note->written_at, note->text);
    }
}

void warnings_section(Node *page, const WarningList *warnings) {
    EACH (warning, warnings) {
        doc_warn(page, warning->code, "%s", warning->message);
    }
}
