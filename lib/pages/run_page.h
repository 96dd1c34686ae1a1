/* One run as a page. All that is given must live as long as the page. */
#ifndef PAGES_RUN_PAGE_H
#define PAGES_RUN_PAGE_H

#include "model/experiment.h"
#include "model/profile.h"
#include "pages/comparison_page.h"

/* A run with its samples, and what the notebook knows about it. */
typedef struct {
    const Run *run;
    const Comparison *comparison; /* NULL without a control or a "before" */
    PartList parts;               /* of its experiment's prediction */
    bool is_baseline;
    int64_t controls_id; /* the run that it is the control of */
    NoteList notes;
    ProfileList profiles;
} RunFacts;

void run_page(Node *page, const RunFacts *facts, PageDetail detail);

#endif
