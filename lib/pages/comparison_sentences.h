/* What a comparison means, and what to do next. */
#ifndef PAGES_COMPARISON_SENTENCES_H
#define PAGES_COMPARISON_SENTENCES_H

#include "analysis/comparison.h"
#include "render/document.h"

const char *comparison_output_sentence(const Comparison *comparison); /* "" if it was not checked */
void comparison_outcome_lines(Node *page, const Comparison *comparison);
void comparison_advice_lines(Node *page, const Comparison *comparison);

#endif
