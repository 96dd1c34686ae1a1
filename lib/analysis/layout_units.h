/* What counts as one observation where the rounds had layouts. Rounds that share a layout share its
 * luck, so they are one. docs/layouts.md has the method. */
#ifndef ANALYSIS_LAYOUT_UNITS_H
#define ANALYSIS_LAYOUT_UNITS_H

#include "model/case.h"

/* `differences` holds one for each of the rising `rounds` of this case. Gives one for each block of
 * layouts if that makes an interval at `alpha`, else one for each layout; without layouts, gives
 * `differences` itself. */
NumberList layout_units(Arena *arena, const Case *item, const int32_t *rounds,
                        NumberList differences, double alpha);

#endif
