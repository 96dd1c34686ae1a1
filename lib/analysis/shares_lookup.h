/* From the name that a user typed to a share.
 * - A region wins over a function; "function:NAME" and "region:NAME" choose.
 * - "lookup" is every region of that name, inside whichever others.
 * - A function needs no namespace, return type, parameters or compiler's suffix. */
#ifndef ANALYSIS_SHARES_LOOKUP_H
#define ANALYSIS_SHARES_LOOKUP_H

#include "analysis/shares.h"
#include "base/error.h"

/* Gives each part that has a name its full name and shares; others are left alone. An unknown or
 * ambiguous name, and parts that overlap, are ERROR_USAGE. */
int shares_resolve(Shares *shares, PartList *parts, Error *error);
/* "parse (40%), sort (12%)". */
const char *shares_list(Arena *arena, const ShareList *shares);

#endif
