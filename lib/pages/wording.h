/* Cells and phrases that several pages share. */
#ifndef ANALYSIS_WORDING_H
#define ANALYSIS_WORDING_H

#include "base/format.h"
#include "model/experiment.h"
#include "model/warning.h"
#include "render/document.h"
#include "stats/verdict.h"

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

/* For programs: the value under `value_key`, then "low" and "high". */
void estimate_fields(Node *parent, const char *value_key, Estimate estimate);
/* "notes" in JSON, always. */
void notes_section(Node *page, const NoteList *notes);
void warnings_section(Node *page, const WarningList *warnings);
/* Says so if the baseline has changed as a side effect. */
void baseline_change_line(Node *page, const char *benchmark, int64_t former_id, int64_t id);

#endif
