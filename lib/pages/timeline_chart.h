#ifndef PAGES_TIMELINE_CHART_H
#define PAGES_TIMELINE_CHART_H

#include "analysis/timeline.h"
#include "base/map.h"
#include "render/document.h"

/* For HTML: a row for each region of each thread, from 0 to `extent_ns`. A region's place in
 * `hues` gives its colour, and new ones are added. */
void timeline_chart(Node *section, const char *title, const Timeline *timeline, double extent_ns,
                    Map *hues);
#endif
