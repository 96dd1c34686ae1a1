/* Loads what a page needs from the notebook and writes it. */
#ifndef PAGES_RECORD_PAGES_H
#define PAGES_RECORD_PAGES_H

#include "model/experiment.h"
#include "notebook/project.h"
#include "pages/comparison_page.h"

/* A stored run, with its comparison against its control or its experiment's "before". The JSON is
 * the same for both details. */
int page_run(Project *project, Node *page, const Run *run, PageDetail detail, Error *error);
/* The page of `compare`. */
int page_comparison(Project *project, Node *page, const Comparison *comparison, Error *error);
int page_experiment(Project *project, Node *page, const Experiment *experiment, Error *error);
/* The stored runs of one `versus`, the reference first. */
int page_versus(Project *project, Node *page, const RunList *runs, Error *error);

#endif
