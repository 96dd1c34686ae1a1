/* A matrix: its sides from best to worst, the fresh rounds, and how to adopt the winner. */
#ifndef PAGES_MATRIX_PAGE_H
#define PAGES_MATRIX_PAGE_H

#include "model/run.h"
#include "notebook/project.h"
#include "render/document.h"

/* As `run --matrix` ends. `run` is any of its runs. */
int page_matrix(Project *project, Node *page, const Run *run, Error *error);
/* "matrix", if the run is a side of one. It may be NULL. */
int matrix_section(Project *project, Node *page, const Run *run, Error *error);
/* "matrices": the benchmark's latest, if it has any. */
int matrices_section(Project *project, Node *page, const char *benchmark, Error *error);
/* How to make this side of a matrix the benchmark's definition, unless it is that already. */
int matrix_adoption_lines(Project *project, Node *page, const Run *side, Error *error);

#endif
