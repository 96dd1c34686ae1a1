/* What the user changes about a definition. */
#ifndef NOTEBOOK_AMENDING_H
#define NOTEBOOK_AMENDING_H

#include "notebook/project.h"

/* A zeroed Amendment changes nothing. Paths are as seen from the project's folder. */
typedef struct {
    bool given[SETTING_COUNT];
    Definition settings; /* one that is given and has no value is cleared */
    StringList command;  /* words, or one line to split; empty keeps the command */
    bool of_file;        /* it amends the definition in benchbook.json, whatever the notebook has */
} Amendment;

int definition_amend(Project *project, const Amendment *amendment, Definition *definition,
                     Error *error);

#endif
