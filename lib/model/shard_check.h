/* What one shard of `check --all` leaves in the notebook when it ends: all that `check --shards`
 * needs beside the runs. It holds no verdict, since those are derived. */
#ifndef MODEL_SHARD_CHECK_H
#define MODEL_SHARD_CHECK_H

#include "base/text.h"
#include "model/shard.h"

typedef enum {
    PIECE_TRIED,
    PIECE_UNTOUCHED, /* by the change, so no run was stored */
    PIECE_GONE,      /* only the base has these cases */
} PieceState;

/* A benchmark, or some of its cases. The members are those of a GateEntry. */
typedef struct {
    const char *benchmark;
    bool is_split;
    PieceState state;
    const char *run_uid;
    const char *alone_uid;
    const char *base_failure;
    bool took_todays_build;
    const char *problem;
    bool command_failed; /* the problem's kind, which is else one of usage */
    bool system_failed;
    const char *metric; /* these three stand in for a run that was not stored */
    StringList cases;
    StringList warnings; /* codes and messages in turn */
} ShardPiece;

typedef struct {
    int64_t id;
    const char *uid;
    Shard shard;
    const char *commit; /* HEAD */
    const char *tree;   /* of the tracked files, with their edits */
    const char *base;
    const char *terms; /* a digest of the split and the options, equal in shards of one check */
    double max_slowdown;
    bool fails_undecided;
    bool with_goals;
    StringList accepted; /* by --accept */
    const char *host;
    double duration_ns;
    const char *finished_at;
    LIST(ShardPiece) pieces;
} ShardCheck;

typedef LIST(ShardCheck) ShardCheckList;

#endif
