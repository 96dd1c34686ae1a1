/* What `check` found about one benchmark, in words. */
#ifndef PAGES_GATE_REASONS_H
#define PAGES_GATE_REASONS_H

#include "analysis/gate.h"

/* "codec/big", or "codec" where it has one case or `item` is NULL. A pattern that accepts it. */
const char *gate_subject(Arena *arena, const GateEntry *entry, const GateCase *item);
/* "1.25× slower (1.22-1.28 slower), 100 ms → 125 ms". */
const char *gate_movement(Arena *arena, const CaseComparison *figures);
/* To follow its subject. With `in_full`, it has the detail that a warning holds too. */
const char *gate_reason_text(Arena *arena, const GateEntry *entry, const GateReason *reason,
                             bool in_full);
/* Each names its case, where the benchmark has several. */
StringList gate_reasons(Arena *arena, const GateEntry *entry);
const char *gate_why_unjudged(Arena *arena, const GateEntry *entry);
/* "--accept", or "the trailer of 3ece4c8". */
const char *acceptance_source(Arena *arena, const Acceptance *acceptance);

#endif
