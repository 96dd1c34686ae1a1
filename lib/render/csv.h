/* A spreadsheet runs a cell that starts with =, +, - or @. Such text is written after an
 * apostrophe; so is text that already looks guarded, which makes the guard reversible. */
#ifndef RENDER_CSV_H
#define RENDER_CSV_H

#include <stdio.h>

/* The text that a field was before it was guarded; lent from `field`. */
const char *csv_unguard(const char *field);

#endif
