#ifndef PAGES_HISTORY_CHART_H
#define PAGES_HISTORY_CHART_H

#include "notebook/history.h"
#include "render/document.h"

/* For HTML: the measured commits against the oldest, with the steps and the kept experiments. */
void history_chart(Node *page, const History *history, const Metric *metric);

#endif
