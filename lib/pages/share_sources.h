/* Where shares of the time come from, in words. */
#ifndef PAGES_SHARE_SOURCES_H
#define PAGES_SHARE_SOURCES_H

#include "analysis/shares.h"
#include "render/document.h"

/* What a profile's shares are of: "CPU time", "instructions". */
const char *profile_metric_words(const Profile *profile);
/* Why a profiler's shares of this case are not shares of its wall time; NULL when they are. */
const char *shares_caveat(Arena *arena, const Case *item);
/* After shares_resolve or shares_reaching: sets the source of each part that took a share. */
void shares_write_sources(const Shares *shares, PartList *parts);
void shares_warn_of_overlap(Node *page, const Shares *shares);

#endif
