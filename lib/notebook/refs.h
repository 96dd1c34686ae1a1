/* REFs: r7, e3, baseline, last, a label, the start of a unique id, or a git revision, tried in that
 * order. With -b, all but numbers and ids stay within that benchmark. Without it, `last` is the
 * notebook's newest run, and the others prefer the default benchmark. */
#ifndef NOTEBOOK_REFS_H
#define NOTEBOOK_REFS_H

#include "model/run.h"
#include "notebook/project.h"

typedef struct {
    int64_t run_id;        /* 0 for an experiment or a revision that has no run */
    int64_t experiment_id; /* only when the text named one; run_id is then its latest run */
    bool is_revision;
    Code code; /* of the revision */
} Ref;

/* `benchmark`, if not NULL, acts like -b. An unknown REF is ERROR_USAGE. Opens the notebook. */
int ref_resolve(Project *project, const char *benchmark, const char *text, Ref *ref, Error *error);
/* Fails, saying how to get one, when the REF that was typed as `text` has no run. */
int ref_require_run(const Ref *ref, const char *text, Error *error);
/* The run that the REF means, with its samples. It is an error when there is none. */
int ref_load_run(Project *project, const char *text, Run **run, Error *error);
/* The same for a REF that is resolved already. */
int ref_load(Project *project, const Ref *ref, const char *text, Run **run, Error *error);
/* Whether it is rN, eN, `baseline` or `last`. */
bool ref_is_reserved(const char *text);
/* Refuses a label that would read as another kind of REF. */
int ref_check_label(const char *label, Error *error);

#endif
