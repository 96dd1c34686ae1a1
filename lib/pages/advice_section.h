#ifndef PAGES_ADVICE_SECTION_H
#define PAGES_ADVICE_SECTION_H

#include "analysis/advice.h"
#include "render/document.h"

/* "advice" and "reasons". `comparison` is NULL where no run has tested the experiment. */
void advice_keys(Node *page, const Comparison *comparison);
/* For people, while the experiment is open. */
void advice_line(Node *page, const Comparison *comparison);

#endif
