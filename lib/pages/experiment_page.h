/* One experiment as a page. All that is given must live as long as the page. */
#ifndef PAGES_EXPERIMENT_PAGE_H
#define PAGES_EXPERIMENT_PAGE_H

#include "analysis/comparison.h"
#include "model/experiment.h"
#include "render/document.h"

/* One run of the experiment, judged by itself. */
typedef struct {
    int64_t run_id;
    const char *code; /* in words */
    int64_t attempt;
    RunStatus status;
    bool forgotten;
    Estimate speedup;
    Outcome outcome;
} Trial;

typedef struct {
    const Experiment *experiment;
    const Run *before;            /* NULL when it has no such run */
    const Comparison *comparison; /* the one that gives the outcome, or NULL */
    LIST(Trial) trials;           /* oldest first */
    NoteList notes;
} ExperimentFacts;

void experiment_page(Node *page, const ExperimentFacts *facts);

#endif
