/* The trip from a shard's gate to that of `check --shards`: entries are kept as pieces, and come
 * back as they were before they were judged. */
#ifndef SESSION_CHECK_SHARDS_H
#define SESSION_CHECK_SHARDS_H

#include "session/check_judging.h"

/* Sets the `commit` and `tree` of the work tree. Untracked files, such as logs, do not count. */
int shard_identify(Project *project, ShardCheck *identity, Error *error);
/* Completes `record`, which has its identity, terms and duration, and stores it. */
int shard_keep(Project *project, const CheckRequest *check, const Gate *gate, ShardCheck *record,
               Error *error);

/* Fills gate->shards, with their pieces. `base` may be NULL. `*latest` is the last that ended of
 * this code and base, which the others must agree with; NULL if there is none. */
int shards_find(Project *project, int64_t count, const char *base, Gate *gate,
                const ShardCheck **latest, Error *error);
int shard_restore(Project *project, const ShardPiece *piece, GateEntry *entry, Error *error);

#endif
