/* Measuring a benchmark into the notebook, for `run` and `check`. */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "cli/context.h"
#include "model/run.h"

/* The options of `run`, in the parts that other commands share. */
extern const Option sampling_options[]; /* how often, on what, in which surroundings */
extern const Option control_options[];  /* --against, --at and --no-control */

typedef struct {
    const char *name;    /* NULL: chosen by the rules for a command without a NAME */
    double max_slowdown; /* NaN, or measure until each case is clearly within or beyond it */
} MeasureOrder;

/* Reads the options above and context->command_words. `*run` is set once a run is stored, even when
 * the result is a failure. After a signal, context->exit_status is set. */
int measure_benchmark(Context *context, const MeasureOrder *order, Run **run, Error *error);

#endif
