/* The heats of a matrix: the rounds that all its sides share, which pick one side for fresh rounds
 * and decide nothing else. docs/matrix.md has the rule. */
#ifndef ANALYSIS_HEATS_H
#define ANALYSIS_HEATS_H

#include "analysis/comparison.h"

enum {
    HEATS_FIRST_LOOK = 10 /* rounds, at the least */
};

/* Why a side cannot win. */
typedef enum {
    BARRED_NOT,
    BARRED_LIMIT,
    BARRED_OUTPUT,   /* it differs from the reference's */
    BARRED_UNJUDGED, /* it has no figure in some case of the reference's */
    BARRED_FAILED,
} Barred;

typedef struct {
    const Run *run;
    const Comparison *comparison; /* with the reference; NULL for that one, and if it failed */
    size_t rounds;
    bool dropped_out; /* so that others took more rounds */
    Barred barred;
} Placing;

typedef LIST(Placing) PlacingList;

/* `runs` have their samples, and the reference comes first. The leader comes first in the result,
 * then the others from best to worst, and those that are barred last. */
PlacingList heats_rank(Arena *arena, const RunList *runs);
/* Whether the reference leads, and every side that could have won is clearly worse. */
bool heats_reference_wins(const PlacingList *placings);

/* `fewest` rounds give every case an interval. */
bool heats_is_look(size_t rounds, size_t fewest);
/* At a look: sets `is_out` for each of the runs that drops out, which the reference never does.
 * Returns whether the heats are over, since no side can beat the leader by the threshold. */
bool heats_look(const RunList *runs, bool *is_out);

/* Whether the fresh rounds show a gain that is fit to adopt. */
bool fresh_rounds_are_won(const Comparison *fresh);

#endif
