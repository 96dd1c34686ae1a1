/* --time-slice: which rounds are sliced, and when to give them up. Plain rounds are mixed in, and
 * judge in their place once slicing is in doubt. */
#ifndef SESSION_SLICING_H
#define SESSION_SLICING_H

#include "session/sampling.h"

/* Starts it if it was asked for and can be right; else warns why not. */
void slicing_open(Rounds *rounds);
bool slicing_is_next(const Rounds *rounds);
/* After each whole round. Gives the number of rounds of the kind that now judges. */
size_t slicing_count_round(Rounds *rounds, bool was_sliced);
void slicing_give_up(Rounds *rounds, const char *why);
/* Warns if it ends in doubt. */
void slicing_close(Rounds *rounds);

#endif
