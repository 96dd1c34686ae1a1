/* One shard's part of `check --all`. It follows from benchbook.json and the options alone, never
 * from the notebook, so shards agree on it with no contact. */
#ifndef SESSION_CHECK_SPLIT_H
#define SESSION_CHECK_SPLIT_H

#include "session/check_judging.h"

typedef struct {
    const char *benchmark; /* NULL leaves the choice to check_measure */
    Sampling sampling;     /* with its cases */
    bool is_split;
} CheckTask;

typedef LIST(CheckTask) CheckTaskList;

/* `terms` is as in a ShardCheck. */
int check_split(Project *project, const CheckRequest *check, const FileBenchmarkList *file,
                CheckTaskList *tasks, const char **terms, Error *error);

#endif
