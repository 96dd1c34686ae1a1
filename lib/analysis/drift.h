/* How far the machine alone may have moved between two runs that were measured apart. */
#ifndef ANALYSIS_DRIFT_H
#define ANALYSIS_DRIFT_H

#include "model/run.h"

typedef enum {
    DRIFT_DEFAULT,
    DRIFT_GIVEN,
    DRIFT_LEARNED,
} DriftSource;

extern const char *const drift_source_names[3];

typedef struct {
    double factor;
    DriftSource source;
    size_t runs; /* that it was learned from */
} Drift;

enum {
    DRIFT_FEWEST_RUNS = 3
};

Drift drift_default(void);
/* From a fraction: 0.1 allows 10%. */
Drift drift_given(double fraction);
/* Whether `candidate` repeats `model` on its inputs and machine, a minute or more away from each
 * run already `chosen`. Needs no samples. */
bool drift_can_learn_from(const Run *model, const Run *candidate, const RunList *chosen);
/* From such runs with their samples; the default when they are too few. */
Drift drift_learned(const RunList *repeats, const Metric *metric);

typedef struct {
    const char *fact; /* "host", "kernel" */
    const char *before;
    const char *after;
} MachineChange;

typedef LIST(MachineChange) MachineChangeList;

/* What is known to differ between two machines. */
MachineChangeList machine_changes(Arena *arena, const Machine *before, const Machine *after);

#endif
