/* An entry of benchbook.json: a definition, goals and limits that travel with the code. */
#ifndef MODEL_FILE_BENCHMARK_H
#define MODEL_FILE_BENCHMARK_H

#include "model/definition.h"
#include "model/goal.h"

#define MAX_SLOWDOWN_KEY "max-slowdown"
#define TIMES_KEY "times"
#define EVERY_CASE "*"

typedef struct {
    const char *pattern; /* of cases */
    const char *text;    /* as it was written */
    double fraction;     /* infinite for "off" */
} CaseLimit;

typedef LIST(CaseLimit) CaseLimitList;

/* About how long one execution takes, by which shards split a suite. */
typedef struct {
    const char *name; /* of a case, or EVERY_CASE */
    const char *text; /* as it was written */
    double ns;
} CaseTime;

typedef LIST(CaseTime) CaseTimeList;

typedef struct {
    const char *name;
    Definition definition;
    GoalList goals;
    CaseLimitList max_slowdowns;
    CaseTimeList times;
} FileBenchmark;

typedef LIST(FileBenchmark) FileBenchmarkList;

/* NULL when there is none. */
FileBenchmark *file_benchmark_find(const FileBenchmarkList *benchmarks, const char *name);
/* Sorted. */
StringList file_benchmark_names(Arena *arena, const FileBenchmarkList *benchmarks);

typedef enum {
    FILE_ADDED,
    FILE_CHANGED,
    FILE_REMOVED,
} FileChangeKind;

typedef struct {
    const char *benchmark;
    FileChangeKind kind;
    const char *key;    /* NULL for the whole benchmark, like the next two */
    const char *before; /* or where the key is missing */
    const char *after;
} FileChange;

typedef LIST(FileChange) FileChangeList;

FileChangeList file_benchmarks_changes(Arena *arena, const FileBenchmarkList *before,
                                       const FileBenchmarkList *after);

#endif
