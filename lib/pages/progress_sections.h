/* Progress as sections of a report, overall and case by case. */
#ifndef PAGES_PROGRESS_SECTIONS_H
#define PAGES_PROGRESS_SECTIONS_H

#include "analysis/progress.h"
#include "analysis/standing.h"
#include "render/document.h"

/* "words is 2.40× faster than its baseline". It claims no more than was shown. */
const char *progress_headline(Arena *arena, const Standing *standing);
/* The answer: baseline, now, the speedup with its basis, and the goals. */
void progress_section(Node *page, const Standing *standing);

/* Each case at the baseline and now, with its response-time class. Returns the table of "cases". */
Node *progress_cases_section(Node *page, const Progress *progress);
/* Each case's chained speedup with its interval. Nothing on another basis. */
void progress_chained_chart(Node *page, const Progress *progress);

#endif
