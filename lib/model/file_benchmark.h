/* An entry of benchbook.json: a definition and goals that travel with the code. */
#ifndef MODEL_FILE_BENCHMARK_H
#define MODEL_FILE_BENCHMARK_H

#include "model/definition.h"
#include "model/goal.h"

typedef struct {
    const char *name;
    Definition definition;
    GoalList goals;
} FileBenchmark;

typedef LIST(FileBenchmark) FileBenchmarkList;

#endif
