/* The notebook: one SQLite file.
 * - Opening and reading never create it, and change it only to finish the record of a run whose
 *   process was killed, or to note an experiment's commit. A notebook that is not there reads as
 * empty.
 * - The first write creates the file and its folder, and migrates an older one.
 * - A foreign, damaged or newer file is refused untouched.
 * - Records are loaded into the arena that the caller passes. An absent record is NULL or id 0,
 *   and no error. */
#ifndef DB_NOTEBOOK_H
#define DB_NOTEBOOK_H

#include "db/transaction.h"

int db_open(const char *path, Notebook **notebook, Error *error);
void db_close(Notebook **notebook);
const char *db_path(const Notebook *notebook);
bool db_exists(const Notebook *notebook);
/* Whether `path` is another name for this notebook's file. */
bool db_is_file(const Notebook *notebook, const char *path);
/* Whether a file that starts with these bytes is an SQLite database. */
bool db_looks_like_database(const void *bytes, size_t length);
/* What SQLite's integrity and foreign key checks find; empty when all is well. */
int db_check_integrity(Notebook *notebook, Arena *arena, StringList *problems, Error *error);

#endif
