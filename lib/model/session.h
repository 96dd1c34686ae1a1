/* A session as the notebook keeps it. It measured some sides in shared rounds, and each side is a
 * run that holds the session's id. */
#ifndef MODEL_SESSION_H
#define MODEL_SESSION_H

#include "model/shard.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SESSION_RUN,
    SESSION_CHECK,
    SESSION_VERSUS,
} SessionKind;

typedef struct {
    int64_t id;
    const char *uid;
    SessionKind kind;
    double threshold; /* the smallest change that matters, as a fraction */
    bool time_sliced; /* it set out to slice its rounds; the samples say which it did */
    Shard shard;
} SessionRecord;

#endif
