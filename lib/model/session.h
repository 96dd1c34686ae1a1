/* A session as the notebook keeps it. It measured some sides in shared rounds, and each side is a
 * run that holds the session's id. */
#ifndef MODEL_SESSION_H
#define MODEL_SESSION_H

#include "base/list.h"
#include "model/shard.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SESSION_RUN,
    SESSION_CHECK,
    SESSION_VERSUS,
    SESSION_HISTORY,
    SESSION_MATRIX, /* its heats, or its fresh rounds */
} SessionKind;

/* What a session of a history says of itself. One with a single, failed run says that its commit
 * cannot be measured. */
typedef struct {
    const char *search;  /* a hash of what is measured; sessions with the same one add up */
    const char *commits; /* the range that was asked for, as OLDEST..NEWEST in full ids */
    bool confirms;       /* the fresh rounds of a suspect and its parent */
} HistoryMark;

typedef struct {
    int64_t id;
    const char *uid;
    SessionKind kind;
    double threshold;      /* the smallest change that matters, as a fraction */
    bool time_sliced;      /* it set out to slice its rounds; the samples say which it did */
    int64_t replicates_id; /* the experiment that it measures again, or 0 */
    Shard shard;
    HistoryMark history;
} SessionRecord;

typedef LIST(SessionRecord) SessionRecordList;

#endif
