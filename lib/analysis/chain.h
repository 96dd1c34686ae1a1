/* Controlled runs as steps between states of the code. */
#ifndef ANALYSIS_CHAIN_H
#define ANALYSIS_CHAIN_H

#include "model/pairing.h"
#include "model/run.h"

/* Equal for runs of one tree whose definitions differ at most in which cases are measured and how
 * they are watched. A run of unknown code is a state of its own. */
const char *chain_state(Arena *arena, const Run *run);

/* The fewest controlled runs that lead from the baseline's state to the current one, in that order;
 * empty when there is no such path. `pairings` come newest first, and the newest are preferred. */
IdList chain_find(Arena *arena, const PairingList *pairings, const Run *baseline,
                  const Run *current);

#endif
