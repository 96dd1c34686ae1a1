/* Cells and phrases that several pages share. */
#ifndef PAGES_WORDING_H
#define PAGES_WORDING_H

#include "analysis/comparison_outcome.h"
#include "base/format.h"
#include "model/experiment.h"
#include "render/document.h"

/* "r7", or the name of a result file that is not in the notebook. */
const char *run_display_name(Arena *arena, const Run *run);
/* "wall time", "CPU time", or the name that users give it. */
const char *metric_label(const Metric *metric);
/* The same, to begin a sentence. */
const char *metric_label_first(Arena *arena, const Metric *metric);
/* The key of a value: "before_ns" for a time, else "before". */
const char *metric_key(Arena *arena, const Metric *metric, const char *name);
CellKind metric_cell_kind(const Metric *metric);
Cell cell_of_metric(const Metric *metric, double value);
const char *value_phrase(Arena *arena, const Metric *metric, double value);
Cell cell_range(Arena *arena, const Metric *metric, const Summary *summary);

/* These three give NULL where there is no such reason. */
const char *left_out_phrase(LeftOut reason);
const char *untested_phrase(Untested reason);
const char *withheld_phrase(Arena *arena, const Metric *metric, const Withheld *withheld);

Tone verdict_tone(Verdict verdict);
Tone outcome_tone(Outcome outcome);
/* A time is faster or slower, and anything else better or worse. */
const char *verdict_word(const Metric *metric, Verdict verdict);
Cell cell_verdict(const Metric *metric, Verdict verdict);
/* For a figure that has no interval. */
Formatted format_speedup_in(const Metric *metric, double speedup);
/* An estimate, in the direction of its interval and as finely as that calls for: "1.004×",
 * "1.25× slower", but "0.83×" where the interval holds 1. */
const char *estimate_phrase(Arena *arena, const Metric *metric, Estimate speedup);
Cell cell_estimate(Arena *arena, const Metric *metric, Estimate speedup);
/* "1.25×" for 0.8 too, to go before a word that gives the direction. */
Formatted factor_either_way(Estimate speedup);
/* Its text is NULL without a prediction. */
Cell cell_prediction(Arena *arena, double expect);
Cell cell_outcome(Outcome outcome);
/* Its name, and that the gain is real where only the prediction is open. */
const char *outcome_phrase(Outcome outcome, Verdict verdict, const Withheld *withheld);
/* Missing where the figure is unknown. */
Cell cell_formatted(Arena *arena, Formatted formatted);
/* The interval that goes beside cell_estimate: for "1.25× slower", "1.22-1.28 slower". */
Cell cell_speedup_interval(Arena *arena, const Metric *metric, Estimate speedup);
/* "2.40× (2.33-2.47)", "1.25× slower (1.22-1.28 slower)", or without an interval "2.40×". */
const char *speedup_phrase(Arena *arena, const Metric *metric, Estimate speedup);
/* The same, or without a factor the verdict; then "in peak RSS", unless it is wall time. */
const char *result_phrase(Arena *arena, const Metric *metric, Estimate speedup, Verdict verdict);
/* What became of the value itself: "20% less", "3.00× as much". */
const char *amount_phrase(Arena *arena, const Metric *metric, double speedup);
/* The same, but "20% less time" for a time, and NULL without a factor. */
const char *change_phrase(Arena *arena, const Metric *metric, double speedup);
const char *against_baseline_command(Arena *arena, const char *benchmark);

/* For programs: the value under `value_key`, then "low" and "high". */
void estimate_fields(Node *parent, const char *value_key, Estimate estimate);
/* "notes" in JSON, always. */
void notes_section(Node *page, const NoteList *notes);
void warnings_section(Node *page, const WarningList *warnings);
/* Says so if the baseline has changed as a side effect. */
void baseline_change_line(Node *page, const char *benchmark, int64_t former_id, int64_t id);

#endif
