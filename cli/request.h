/* The options of `run`, in the parts that other commands share, and the Request that they make. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "cli/context.h"
#include "session/request.h"

extern const Option sampling_options[];  /* how often, on what, in which surroundings */
extern const Option criteria_options[];  /* --judge, --limit and --threshold */
extern const Option threshold_options[]; /* only the last of those */
extern const Option control_options[];   /* --against, --at, --no-control and --rebuild */
extern const Option shard_options[];
extern const OptionGroup measuring_groups[];

/* A command that has control_options names its benchmark with an operand. */
int request_read(Context *context, Request *request, Error *error);
/* Only -n, --budget, --precision, --seed and --label. */
int request_read_sampling(Context *context, Sampling *sampling, Error *error);
/* The name of the first option of these tables that is given, but for --against; or NULL. */
const char *request_first_given(const Context *context, const Option *const *tables);

#endif
