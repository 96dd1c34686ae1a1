/* A hypothesis and what became of it. The outcome is not here: it is derived from the runs. */
#ifndef MODEL_EXPERIMENT_H
#define MODEL_EXPERIMENT_H

#include "model/criteria.h"
#include "model/provenance.h"

/* One `--part` of a prediction by Amdahl's law. */
typedef struct {
    const char *name; /* the function or region; NULL when the fraction was typed */
    double fraction;  /* over several cases, the mean */
    double speedup;
    const char *source; /* where a named part's share came from, in words */
    StringList shares;  /* a named part's own in each case: CASE=FRACTION, or CASE=? */
} Part;

typedef LIST(Part) PartList;

typedef enum {
    DECISION_NONE,
    DECISION_KEEP,
    DECISION_DISCARD,
} Decision;

extern const char *const decision_names[3]; /* NULL, "keep", "discard" */

typedef struct {
    int64_t id;
    const char *uid;
    const char *benchmark; /* NULL while it waits for the notebook's first run */
    const char *text;
    const char *author;
    double expect; /* NaN without a prediction */
    PartList parts;
    Criteria criteria;         /* what it has in place of the benchmark's */
    int64_t before_id;         /* 0 until the first run follows, or when before_commit is set */
    const char *before_commit; /* a revision that was never measured */
    const char *opened_at;
    const char *closed_at; /* NULL while open */
    Decision decision;
    const char *conclusion;
    const char *landed_commit; /* as last seen; notebook/landing.h has today's */
} Experiment;

typedef LIST(Experiment *) ExperimentList;

/* A remark on a run, an experiment, or with neither id, the benchmark. */
typedef struct {
    int64_t id;
    const char *uid;
    const char *benchmark;
    int64_t run_id;
    int64_t experiment_id;
    const char *text;
    const char *written_at;
} Note;

typedef LIST(Note) NoteList;

#endif
