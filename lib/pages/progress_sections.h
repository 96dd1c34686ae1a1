/* Progress as sections of a report. */
#ifndef PAGES_PROGRESS_SECTIONS_H
#define PAGES_PROGRESS_SECTIONS_H

#include "analysis/standing.h"
#include "render/document.h"

/* "words is 2.40× faster than its baseline". It claims no more than was shown. */
const char *progress_headline(Arena *arena, const Standing *standing);
/* The answer: baseline, now, the speedup with its basis, and the goals. */
void progress_section(Node *page, const Standing *standing);

#endif
