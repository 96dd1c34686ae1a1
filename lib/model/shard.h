/* One of several parts of some work, which machines do with no contact with each other. */
#ifndef MODEL_SHARD_H
#define MODEL_SHARD_H

#include "base/error.h"
#include "base/map.h"

enum {
    MOST_SHARDS = 1000
};

/* Zeroed, it is all of the work. */
typedef struct {
    int64_t index; /* from 1 */
    int64_t count;
} Shard;

/* The "K/N" of --shard. */
int shard_parse(const char *text, Shard *shard, Error *error);

/* Which shard measures each case of a harness, whose cases are known only once it is built. Every
 * name has exactly one owner, whatever other cases a machine or a side has. */
typedef struct {
    Shard shard;
    Map known;      /* from a name, or the NAME of a NAME/..., to its shard */
    int64_t others; /* the shard of any other name; 0 to go by a hash of the name */
} CaseOwners;

/* The first that is added has the unknown names too, so that no further shard need build. */
void case_owners_add(Arena *arena, CaseOwners *owners, const char *name, int64_t shard);
bool case_is_owned(const CaseOwners *owners, const char *name);

#endif
