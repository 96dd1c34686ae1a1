/* What `check` holds each case to: the call's limit, those of benchbook.json, and what has been
 * accepted. A pattern is a glob for a whole name, or that name as it is. */
#ifndef MODEL_GATE_RULES_H
#define MODEL_GATE_RULES_H

#include "model/file_benchmark.h"

#define ACCEPT_TRAILER "Benchbook-Accept"

/* Leave to be slower, or to print something else. */
typedef struct {
    const char *pattern; /* of BENCHMARK or BENCHMARK/CASE */
    const char *commit;  /* whose trailer gave it; NULL for --accept */
} Acceptance;

typedef LIST(Acceptance) AcceptanceList;

typedef struct {
    double max_slowdown; /* a fraction, for the cases that the file gives no other */
    bool fails_undecided;
    FileBenchmarkList file;
    AcceptanceList accepted;
} GateRules;

/* That of the case's own name, else of its longest pattern. Infinite for a muted case. */
double gate_limit_of(const GateRules *rules, const char *benchmark, const char *case_name);
bool acceptance_covers(const Acceptance *acceptance, const char *benchmark, const char *case_name);
/* The first that covers the case, or NULL. */
const Acceptance *gate_acceptance_of(const GateRules *rules, const char *benchmark,
                                     const char *case_name);

#endif
