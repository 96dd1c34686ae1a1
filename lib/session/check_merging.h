/* `check --shards`: one gate from the shards that the notebook has of this commit. */
#ifndef SESSION_CHECK_MERGING_H
#define SESSION_CHECK_MERGING_H

#include "session/check_judging.h"

/* As check_judge, for a gate that has its rules. */
int check_merge_shards(Project *project, CheckRequest check, Gate *gate, Error *first,
                       Error *error);

#endif
