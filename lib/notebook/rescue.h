/* The last resort for samples that were measured and could not be stored. */
#ifndef NOTEBOOK_RESCUE_H
#define NOTEBOOK_RESCUE_H

#include "model/run.h"
#include "model/session.h"
#include "notebook/project.h"

/* Writes the runs, which were measured together (the first is the others' control), to a new file
 * that `import` accepts: in the user's state folder, else the temporary one, else the current. */
int rescue_runs(Project *project, SessionRecord session, const RunList *runs, const char **path,
                Error *error);

#endif
