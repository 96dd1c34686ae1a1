/* The figures that `watch` read. Nothing for any other run. */
#ifndef PAGES_STREAM_SECTIONS_H
#define PAGES_STREAM_SECTIONS_H

#include "model/run.h"
#include "render/document.h"

/* The running figures of each metric ("metrics" in JSON). */
void streams_table(Node *page, const Run *run);
/* For people: its percentiles, and the stretches that stand for it in a comparison. */
void streams_details_section(Node *page, const Run *run);
/* Makes the means of those stretches the page's CSV. */
void streams_csv(Node *page, const Run *run);
/* For people: what the verdict is about, and the figures that it is not about. */
void streams_comparison_section(Node *page, const Run *before, const Run *after);

#endif
