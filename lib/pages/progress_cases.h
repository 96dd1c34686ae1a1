/* Progress case by case. */
#ifndef PAGES_PROGRESS_CASES_H
#define PAGES_PROGRESS_CASES_H

#include "analysis/progress.h"
#include "render/document.h"

/* Each case at the baseline and now, with its response-time class. Returns the table of "cases". */
Node *progress_cases_section(Node *page, const Progress *progress);
/* Each case's chained speedup with its interval. Nothing on another basis. */
void progress_chained_chart(Node *page, const Progress *progress);

#endif
