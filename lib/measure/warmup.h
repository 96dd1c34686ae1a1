/* The untimed executions of a case, and the check of its output. For rounds.c. */
#ifndef MEASURE_WARMUP_H
#define MEASURE_WARMUP_H

#include "measure/rounds.h"

/* Warms the case up on every side, verifies it, and compares the sides' output. */
int warmup_case(Rounds *rounds, size_t case_index, Error *error);
int warmup_verify(Rounds *rounds, Side *side, size_t case_index, Error *error);
/* Keeps an execution as the case's next sample, and explains it if it failed. */
int rounds_keep(Rounds *rounds, Side *side, size_t case_index, const Execution *execution,
                const char *what, Error *error);
/* Returns -1, having put the side's title before the error where there are several sides. */
int rounds_blame(const Rounds *rounds, const Side *side, Error *error);

#endif
