/* Takes the samples. One side is measured case after case. Several sides, or a harness, are
 * measured in rounds: each executes every case once on each side, the sides in a fresh random
 * order.
 *
 * The first failure ends the measuring; the samples so far stay in the runs, the failed one too. */
#ifndef SESSION_ROUNDS_H
#define SESSION_ROUNDS_H

#include "session/sampling.h"

/* Before the runs are recorded, and with no pace yet: a harness's cases are found only here. */
int rounds_open(Rounds *rounds, Error *error);
int rounds_measure(Rounds *rounds, Error *error);
void rounds_close(Rounds *rounds);

#endif
