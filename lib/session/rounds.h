/* Takes the samples. One side is measured case after case. Several sides are measured in rounds:
 * each round executes every case once on each side, the sides in a fresh random order.
 *
 * The first failure ends the measuring; the samples so far stay in the runs, the failed one too. */
#ifndef SESSION_ROUNDS_H
#define SESSION_ROUNDS_H

#include "session/sampling.h"

int rounds_measure(Rounds *rounds, Error *error);

#endif
