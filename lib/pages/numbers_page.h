#ifndef PAGES_NUMBERS_PAGE_H
#define PAGES_NUMBERS_PAGE_H

#include "import/numbers.h"
#include "render/document.h"

/* The page of `mean`. */
void numbers_page(Node *page, const Numbers *numbers);

#endif
