/* A line of history: each commit's first parent is the one before it. */
#ifndef MODEL_COMMIT_H
#define MODEL_COMMIT_H

#include "base/list.h"

typedef struct {
    const char *id;
    const char *subject;
} Commit;

typedef LIST(Commit) CommitList;

#endif
