/* Which layout each round has, under --layouts. The rounds over layouts come first, and decide; a
 * few of the programs as built follow. Either every side has layouts, or none has. */
#ifndef SESSION_LAYOUT_ROUNDS_H
#define SESSION_LAYOUT_ROUNDS_H

#include "session/sampling.h"
#include "workspace/layouts.h"

typedef struct {
    Rounds *rounds;
    LIST(SideLayouts) sides; /* empty where there is one layout */
    size_t fewest;           /* layouts, before the budget may end it */
    bool links_are_quick;
    double linking_ns; /* for all of them so far */
    double begun_ns;   /* these two of the present one */
    size_t taken;
} LayoutRounds;

/* After the warm-up. Where layouts are wanted and cannot be had, the last side's run says why. */
int layout_rounds_open(Rounds *rounds, LayoutRounds *layouts, Error *error);
/* Before each round: goes on to the next layout, unless links are too slow for that, or it
 * `repeats` the last round in another manner. */
int layout_rounds_advance(LayoutRounds *layouts, size_t done, bool repeats, Error *error);
/* After the last: puts back the programs as built, and says how many rounds they are to have. */
int layout_rounds_end(LayoutRounds *layouts, size_t done, size_t *as_built, Error *error);
void layout_rounds_close(LayoutRounds *layouts);

#endif
