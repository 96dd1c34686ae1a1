/* What the user writes into the notebook: hypotheses, conclusions and notes. */
#ifndef NOTEBOOK_EXPERIMENTS_H
#define NOTEBOOK_EXPERIMENTS_H

#include "notebook/before.h"

typedef struct {
    Experiment experiment; /* the caller gives its text, parts, criteria, and `expect` or NaN */
    Before before;
    Experiment *closed; /* the one that was open until now, or NULL */
} Opening;

/* `before_ref` may be NULL, as for before_choose. */
int experiment_open(Project *project, const char *before_ref, Opening *opening, Error *error);
/* Decides the experiment that is `named`, or with NULL the open one. `text` may be NULL. */
int experiment_conclude(Project *project, const char *named, Decision decision, const char *text,
                        Experiment **experiment, Error *error);
/* About a REF; with NULL, about the open experiment, else the last run. */
int note_add(Project *project, const char *about, const char *text, Note *note, Error *error);

#endif
