#ifndef PAGES_IMPORT_PAGE_H
#define PAGES_IMPORT_PAGE_H

#include "notebook/importing.h"
#include "render/document.h"

/* What `import` took in: one run in brief, or a list of runs and what each merge added. */
int page_import(Project *project, Node *page, const ImportedFileList *files, Error *error);
/* What a merge from `name` added, and what that changes here. */
void merge_section(Node *page, const char *name, const Merge *merge);
/* A count for programs; unless it is 0, also a phrase such as "2 runs" in `news`. */
void count_field(Node *page, StringList *news, const char *key, const char *noun, size_t count);

#endif
