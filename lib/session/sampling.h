/* The rounds of a session while they are being taken, and the keeping of one sample. */
#ifndef SESSION_SAMPLING_H
#define SESSION_SAMPLING_H

#include "measure/progress.h"
#include "model/shard.h"
#include "workspace/workspace.h"

typedef struct {
    size_t count;     /* rounds; 0 when not fixed */
    size_t fewest;    /* before the budget may end it */
    double budget_ns; /* for each case of a lone side, else for all rounds; infinite for none */
    uint64_t seed;
} Pace;

/* None is called while a sample is being timed. */
typedef struct {
    void *context;
    void (*moved)(void *context, Position position);
    /* Once the sides have warmed up; failing it stops the measuring. */
    int (*warmed_up)(void *context, Error *error);
    /* After each sample that succeeded. */
    void (*sampled)(void *context, size_t side, size_t case_index);
    /* Once every side has a sample of each case, or a lone side of one more case. */
    int (*first_sampled)(void *context, bool has_all_cases, Error *error);
    /* After each whole round of several sides. */
    bool (*is_enough)(void *context, size_t rounds);
} Observer;

typedef struct Batches Batches;

/* The state of slicing.h. */
typedef struct {
    bool was_begun;
    bool is_on;
    bool is_in_doubt;
    bool last_was_sliced;
    size_t plain; /* rounds of each kind so far */
    size_t sliced;
    size_t next_review;
} Slicing;

typedef struct {
    Workspace *workspace;
    Executor *executor; /* the workspace's */
    SideList sides;     /* their runs get samples, output states and warnings */
    const Run *earlier; /* a stored run whose output the first side should match, or NULL */
    Pace pace;
    Observer observer;
    const char *valgrind; /* NULL unless instructions are simulated */
    int32_t layout;       /* of the round that is being taken, as in Sample */
    bool verify_failed;
    const char *warming;      /* the case that the first side is warming up, or NULL */
    StringList chosen_cases;  /* the patterns of --case */
    const CaseOwners *owners; /* as in Sampling */
    bool owns_no_case;
    Batches *batches; /* NULL without a harness */
    Slicing slicing;
} Rounds;

/* Keeps an execution as the case's next sample, and explains it if it failed. */
int rounds_keep(Rounds *rounds, Side *side, size_t case_index, const Execution *execution,
                const char *what, Error *error);
/* Gives the exit status, or -1. Only an execution that fails is kept. */
int rounds_execute_untimed(Rounds *rounds, Side *side, size_t case_index, OutputSink sink,
                           Error *error);
/* Returns -1, having put the side's title before the error where there are several sides. */
int rounds_blame(const Rounds *rounds, Side *side, Error *error);

#endif
