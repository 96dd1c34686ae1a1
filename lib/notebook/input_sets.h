/* Named sets of inputs. */
#ifndef NOTEBOOK_INPUT_SETS_H
#define NOTEBOOK_INPUT_SETS_H

#include "db/benchmarks.h"
#include "notebook/project.h"

/* The names and paths of the definition's set; none when it names no set. */
int input_set_of(Project *project, const Definition *definition, FileList *files, Error *error);
/* These two give each file its present size and hash. `texts` are "[NAME=]PATH". */
int input_set_load(Project *project, const char *name, InputSet *found, Error *error);
int input_set_define(Project *project, const char *name, const StringList *texts, InputSet *set,
                     Error *error);

#endif
