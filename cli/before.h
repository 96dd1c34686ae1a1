/* What a new experiment is measured against. */
#ifndef CLI_BEFORE_H
#define CLI_BEFORE_H

#include "cli/context.h"
#include "model/experiment.h"
#include "model/run.h"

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
int before_choose(Context *context, const char *named, Before *before, Error *error);
/* Says how the work tree differs from it, so that a wrong choice is seen at once. */
void before_describe(Context *context, Node *page, const Before *before);
/* For a discarded experiment whose definition is still remembered: how to get the old one back. */
int before_describe_return(Context *context, const Experiment *experiment, Error *error);

#endif
