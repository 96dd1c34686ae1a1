/* A comparison as a part of a page. Its runs must live as long as the page. */
#ifndef PAGES_COMPARISON_PAGE_H
#define PAGES_COMPARISON_PAGE_H

#include "analysis/comparison.h"
#include "model/experiment.h"
#include "render/document.h"

typedef enum {
    PAGE_BRIEF, /* as `run` and `import` end */
    PAGE_FULL,  /* as `show` and `compare`; the JSON is the same for both */
} PageDetail;

/* A group for what only a full page shows to people; NULL when nobody would see it. */
Node *page_details(Node *page, PageDetail detail);

/* Which runs these are, and how they were measured. */
void comparison_heading(Node *page, const Comparison *comparison);
/* ", interleaved with r2 (the code of r1, rebuilt), 20 rounds", to follow the name of `after`. */
const char *comparison_pairing_phrase(Arena *arena, const Comparison *comparison);
/* Every key of `compare`, and for people the table of cases, what it means and what to do next.
 * Passes on the warnings. Returns the table of cases for programs. */
Node *comparison_section(Node *page, const Comparison *comparison, PageDetail detail);
/* What the parts of the prediction must really have gained, if it was tested. */
void comparison_parts_section(Node *page, const Comparison *comparison, const PartList *parts);

#endif
