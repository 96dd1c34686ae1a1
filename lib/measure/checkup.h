/* Measurements of the machine as an instrument. They take about a second. */
#ifndef MEASURE_CHECKUP_H
#define MEASURE_CHECKUP_H

#include "model/checkup.h"

/* Fills all but the notebook's part. What cannot be measured stays NaN. */
int checkup_machine(Arena *arena, Checkup *checkup, Error *error);

#endif
