/* What a new experiment is measured against. */
#ifndef NOTEBOOK_BEFORE_H
#define NOTEBOOK_BEFORE_H

#include "model/experiment.h"
#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    const char *benchmark; /* NULL: whichever is run next */
    const Run *run;   /* without its samples; NULL for a revision, or the first run to follow */
    bool is_revision; /* one that was never measured */
    Code code;        /* of the run or the revision */
    Code work_tree;
    const Definition *remembered; /* the benchmark's, or NULL */
} Before;

/* The REF in `named`, or with NULL the default: the benchmark's latest complete run of the code in
 * the work tree; else its latest that is neither a control nor part of a discarded experiment. */
int before_choose(Project *project, const char *named, Before *before, Error *error);
/* The files in which the work tree differs from it; false when that cannot be known. */
bool before_differs_in(Project *project, const Before *before, StringList *paths);
/* `*old` is NULL unless the benchmark still has the definition that this experiment discarded. */
int before_find_way_back(Project *project, const Experiment *experiment,
                         const Definition **discarded, const Definition **old, Error *error);

#endif
