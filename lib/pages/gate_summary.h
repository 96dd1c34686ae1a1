/* The part of `check`'s page that people read: the verdict, and a line for whatever did not simply
 * stay as it was. */
#ifndef PAGES_GATE_SUMMARY_H
#define PAGES_GATE_SUMMARY_H

#include "analysis/gate.h"
#include "render/document.h"

void gate_verdict_lines(Node *page, const Gate *gate);
void gate_findings_sections(Node *page, const Gate *gate);

#endif
