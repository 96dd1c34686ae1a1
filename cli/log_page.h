#ifndef CLI_LOG_PAGE_H
#define CLI_LOG_PAGE_H

#include "cli/context.h"
#include "db/log.h"

/* One row for each entry, as "entries". */
int page_log(Context *context, Node *page, const LogEntryList *entries, Error *error);

#endif
