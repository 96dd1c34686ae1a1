/* What a reader should know before trusting a comparison. */
#ifndef PAGES_COMPARISON_WARNINGS_H
#define PAGES_COMPARISON_WARNINGS_H

#include "analysis/comparison.h"

/* About the pair; each run's own are in Run.warnings. */
WarningList comparison_warnings(Arena *arena, const Comparison *comparison);
/* Adds the warning, if there is noise. */
void noise_warn(Arena *arena, WarningList *warnings, const Noise *noise);
/* `side` names the run on which the slow executions weigh. */
const char *tail_message(Arena *arena, double speedup, double total_ratio, const char *side);

#endif
