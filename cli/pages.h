/* Loads what a page needs from the notebook and has analysis/ write it. */
#ifndef CLI_PAGES_H
#define CLI_PAGES_H

#include "cli/context.h"
#include "model/experiment.h"
#include "model/run.h"
#include "pages/comparison_page.h"

/* A stored run, with its comparison against its control or its experiment's "before". The JSON is
 * the same for both details. */
int page_run(Context *context, Node *page, const Run *run, PageDetail detail, Error *error);
/* The page of `compare`. */
int page_comparison(Context *context, Node *page, const Comparison *comparison, Error *error);
int page_experiment(Context *context, Node *page, const Experiment *experiment, Error *error);
/* The stored runs of one `versus`, the reference first. */
int page_versus(Context *context, Node *page, const RunList *runs, Error *error);

#endif
