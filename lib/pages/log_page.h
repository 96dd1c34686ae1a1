#ifndef PAGES_LOG_PAGE_H
#define PAGES_LOG_PAGE_H

#include "db/log.h"
#include "model/experiment.h"
#include "notebook/project.h"
#include "render/document.h"

/* One row for each entry, as "entries". */
int page_log(Project *project, Node *page, const LogEntryList *entries, Error *error);
/* "r7", "e3", or missing. */
Cell cell_note_subject(Arena *arena, const Note *note);

#endif
