/* Executes one side's harness, for one of its planned cases, and reads what it reports. */
#ifndef SESSION_INVOKING_H
#define SESSION_INVOKING_H

#include "session/harnesses/recipe.h"
#include "session/sampling.h"

typedef struct {
    Executor *executor;
    Turn *turn;         /* whose command is replaced for each execution */
    Launch typed;       /* that command as the user gave it */
    const char *folder; /* for programs and reports; outside the repository */
} Invoker;

typedef struct {
    Execution execution;
    const Run *run; /* its benchmarks as cases; none when it reported nothing */
    const char *last_words;
} HarnessReport;

/* Recognises the harness if need be, and compiles what it runs. */
int invoker_find_suites(Invoker *invoker, SuiteList *suites, Error *error);
/* The names that the harness lists. */
int invoker_list(Invoker *invoker, const Suite *suite, StringList *names, Error *error);
/* The caller sets the invocation's arena, which gets the report, its suite and its choice of
 * benchmarks. A failure is explained as that of `what`, and leaves the execution in `report`. */
int invoker_measure(Invoker *invoker, Invocation invocation, const char *what,
                    HarnessReport *report, Error *error);

#endif
