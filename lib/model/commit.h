/* A line of history: each commit's first parent is the one before it. */
#ifndef MODEL_COMMIT_H
#define MODEL_COMMIT_H

#include "base/list.h"

#include <stdbool.h>

typedef struct {
    const char *id;
    const char *subject;
    bool is_merge;
} Commit;

typedef LIST(Commit) CommitList;

#endif
