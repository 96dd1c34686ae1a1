/* The experiments one by one, and (ledger_summary.c) what they add up to. */
#ifndef PAGES_LEDGER_PAGES_H
#define PAGES_LEDGER_PAGES_H

#include "analysis/ledger.h"
#include "render/document.h"

/* "experiments" for programs, and a notebook page for each for people. Returns the table. */
Node *ledger_section(Node *page, const Ledger *ledger);

/* The kept steps and how the predictions have fared ("kept" and "predictions" in JSON).
 * `needed` is the speedup that the goals still need, or NaN. */
void ledger_summary_section(Node *page, const Ledger *ledger, const Progress *progress,
                            double needed);
/* The speedup over the baseline from experiment to experiment, with the goals as lines. */
void ledger_chart(Node *page, const Ledger *ledger, const Progress *progress,
                  const GoalStatusList *goals);

#endif
