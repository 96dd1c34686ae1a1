/* How time grows with a numeric parameter, or with the size of the input. */
#ifndef PAGES_GROWTH_H
#define PAGES_GROWTH_H

#include "model/run.h"
#include "render/document.h"

/* "growth" in JSON. Says nothing unless the run, with its samples, covers three or more sizes.
 * Without `with_unrelated`, people are not shown a fit over inputs that may be of unlike kinds. */
void growth_section(Node *page, const Run *run, bool with_unrelated);

#endif
