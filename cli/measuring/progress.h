/* One line on a terminal's standard error that shows how far measuring has come. */
#ifndef CLI_MEASURING_PROGRESS_H
#define CLI_MEASURING_PROGRESS_H

#include "analysis/stopping.h"
#include "measure/rounds.h"

typedef struct {
    bool enabled;
    bool drawn;
    bool may_stop_early; /* so the time that remains is only a bound */
    Position position;
    double moved_at_ns;
    double drawn_at_ns;
    Look look; /* a zeroed one is not shown */
} ProgressBar;

ProgressBar progress_bar_start(bool wanted);
void progress_bar_move(ProgressBar *bar, Position position);
/* Whether the next move will be drawn, so that a new look is worth computing. */
bool progress_bar_is_due(const ProgressBar *bar);
Ticker progress_bar_ticker(ProgressBar *bar);
void progress_bar_clear(ProgressBar *bar);

#endif
