/* --time-slice: which rounds are sliced, the taking of those, and when to give them up. Plain
 * rounds are mixed in, and judge in their place once slicing is in doubt. */
#ifndef SESSION_SLICING_H
#define SESSION_SLICING_H

#include "session/sampling.h"

/* Starts it if it was asked for and can be right; else warns why not. */
void slicing_open(Rounds *rounds);
bool slicing_is_next(const Rounds *rounds);
/* One sliced execution of the case on every side. `order` has their indexes. */
int slicing_take(Rounds *rounds, const size_t *order, size_t case_index, Error *error);
/* After each whole round. Gives the number of rounds of the kind that now judges. */
size_t slicing_count_round(Rounds *rounds, bool was_sliced);
/* Warns if it ends in doubt. */
void slicing_close(Rounds *rounds);

#endif
