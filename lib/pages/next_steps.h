/* What to do about a result that is open, or that could be luck. */
#ifndef PAGES_NEXT_STEPS_H
#define PAGES_NEXT_STEPS_H

#include "analysis/comparison.h"
#include "model/gate_rules.h"
#include "render/document.h"

/* A page that follows the measuring `is_fresh`, and names options to add to what was just typed.
 * A later one gives a whole command. */
void next_step_lines(Node *page, const Comparison *comparison, bool is_fresh);
/* For a gate with undecided cases in a controlled comparison: a
 * clause such as "about 300 rounds (2 minutes) would settle it: measure again with -n 300". */
const char *undecided_advice(Arena *arena, const Comparison *comparison, const GateRules *rules);

#endif
