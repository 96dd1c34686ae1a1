/* One line on a terminal's standard error that shows how far measuring has come. */
#ifndef CLI_PROGRESS_BAR_H
#define CLI_PROGRESS_BAR_H

#include "measure/progress.h"

typedef struct {
    bool drawn;
    Position position;
    double moved_at_ns;
    double drawn_at_ns;
} ProgressBar;

/* Shows nothing unless standard error is a terminal that can. */
Display progress_bar_display(ProgressBar *bar);
void progress_bar_clear(ProgressBar *bar);

#endif
