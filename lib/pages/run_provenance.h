/* What a run was measured on. */
#ifndef PAGES_RUN_PROVENANCE_H
#define PAGES_RUN_PROVENANCE_H

#include "model/run.h"
#include "render/document.h"

/* The code, definition, inputs and machine. */
void run_provenance_section(Node *page, const Run *run);

#endif
