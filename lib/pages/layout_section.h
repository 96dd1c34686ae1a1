/* What a comparison over layouts says of the programs as built. */
#ifndef PAGES_LAYOUT_SECTION_H
#define PAGES_LAYOUT_SECTION_H

#include "analysis/comparison.h"
#include "render/document.h"

/* The keys `layouts` and `as_built`, and where there were layouts, a line. */
void layout_section(Node *page, const Comparison *comparison);
/* Only the line. */
void layout_line(Node *page, const Comparison *comparison);
/* Adds `layout-luck`, if it applies. */
void layout_warn(Arena *arena, WarningList *warnings, const Comparison *comparison);

#endif
