#ifndef PAGES_SHARING_PAGES_H
#define PAGES_SHARING_PAGES_H

#include "notebook/pulling.h"
#include "notebook/pushing.h"
#include "render/document.h"

void page_push(Node *page, const Push *push);
void page_pull(Node *page, const Pull *pull);

#endif
