/* The first invocations of a side's harness, which show what benchmarks it has. */
#ifndef SESSION_DISCOVERY_H
#define SESSION_DISCOVERY_H

#include "session/invoking.h"

/* One suite of one side, for one of its planned cases. */
typedef struct {
    Invoker *invoker;
    Invocation invocation; /* what all of them start from */
    size_t planned_index;
    LIST(Case) cases; /* those that are wanted, as they were reported */
    double warmup_ns;
} FoundSuite;

typedef LIST(FoundSuite) FoundSuiteList;

/* Gives the suites that have a wanted case. `folder` is the side's own. */
int discover_suites(Rounds *rounds, Side *side, const char *folder, FoundSuiteList *found,
                    Error *error);
/* What a reported benchmark is called among several inputs or parameters. */
const char *discovered_name(Arena *arena, const char *reported, const PlannedCase *planned);

#endif
