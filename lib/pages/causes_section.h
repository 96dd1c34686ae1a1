/* Why it got faster, or slower. */
#ifndef PAGES_CAUSES_SECTION_H
#define PAGES_CAUSES_SECTION_H

#include "analysis/comparison.h"
#include "render/document.h"

/* One sentence on whether the time went to user code, the kernel or waiting; for a brief page. */
void causes_line(Node *page, const Comparison *comparison);
/* That sentence with its table, and where both runs have counters, the speedup split into
 * instructions, cycles per instruction and clock ("causes" in JSON). Nothing without CPU times. */
void causes_section(Node *page, const Comparison *comparison);

#endif
