#ifndef PAGES_BASELINE_PAGE_H
#define PAGES_BASELINE_PAGE_H

#include "notebook/project.h"
#include "render/document.h"

/* The benchmark's baseline with its times, and those before it. */
int page_baseline(Project *project, Node *page, const char *benchmark, Error *error);

#endif
