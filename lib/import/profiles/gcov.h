/* What gcov's two formats share. It counts executions, so its functions have calls but no shares.
 * Lines and functions that never ran are left out. */
#ifndef IMPORT_PROFILES_GCOV_H
#define IMPORT_PROFILES_GCOV_H

#include "import/profiles/formats.h"

int gcov_add_function(Tally *tally, const char *name, double calls, Error *error);
int gcov_add_line(Tally *tally, const char *file, double number, double count, Error *error);
/* A line of a template or a header comes once for each use, and those with as many branches add
 * up. */
int gcov_add_branches(Tally *tally, const char *file, double number, const NumberList *taken,
                      Error *error);
void gcov_settle(Tally *tally);

#endif
