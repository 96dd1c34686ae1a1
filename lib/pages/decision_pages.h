/* The pages of `hypothesis` and `conclude`. */
#ifndef PAGES_DECISION_PAGES_H
#define PAGES_DECISION_PAGES_H

#include "notebook/experiments.h"
#include "render/document.h"

/* Says how the work tree differs from the "before", so that a wrong choice is seen at once. */
int page_opening(Project *project, Node *page, const Opening *opening, Error *error);
int page_conclusion(Project *project, Node *page, const Conclusion *conclusion, Error *error);

#endif
