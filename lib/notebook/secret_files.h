/* Whether a file looks like a secret. It errs towards yes: `git add` corrects it. */
#ifndef NOTEBOOK_SECRET_FILES_H
#define NOTEBOOK_SECRET_FILES_H

#include <stdbool.h>

/* By its path from the top of the work tree, or by its contents. */
bool file_looks_secret(const char *path, const char *contents);

#endif
