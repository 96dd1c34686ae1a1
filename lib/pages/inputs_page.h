/* The pages of `inputs`. */
#ifndef PAGES_INPUTS_PAGE_H
#define PAGES_INPUTS_PAGE_H

#include "db/benchmarks.h"
#include "render/document.h"

void input_sets_page(Node *page, const InputSetList *sets);
void input_set_page(Node *page, const InputSet *set);

#endif
