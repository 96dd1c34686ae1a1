#ifndef PAGES_STATUS_PAGE_H
#define PAGES_STATUS_PAGE_H

#include "notebook/status.h"
#include "render/document.h"

/* A line for each benchmark, then the next command for the first. */
void status_page(Node *page, const Project *project, const BenchmarkStatusList *statuses);
/* Says so where the run that stands for now is not quite of the work tree's code. */
void work_tree_section(Node *page, const WorkTreeState *state, int64_t current_id);

#endif
