/* Runs in the notebook. One whose recorder has died reads as interrupted. */
#ifndef DB_RUNS_H
#define DB_RUNS_H

#include "db/transaction.h"
#include "model/run.h"

#define BIT(value) (1U << (value))
/* The runs that stand for a benchmark by themselves: neither controls nor part of a `versus`. */
#define OWN_ROLES (BIT(ROLE_MEASURED) | BIT(ROLE_IMPORTED))

/* A zeroed filter matches every run that is not forgotten, newest first. That goes by the time of
 * recording, since a merge gives high ids to old runs. The runs of a history are found only by
 * their session or label, or among the forgotten. */
typedef struct {
    const char *benchmark;
    const char *label;
    const char *commit;
    const char *tree;
    const char *source_sha256;
    const Definition *definition;
    int64_t experiment_id;
    int64_t session_id;
    int64_t repeats_id;
    int64_t older_than; /* only those recorded before this run */
    unsigned roles;     /* BIT(ROLE_...) of those wanted; 0 for all */
    unsigned statuses;  /* likewise */
    bool with_forgotten;
    bool only_forgotten;
    bool without_discarded; /* leave out the runs of discarded experiments */
    bool without_historic;
    /* Leave out what tests no experiment and either was not asked for by a plain `run`, or repeats
     * a discarded definition. */
    bool without_errands;
    bool without_reference_side;
    bool only_reference_side;
    bool only_of_matrix;
    bool without_tried_sides;  /* of a matrix, unless an experiment kept it or began with it */
    bool without_edits;        /* leave out those with uncommitted edits */
    bool without_changed_code; /* and those during which the code changed */
    bool oldest_first;
    size_t limit; /* 0 for none */
    /* The runs of a replication match only under one of these two, a label or a session. */
    bool with_replications;
    int64_t replicates_id;
} RunFilter;

typedef struct {
    bool with_samples;
    const char *only_metric; /* NULL for every series, which a run with criteria always gets */
} RunDetail;

#define RUN_WITHOUT_SAMPLES ((RunDetail){0})
#define RUN_WITH_SAMPLES ((RunDetail){true})
/* Enough for a verdict on one metric: its series, and of each sample the round and `failed`. */
#define RUN_WITH_METRIC(name) ((RunDetail){true, name})
#define RUN_WITH_TIMES RUN_WITH_METRIC(metric_name(METRIC_WALL))

int db_find_runs(Notebook *notebook, Arena *arena, const RunFilter *filter, IdList *ids,
                 Error *error);
/* The first match, or 0. */
int db_find_run(Notebook *notebook, const RunFilter *filter, int64_t *id, Error *error);
int db_load_run(Notebook *notebook, Arena *arena, int64_t id, RunDetail detail, Run **run,
                Error *error);
/* The experiments that some session measures again. */
int db_list_replicated(Notebook *notebook, Arena *arena, IdList *ids, Error *error);
/* Stores another tool's results whole, and sets the id. Measured runs go through a Recorder. */
int db_insert_run(Notebook *notebook, Run *run, Error *error);
int db_forget_run(Notebook *notebook, int64_t id, bool forgotten, Error *error);

/* The patch from a snapshot's commit to the snapshot, kept when it came with an export. */
int db_load_patch(Notebook *notebook, Arena *arena, const char *snapshot, const char **patch,
                  Error *error);

#endif
