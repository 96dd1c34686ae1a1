/* Takes the samples. One side is measured case after case. Several sides are measured in rounds:
 * each round executes every case once on each side, the sides in a fresh random order.
 *
 * The first failure ends the measuring; the samples so far stay in the runs, the failed one too. */
#ifndef MEASURE_ROUNDS_H
#define MEASURE_ROUNDS_H

#include "measure/executor.h"

typedef struct {
    const char *title; /* in messages, when there are several sides */
    Stage stage;
    Run *run; /* has the plan's cases; gets samples, regions, output states and warnings */
    const Run *earlier; /* for a lone side: a stored run whose output it should match, or NULL */
    Turn *turns;
} Side;

typedef struct {
    size_t count;     /* rounds; 0 when not fixed */
    size_t fewest;    /* before the budget may end it */
    double budget_ns; /* for each case of a lone side, else for all rounds; infinite for none */
    uint64_t seed;
} Pace;

typedef struct {
    const char *doing; /* a case's name, "warming up", "round" */
    size_t done;
    double remaining_ns; /* NaN when unknown */
    double fraction;
} Position;

/* None is called while a sample is being timed. */
typedef struct {
    void *context;
    void (*moved)(void *context, Position position);
    /* Once each of several sides has executed every case; failing it stops the measuring. */
    int (*warmed_up)(void *context, Error *error);
    /* After each sample that succeeded. */
    void (*sampled)(void *context, size_t side, size_t case_index);
    /* After each whole round of several sides. */
    bool (*is_enough)(void *context, size_t rounds);
} Observer;

typedef struct {
    Executor *executor;
    Side *sides;
    size_t side_count;
    Pace pace;
    Observer observer;
    bool verify_failed;
} Rounds;

int rounds_measure(Rounds *rounds, Error *error);

#endif
