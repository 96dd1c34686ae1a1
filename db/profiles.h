#ifndef DB_PROFILES_H
#define DB_PROFILES_H

#include "db/transaction.h"
#include "model/profile.h"

int db_insert_profile(Notebook *notebook, Profile *profile, Error *error);
/* The latest profile of each case of the run that has one. */
int db_load_profiles(Notebook *notebook, Arena *arena, int64_t run_id, ProfileList *profiles,
                     Error *error);

#endif
