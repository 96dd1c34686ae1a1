#ifndef ANALYSIS_DIAGNOSIS_H
#define ANALYSIS_DIAGNOSIS_H

#include "model/checkup.h"
#include "render/document.h"

typedef struct {
    const char *topic;
    const char *finding;
    const char *remedy;
} Problem;

typedef struct {
    double spread;          /* the middle half of the times, as a fraction of their median */
    double smallest_change; /* half the width of the interval that the rounds gave */
    LIST(Problem) problems;
} Diagnosis;

Diagnosis diagnose(Arena *arena, const Checkup *checkup);
/* The page of `doctor`. */
void diagnosis_page(Node *page, const Checkup *checkup);

#endif
