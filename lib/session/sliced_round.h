/* Takes the samples of a sliced round, in the way that the case's plain rounds suggest. */
#ifndef SESSION_SLICED_ROUND_H
#define SESSION_SLICED_ROUND_H

#include "session/sampling.h"

/* One execution of the case on every side. `order` has their indexes. */
int sliced_round_take(Rounds *rounds, const size_t *order, size_t case_index, Error *error);

#endif
