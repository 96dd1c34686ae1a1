#include "pages/wording.h"

#include "base/words.h"

const char *run_display_name(Arena *arena, const Run *run) {
    if (run->id == 0) {
        return run->source_name ? run->source_name : "the file";
    }
    return text_copy(arena, format_id('r', run->id).text);
}

const char *metric_label(const Metric *metric) {
    static const char *const labels[BUILT_IN_COUNT] = {
        [METRIC_WALL] = "wall time", [METRIC_CPU] = "CPU time", [METRIC_MAX_RSS] = "Peak RSS"};
    const char *label =
        metric->origin == ORIGIN_BUILT_IN ? labels[metric - built_in_metrics] : NULL;
    return label ? label : metric->name;
}

CellKind metric_cell_kind(const Metric *metric) {
    if (!metric->unit) {
        return CELL_COUNT;
    }
    if (text_equal(metric->unit, UNIT_NS)) {
        return CELL_DURATION;
    }
    return text_equal(metric->unit, UNIT_BYTES) ? CELL_SIZE : CELL_NUMBER;
}

Cell cell_of_metric(const Metric *metric, double value) {
    return isfinite(value) ? (Cell){metric_cell_kind(metric), .number = value} : cell_missing();
}

const char *left_out_phrase(LeftOut reason) {
    static const char *const phrases[] = {
        [LEFT_OUT_INPUT_CHANGED] = "its input changed",
        [LEFT_OUT_SKIPPED] = "it was skipped",
        [LEFT_OUT_NO_SAMPLE] = "one side has no successful sample",
        [LEFT_OUT_ZERO] = "its time is zero",
        [LEFT_OUT_NO_PAIR] = "no round succeeded on both sides",
    };
    return phrases[reason];
}

const char *untested_phrase(Untested reason) {
    static const char *const phrases[] = {
        [UNTESTED_FAILED] = "the run failed",
        [UNTESTED_RUNNING] = "the run is still being measured",
        [UNTESTED_CODE_CHANGED] = "the code changed while it was being measured",
        [UNTESTED_NOT_REBUILT] = "the program was not rebuilt",
        [UNTESTED_UNFAITHFUL] = "the sides are not the programs that they stand for",
        [UNTESTED_NOTHING_CHANGED] = "nothing has changed",
    };
    return phrases[reason];
}

const char *withheld_phrase(Arena *arena, const Withheld *withheld) {
    switch (withheld->reason) {
    case WITHHELD_OUTPUT_CHANGED:
        return "it is faster, but its output changed";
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

Cell cell_verdict(Verdict verdict) {
    return cell_toned(cell_text(verdict_names[verdict]), verdict_tone(verdict));
}

Cell cell_outcome(Outcome outcome) {
    return cell_toned(cell_text(outcome_names[outcome]), outcome_tone(outcome));
}

Cell cell_formatted(Arena *arena, Formatted formatted) {
    return text_equal(formatted.text, "-") ? cell_missing()
                                           : cell_text(text_copy(arena, formatted.text));
}

Cell cell_speedup_interval(Arena *arena, Estimate speedup) {
    if (isnan(speedup.low) || !text_ends_with(format_speedup(speedup.value).text, "slower")) {
        return cell_formatted(arena, format_interval(speedup.low, speedup.high));
    }
    return cell_text(
        text_printf(arena, "%s slower", format_interval(1 / speedup.high, 1 / speedup.low).text));
}

const char *speedup_phrase(Arena *arena, Estimate speedup) {
    const char *interval = cell_speedup_interval(arena, speedup).text;
    return interval ? text_printf(arena, "%s (%s)", format_speedup(speedup.value).text, interval)
                    : text_copy(arena, format_speedup(speedup.value).text);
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
