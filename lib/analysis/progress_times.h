/* The times behind a benchmark's progress. Each is a median, or NaN. */
#ifndef ANALYSIS_PROGRESS_TIMES_H
#define ANALYSIS_PROGRESS_TIMES_H

#include "analysis/progress.h"

/* The run whose times stand for a side. Under a control, both are of the same rounds. */
const Run *progress_side(const Progress *progress, bool is_baseline);
/* Of one execution of each case that counts. `run` is one of the two sides. */
double progress_total_time(const Progress *progress, const Run *run, size_t *cases);

typedef struct {
    const char *name;
    double baseline_ns;
    double current_ns;
    Estimate speedup;
} CaseTimes;

typedef LIST(CaseTimes) CaseTimesList;

/* Each case of the current run, which must exist. */
CaseTimesList progress_case_times(Arena *arena, const Progress *progress);

#define INSTANT_NS 1e8

/* How a wait feels. Each later class ends at ten times the one before. */
typedef enum {
    RESPONSE_UNKNOWN,
    RESPONSE_INSTANT,
    RESPONSE_BRIEF,
    RESPONSE_SLOW,
    RESPONSE_LONG,
} Response;

Response response_of(double ns);

#endif
