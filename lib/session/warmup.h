/* The untimed executions of a case, and the check of its output. */
#ifndef SESSION_WARMUP_H
#define SESSION_WARMUP_H

#include "session/sampling.h"

/* Warms the case up on every side, verifies it, and compares the sides' output. */
int warmup_case(Rounds *rounds, size_t case_index, Error *error);
int warmup_verify(Rounds *rounds, Side *side, size_t case_index, Error *error);
/* Around a side's first executions, so that they are traced. The caller clears the tracer. */
int warmup_start_watching(Rounds *rounds, Side *side, Error *error);
int warmup_end_watching(Rounds *rounds, Side *side, Error *error);
/* After a failure: adds what the traces tell of its cause. */
void warmup_explain_failure(Rounds *rounds, Error *error);

#endif
