/* One of several parts of some work, which machines do with no contact with each other. */
#ifndef MODEL_SHARD_H
#define MODEL_SHARD_H

#include "base/error.h"

#include <stdint.h>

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

#endif
