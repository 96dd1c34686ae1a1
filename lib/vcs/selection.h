/* Which files of the work tree enter a snapshot. */
#ifndef VCS_SELECTION_H
#define VCS_SELECTION_H

#include "base/map.h"
#include "vcs/backend.h"

typedef enum {
    FATE_TAKEN,
    FATE_TOO_LARGE,
    FATE_TOO_MANY,
    FATE_PRIVATE,
    FATE_REPOSITORY,
    FATE_UNREADABLE,
    FATE_COMPILED,
    FATE_UNWANTED, /* by the caller's rules, or benchbook's own: not worth a remark */
    FATE_COUNT,
} Fate;

/* One selection serves a repository and its submodules, which share its limits. */
typedef struct {
    Arena *arena;
    const char *top; /* the outermost work tree, from which the paths below start */
    bool without_compiled;
    Map left_out;
    Map generated; /* the folders and files of build tools */
    StringList untracked[FATE_COUNT];
    double taken_bytes;
} Selection;

Selection selection_start(Arena *arena, const char *top, const SnapshotRules *rules);
/* The edited and untracked files to take from one work tree, by their paths within it. */
StringList selection_choose(Selection *selection, const Repo *repo, const TreeSurvey *survey);
/* NULL when there is nothing to say. */
const char *selection_remark(const Selection *selection, Arena *arena);

#endif
