/* What the user writes into the notebook: hypotheses, conclusions and notes. */
#ifndef NOTEBOOK_EXPERIMENTS_H
#define NOTEBOOK_EXPERIMENTS_H

#include "notebook/before.h"
#include "notebook/reverting.h"

typedef struct {
    Experiment experiment; /* the caller gives its text, parts, criteria, and `expect` or NaN */
    Before before;
    Experiment *closed; /* the one that was open until now, or NULL */
} Opening;

/* `before_ref` may be NULL, as for before_choose. */
int experiment_open(Project *project, const char *before_ref, Opening *opening, Error *error);

typedef struct {
    const char *named; /* NULL for the open experiment */
    Decision decision;
    const char *text; /* or NULL */
    bool reverts;     /* which can also be asked of one that was discarded earlier */

    Experiment *experiment; /* these two are the result */
    Reversal reversal;
} Conclusion;

/* Where reverting is refused, nothing is decided. */
int experiment_conclude(Project *project, Conclusion *conclusion, Error *error);
/* About a REF; with NULL, about the open experiment, else the last run. */
int note_add(Project *project, const char *about, const char *text, Note *note, Error *error);

#endif
