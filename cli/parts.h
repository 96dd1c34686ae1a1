/* `--part WHAT:SPEEDUP`, where WHAT is a fraction of the time, a function or a region. */
#ifndef CLI_PARTS_H
#define CLI_PARTS_H

#include "cli/context.h"
#include "model/experiment.h"

/* Names are looked up in the profiles and regions of run `run_id`, which may be 0 when there is no
 * run. Parts that overlap, or add up to more than the whole, are refused. For the prediction, pass
 * the result to parts_overall in analysis/projection.h. */
int parts_parse(Context *context, const StringList *texts, int64_t run_id, PartList *parts,
                Error *error);

#endif
