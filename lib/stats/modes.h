/* Whether times that a median stands for are really of two kinds. */
#ifndef STATS_MODES_H
#define STATS_MODES_H

#include "base/list.h"

typedef enum {
    MODES_ONE,
    MODES_GROUPS, /* quick and slow ones, mixed */
    MODES_SHIFT,  /* the early ones differ from the late ones */
} ModesKind;

typedef struct {
    ModesKind kind;
    double first; /* the median of the quick group, or of the early part */
    double second;
    double share; /* of the values, that `first` stands for */
} Modes;

/* `values` are in the order of measuring. The two medians must differ by `least_factor`, and by
 * more than the clock's `tick`, which may be NaN. The cost does not grow beyond a few hundred. */
Modes modes_find(const NumberList *values, double least_factor, double tick);

#endif
