/* Rounds of a harness. A batch is what one invocation measures on each side: one benchmark where
 * the harness can start cheaply for it, so that its two sides lie close in time, and else a whole
 * suite. One invocation is one sample of each of its cases, however often it repeats them. */
#ifndef SESSION_BATCHES_H
#define SESSION_BATCHES_H

#include "session/sampling.h"

/* Warms every side up, gives its run the benchmarks as cases, and sets `rounds->batches`. */
int batches_plan(Rounds *rounds, Error *error);
size_t batches_count(const Batches *batches);
/* Once the runs are being recorded: the further warm-ups, and --verify. */
int batches_warm_up(Rounds *rounds, Error *error);
/* Does nothing on a side that lacks the batch. A benchmark that is no longer reported fails it. */
int batches_take_sample(Rounds *rounds, Side *side, size_t index, Error *error);
/* Removes what was compiled for them. */
void batches_close(Batches *batches);

#endif
