/* The page of `doctor`. */
#ifndef PAGES_DIAGNOSIS_PAGE_H
#define PAGES_DIAGNOSIS_PAGE_H

#include "model/checkup.h"
#include "render/document.h"

void diagnosis_page(Node *page, const Checkup *checkup);

#endif
