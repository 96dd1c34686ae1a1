/* What the lines of a live system add up to so far, as a run. */
#ifndef SESSION_WATCH_TALLY_H
#define SESSION_WATCH_TALLY_H

#include "measure/line_matcher.h"
#include "model/run.h"
#include "stats/running.h"

typedef struct {
    LineMatcher matcher; /* it has no pattern where each line is a number */
    /* The commonest kind is the metric's, so that a stray first line does not decide. */
    Running kinds[FIGURE_KINDS];
    uint64_t unreadable; /* matches that are no figure */
} WatchedMetric;

/* Zeroed, it can be opened or closed. */
typedef struct {
    FigureReader reader; /* holds the patterns, and the arena of all else */
    WatchedMetric *metrics;
    size_t count;
    uint64_t lines;
    uint64_t without_figure;
    uint64_t too_long;
    const char *first_without;    /* the start of such a line */
    const char *first_unreadable; /* and of such a match */
} WatchTally;

/* With no --metric, each line is one number. */
int watch_tally_open(WatchTally *tally, const StringList *patterns, Error *error);
void watch_tally_close(WatchTally *tally);
/* For LiveLines. */
void watch_tally_take(void *context, const char *line, size_t length);
/* With the metrics that have figures, of which the first is judged. Its warnings quote no line. */
Run *watch_tally_run(Arena *arena, WatchTally *tally, const char *benchmark);

#endif
