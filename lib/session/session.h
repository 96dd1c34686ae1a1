/* Any number of sides, measured in shared rounds and each stored as a run. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "analysis/stopping.h"
#include "db/benchmarks.h"
#include "model/session.h"
#include "session/request.h"
#include "workspace/preparation.h"

/* For a session that asks something else than how each side compares with the first. Zeroed, it
 * does not. */
typedef struct {
    size_t comparisons;                                           /* that share the level */
    bool (*is_settled)(const void *context, const RunList *runs); /* asked at each look */
    const void *context;
} Question;

typedef struct {
    Project *project;
    Workspace workspace;
    SessionKind kind;
    int64_t replicates_id; /* the experiment that it measures again, or 0 */
    Sampling sampling;
    StoppingAim aim;
    Question question;
    HistoryMark history;
    Criteria criteria;
    SideList sides;      /* with several, the first is the others' reference */
    const Run *earlier;  /* see Rounds */
    const Run *repeated; /* with its samples: the stored run that the first side repeats, or NULL */
    const Benchmark *benchmark; /* to remember; NULL for none */
    const char *no_control; /* why an experiment's run has none, to say unless it fails here too */
    /* A failure before the first whole round, other than of --verify, leaves no record. */
    bool is_tentative;
    bool drops_broken;    /* a side that does not build or run leaves, and the others go on */
    bool is_heats;        /* of a matrix: sides drop out as analysis/heats.h says */
    RunList absent;       /* of sides that left, to be stored as failed after the others */
    bool may_skip_rounds; /* where the change is seen not to touch the command */

    BrokenSideList broken; /* those that left */
    RunList stored;        /* the result: the runs that are in the notebook, complete or not */
    bool refused; /* consent is lacking, or a metric that the criteria name; nothing is kept */
    bool rescued; /* samples went to a file, because the notebook failed */
    /* A check leaves no record of this, nor of a base that fails before the first whole round. */
    bool skipped_rounds;
    bool owns_no_case;     /* it failed only since other shards have all the cases of its harness */
    bool base_lacks_cases; /* its definition does not fit today's, so it has no side */
    const char *broken_case; /* in whose warm-up the first side failed, or NULL */
} Session;

/* A side in the work tree, with its cases spelt out. Nothing is read or run yet. */
int session_plan_side(Project *project, const Definition *definition, Side **side, Error *error);

/* Signals are caught from here on. `definition` decides whether progress is shown. */
void session_open(Session *session, Project *project, const Definition *definition);
/* As sides_prepare; `failed` may be NULL. */
int session_prepare(Session *session, Side **failed, Error *error);
/* After session_record failed and stored nothing, as with `is_tentative`: if one side was at fault,
 * it joins `broken`, and the others are released, to be prepared and given runs again. */
bool session_drop_culprit(Session *session, const Error *error);
/* After a failure that came of mounting the copies, with nothing stored: the sides are released, to
 * be prepared and given runs again. */
bool session_gives_up_mounts(Session *session);
/* The record of a side that left, with its failure. It is not stored yet. */
Run *session_run_of_broken(const Session *session, const BrokenSide *broken, const char *benchmark,
                           RunRole role);
/* That of the last side, or NULL when nothing was stored. */
Run *session_last_stored(const Session *session);
/* Releases the sides and empties the list, so that others can be prepared. */
void session_drop_sides(Session *session);
void session_close(Session *session);
/* After a failure: if it came of a signal, says so. Returns -1. */
int session_fail(Error *error);

#endif
