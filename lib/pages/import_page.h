#ifndef PAGES_IMPORT_PAGE_H
#define PAGES_IMPORT_PAGE_H

#include "notebook/importing.h"
#include "render/document.h"

/* What `import` took in: one run in brief, or a list of runs and what each merge added. */
int page_import(Project *project, Node *page, const ImportedFileList *files, Error *error);

#endif
