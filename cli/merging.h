/* Taking in the records of an export or of another notebook; docs/notebook.md has the rules. */
#ifndef CLI_MERGING_H
#define CLI_MERGING_H

#include "cli/context.h"
#include "import/source.h"

/* Whether the source is an export or a notebook. */
bool merging_recognises(const Source *source);
/* Merges the rest of an open, unread source in one (nested) transaction, and reports to `page`. */
int merging_import(Context *context, Node *page, Source *source, Error *error);

#endif
