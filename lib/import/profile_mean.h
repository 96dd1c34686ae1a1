#ifndef IMPORT_PROFILE_MEAN_H
#define IMPORT_PROFILE_MEAN_H

#include "base/error.h"
#include "model/profile.h"

/* Of two or more executions of one case under one sampling profiler: the mean cost of each
 * function, line and stack, with the standard errors of the functions' and of the total. */
int profile_mean(Arena *arena, const ProfileList *executions, Profile **mean, Error *error);

#endif
