/* How well a machine can measure. */
#ifndef ANALYSIS_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSIS_H

#include "model/checkup.h"

typedef struct {
    double spread;          /* the middle half of the times, as a fraction of their median */
    double smallest_change; /* half the width of the interval that the rounds gave */
    bool noisy;
    bool poor_clock;
    bool busy;
    bool governor_varies;
    bool turbo;
    bool guest; /* in a virtual machine */
} Diagnosis;

Diagnosis diagnose(const Checkup *checkup);

#endif
