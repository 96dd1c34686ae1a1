/* What a comparison means, what to know before trusting it, and what to do next. */
#ifndef PAGES_COMPARISON_SENTENCES_H
#define PAGES_COMPARISON_SENTENCES_H

#include "analysis/two_modes.h"
#include "render/document.h"

const char *comparison_output_sentence(const Comparison *comparison); /* "" if it was not checked */
void comparison_outcome_lines(Node *page, const Comparison *comparison);
/* Says why, where a case's two medians and its speedup point opposite ways. */
void comparison_medians_line(Node *page, const Comparison *comparison);
/* `is_fresh` is as in next_steps.h. */
void comparison_advice_lines(Node *page, const Comparison *comparison, bool is_fresh);

/* About the pair; each run's own are in Run.warnings. */
WarningList comparison_warnings(Arena *arena, const Comparison *comparison);
/* These two add their warning, if there is cause. */
void noise_warn(Arena *arena, WarningList *warnings, const Noise *noise);
void two_modes_warn(Arena *arena, WarningList *warnings, const TwoModes *found);
/* `side` names the run on which the slow executions weigh. */
const char *tail_message(Arena *arena, double speedup, double total_ratio, const char *side);

#endif
