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
CellKind metric_cell_kind(const Metric *metric);
Cell cell_of_metric(const Metric *metric, double value);

/* These three give NULL where there is no such reason. */
const char *left_out_phrase(LeftOut reason);
const char *untested_phrase(Untested reason);
const char *withheld_phrase(Arena *arena, const Withheld *withheld);

Tone verdict_tone(Verdict verdict);
Tone outcome_tone(Outcome outcome);
Cell cell_verdict(Verdict verdict);
Cell cell_outcome(Outcome outcome);
/* Missing where the figure is unknown. */
Cell cell_formatted(Arena *arena, Formatted formatted);
/* The interval that goes beside cell_speedup: for "1.25× slower", "1.22-1.28 slower". */
Cell cell_speedup_interval(Arena *arena, Estimate speedup);
/* "2.40× (2.33-2.47)", "1.25× slower (1.22-1.28 slower)", or without an interval "2.40×". */
const char *speedup_phrase(Arena *arena, Estimate speedup);
const char *against_baseline_command(Arena *arena, const char *benchmark);

/* For programs: the value under `value_key`, then "low" and "high". */
void estimate_fields(Node *parent, const char *value_key, Estimate estimate);
/* "notes" in JSON, always. */
void notes_section(Node *page, const NoteList *notes);
void warnings_section(Node *page, const WarningList *warnings);
/* Says so if the baseline has changed as a side effect. */
void baseline_change_line(Node *page, const char *benchmark, int64_t former_id, int64_t id);

#endif
