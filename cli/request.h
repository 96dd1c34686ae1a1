/* The options of `run`, in the parts that other commands share, and the Request that they make. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/context.h"
#include "session/request.h"

extern const Option sampling_options[]; /* how often, on what, in which surroundings */
extern const Option criteria_options[]; /* --judge, --limit and --threshold */
extern const Option threshold_options[];
extern const OptionGroup measuring_groups[]; /* only the last of those */
extern const Option control_options[];       /* --against, --at and --no-control */
extern const Option shard_options[];

/* A command that has control_options names its benchmark with an operand. */
int request_read(Context *context, Request *request, Error *error);
/* Only -n, --budget, --precision, --seed and --label. */
int request_read_sampling(Context *context, Sampling *sampling, Error *error);

#endif
