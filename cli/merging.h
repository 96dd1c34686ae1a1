/* Taking in the records of an export or of another notebook; docs/notebook.md has the rules. */
#ifndef CLI_MERGING_H
#define CLI_MERGING_H

#include "cli/context.h"
#include "import/source.h"

/* Whether a file that starts with these bytes is an export or a notebook. */
bool merging_recognises(const char *head, size_t length);
/* Merges the rest of an open, unread source in one (nested) transaction, and reports to `page`.
 * `path` is the file as the user named it, or "-". */
int merging_import(Context *context, Node *page, Source *source, const char *path, Error *error);

#endif
