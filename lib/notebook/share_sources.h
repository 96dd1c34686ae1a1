/* Where shares of the time come from, in the words that an experiment keeps. */
#ifndef NOTEBOOK_SHARE_SOURCES_H
#define NOTEBOOK_SHARE_SOURCES_H

#include "analysis/shares.h"

/* What a profile's shares are of: "CPU time", "instructions". */
const char *profile_metric_words(const Profile *profile);
/* Why a profiler's shares of this case are not shares of its wall time; NULL when they are. */
const char *shares_caveat(Arena *arena, const Case *item);
/* After shares_resolve or shares_reaching: sets the source of each part that took a share. */
void shares_write_sources(const Shares *shares, PartList *parts);

#endif
